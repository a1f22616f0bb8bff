"""The private meta keys of a clue's request. They hold plain data, which crosses workers and restarts."""

# On every request of ours: the visits that it has claimed, one more for each redirect.
CLAIMED = "_template_claimed"
# The request is sent even if its theme has fetched the URL.
REPEATABLE = "_template_repeatable"
# The theme was not named, so ``match`` is tried again after a redirect.
BY_MATCH = "_template_by_match"
# The clue that led here, and how many times in a row it has been followed.
RUN = "_template_run"
# What the chain of pages has given so far.
TRAIL = "_template_trail"
# The list records that wait for this page.
MERGES = "_template_merges"
# The request is for a stored clue itself, which is fetched and read as often as the store hands it out.
TAKEN = "_template_taken"
# What a start request is known by in every run and worker, or None if this run has sent its like before.
START = "_template_start"
# The stored clue that this request helps to finish.
STORED = "_template_stored"
# The search that this results page, or the form before it, belongs to.
SEARCH = "_template_search"
# The search that has led to a callback's own request.
FOUND_BY = "_template_found_by"
# How many results pages came before this one, where the front end does the paging.
PAGES_READ = "_template_pages_read"
