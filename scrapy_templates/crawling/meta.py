"""Everything of ours that travels with a request: meta keys, their data, and the names of errbacks.

Paused jobs and Redis queues hold these strings, so none may change. The values are plain data, which
crosses workers and restarts. Scrapy's own private keys are in ``compat.py``.
"""

from typing import TypedDict

from scrapy_templates.extractor import Record

# The name of the theme that reads the response, or None for no theme. Only this key is public.
THEME = "template_theme"

# Following clues.
# On every request of ours: the visits that it has claimed, one more for each redirect.
CLAIMED = "_template_claimed"
# The request is sent even if its theme has fetched the URL.
REPEATABLE = "_template_repeatable"
# The theme was not named, so ``match`` is tried again after a redirect.
BY_MATCH = "_template_by_match"
# The clue that led here, and how many times in a row it has been followed.
RUN = "_template_run"
# The ``Trail`` of the pages that came before this one.
TRAIL = "_template_trail"
# An ``Increment`` or a ``Cursor`` has asked for this page. No link promised it, so it may be past the end.
UNLINKED = "_template_unlinked"
# A ``Merge`` for each list record that waits for this page.
MERGES = "_template_merges"
# What a start request is known by in every run and worker, or None if this run has sent its like before.
START = "_template_start"

# Taking stored clues.
# The request is for a stored clue itself, which is fetched and read as often as the store hands it out.
TAKEN = "_template_taken"
# The number of the stored clue that this request helps to finish.
STORED = "_template_stored"
# As STORED, but on the requests that a stored clue leads to, which may be dropped as duplicates.
LED_BY = "_template_led_by"
# Numbers one request, and stays the same through its redirects and retries.
FETCH = "_template_fetch"

# Searching.
# The search that this results page, or the form before it, belongs to.
SEARCH = "_template_search"
# The search that has led to a callback's own request.
FOUND_BY = "_template_found_by"
# How many results pages came before this one, where the front end does the paging.
PAGES_READ = "_template_pages_read"

# Clicking.
# What the browser showed after a click, compressed, and its depth.
VIEW = "_template_view"
# The places, among a response's hits, of those that have not come out yet.
FRESH = "_template_fresh"
# How many pages of clicks came out before the crawl was paused.
REPLAY = "_template_replay"

# Logins.
# The ``PageRequest`` in whose name a command fetches a page. Such a request is never queued on disk.
LOGIN = "_template_login"

# Picking.
# The URLs of the page, and of its style sheet or frame, that named this request. Empty if the user did.
NAMED_BY = "_template_named_by"

# The methods that ``callbacks.bind_method`` adds to a spider. A queued request names its callbacks.
MERGE_FAILED = "_template_merge_failed"
PAGING_FAILED = "_template_paging_failed"
SEARCH_LOADED = "_template_search_loaded"
SEARCH_FAILED = "_template_search_failed"


class Trail(TypedDict):
    """What a chain of next pages has given so far."""

    url: str
    # Digests of the content of the first page and of the latest.
    first: str
    latest: str
    # The number of records. None once the chain has forked, since no branch knows the sum.
    given: int | None
    # The site's own total, from a frame's COUNT, or 0.
    promised: int


class Detail(TypedDict):
    """A detail page that a list record has yet to visit: a ``Hop`` as plain data."""

    url: str
    theme: str
    later: bool
    by_match: bool
    clue: str
    times: int


class _OptionalInMerge(TypedDict, total=False):
    # The fields whose values no page has stated: given and defaulted ones. Absent if there are none.
    unread: list[str]


class Merge(_OptionalInMerge):
    """A list record on its way through its detail pages. It is replaced, never changed."""

    theme: str
    # Which of a frame's kinds of hit it is.
    shape: int | None
    # The URL of the list page.
    source: str
    values: Record
    ahead: list[Detail]
    # Each theme and URL that has been ahead, so that a circle of pages ends.
    planned: list[list[str]]
