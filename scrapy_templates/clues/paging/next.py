"""The Next clue: weighs every link and button, and takes the best."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit

from ...data import data_in
from ...markup import Page, PageLike
from ..anchors import Anchor, anchors
from ..clue import Clue, root_of
from ..forms import Element, submission
from ..links import Found, Link
from .calendars import turns_a_calendar
from .candidates import links_and_buttons, links_near_next
from .controls import find_control
from .declared import is_feed, next_in_data, next_in_feed, next_in_header
from .evidence import ENOUGH, SURE, URL_WORTH, Signs, is_plainly_signless, signs_of
from .sent import get_like
from .urls import Change, change_between

_POSTBACK = re.compile(
    r"""(?:__doPostBack|PostBackOptions)\(\s*\\?["']([^"'\\]*)\\?["']\s*,\s*\\?["']([^"'\\]*)"""
)
_LOADS_MORE = re.compile(r"infinite.?scroll|(?:load|show).?more", re.IGNORECASE)
_BUTTON_TYPES = ("submit", "image", "button")
# An XPath that finds, in a form, a field that a person must fill in. ASP.NET wraps the whole page
# in one form, so such a field says nothing there.
_ASKS_FOR_DETAILS = (
    "self::*[not(.//input[@name='__VIEWSTATE'])]"
    "//input[@type='password' or @type='email' or (@required and not(@value))]"
)


class _Postback(NamedTuple):
    """The arguments of ASP.NET's ``__doPostBack``."""

    event_target: str
    event_argument: str


@dataclass
class _Target:
    """A place that may be the next page, with the signs of all the links that lead there."""

    # The first of those links.
    anchor: Anchor
    # None for a button or a postback.
    url: str | None = None
    signs: Signs = field(default_factory=dict)
    is_disabled: bool = False
    # False if only a <link> in the head names it.
    is_shown: bool = False

    @property
    def worth(self) -> int:
        return sum(self.signs.values())

    @property
    def is_sure(self) -> bool:
        """Whether the signs are so strong that the page's other links need not be read."""
        url_agrees = self.url is not None and self.signs["url"] > 0
        return url_agrees and self.is_shown and not self.is_disabled and self.worth >= SURE

    def add_signs(self, signs: Signs) -> None:
        """Take in the signs of one more link. Each kind of sign counts once, at its best."""
        for sign, worth in signs.items():
            self.signs[sign] = max(worth, self.signs.get(sign, worth))


class Next(Clue):
    """The next page of a list, found with no hint.

    It weighs each link and button by ``rel="next"``, its label, arrows, class names, page numbers and
    its URL, and takes the best one if that is good enough. The result may be a form's button or an
    ASP.NET postback. A crawl submits those, and ``links`` leaves them out.

    It also follows a ``Link`` header, a feed's ``rel="next"``, a URL under a usual key of a JSON response,
    and a control whose URL is in a ``data-`` attribute or a plain ``location.href=`` handler.

    It takes the options of ``Clue``: ``within``, ``theme``, ``later`` and ``limit``.
    """

    def _find(self, page: Page, response: PageLike) -> Found:
        if self.within is None and is_feed(page):
            return _declared(next_in_feed(page) or next_in_header(response), page, response)
        scope = self._in_scope(page, response)
        found = _find_quickly(scope) or _find_thoroughly(scope, page, response)
        if not found.links and not found.disabled:
            found.add(find_control(scope, found))
        if found.links or found.disabled or self.within is not None:
            return found
        written = next_in_header(response)
        return found if written is None else _declared(written, page, response)

    def _find_in_json(self, page: Page, response: PageLike) -> Found:
        written = next_in_header(response)
        for source in data_in(page, 0, len(page.text)):
            if written is None and source.kind == "body":  # In JSON Lines, each object is a record.
                written = next_in_data(source.value)
        if written is None or self.within is not None:
            return super()._find_in_json(page, response)
        return _declared(written, page, response)


def _declared(written: str | None, page: Page, response: PageLike) -> Found:
    """Return the link that a response declares. On the same site it keeps the headers, such as an API key."""
    found = Found()
    if written and (url := found.resolve(written, page)):
        found.same_page = (
            url == page.url and getattr(getattr(response, "request", None), "method", "GET") == "GET"
        )
        if not found.same_page:
            found.links.append(get_like(response, url))
    return found


def _find_quickly(scope: Page) -> Found | None:
    """Weigh only the links near the word "next", which most pagers have. ``None`` means unsure."""
    found = Found()
    sure = [target.url for target in _targets(links_near_next(scope), found) if target.is_sure]
    if len(sure) == 1 and sure[0]:
        return Found([Link(sure[0])], found.malformed)
    return None


def _find_thoroughly(scope: Page, page: Page, response: PageLike) -> Found:
    """Weigh every link and button in scope."""
    found = Found()
    targets = [target for target in _targets(links_and_buttons(scope), found) if target.worth >= ENOUGH]
    for target in targets:
        if not target.is_shown and _head_link_is_doubtful(page):
            target.is_disabled = True
    found.disabled = any(target.is_disabled for target in targets)
    # A plain link goes before a form: it can be fetched again, and by any worker.
    for target in sorted(targets, key=lambda each: (each.url is None, -each.worth)):
        if not target.is_disabled and (link := _link_to(target, page, response, found)):
            return Found([link], found.malformed)
    return found


def _targets(candidates: Iterable[Anchor], found: Found) -> Iterable[_Target]:
    """Group the links that have any sign by where they lead. ``found`` is told of those left out."""
    by_destination: dict[object, _Target] = {}
    previous = None
    for anchor in candidates:
        if anchor.name == "input" and anchor.attributes.get("type", "").lower() not in _BUTTON_TYPES:
            continue
        if is_plainly_signless(anchor):
            previous = anchor
            continue
        previous_is_here = anchor.text[-1:].isdigit() and _change_to(previous) is Change.SAME
        signs = signs_of(anchor, previous, previous_is_here)
        previous = anchor
        if signs and (target := _target(anchor, signs, found)):
            destination = target.url or _postback(anchor) or anchor
            known = by_destination.setdefault(destination, target)
            known.add_signs(signs)
            known.is_shown |= anchor.name != "link"
            known.is_disabled |= target.is_disabled and "number" not in signs
    return by_destination.values()


def _target(anchor: Anchor, signs: Signs, found: Found) -> _Target | None:
    """Return where a link leads, and add the sign of its URL. ``None`` means that it leads nowhere new."""
    if postback := _postback(anchor):
        signs["url"] = 9 if postback.event_argument == "Page$Next" else URL_WORTH[Change.NUMBERED]
    if postback or anchor.name in ("input", "button") or (anchor.is_disabled and not anchor.href):
        return None if turns_a_calendar(anchor, None) else _Target(anchor, None, signs, anchor.is_disabled)
    url = found.resolve(anchor.href, anchor.page) if anchor.href else None
    change = change_between(anchor.page.url or "", url) if url else None
    if change is None or change is Change.SAME or (anchor.href or "").startswith("#"):
        is_next = sum(signs.values()) >= ENOUGH
        found.same_page |= is_next and change is Change.SAME and not anchor.is_disabled
        return _Target(anchor, None, signs, is_disabled=True) if anchor.is_disabled else None
    if turns_a_calendar(anchor, url):
        return None
    signs["url"] = URL_WORTH[change]
    return _Target(anchor, url, signs, anchor.is_disabled)


def _head_link_is_doubtful(page: Page) -> bool:
    """Whether to ignore a next page that only a ``<link>`` in the head names.

    Content systems write one even on the last page of a pager, and on a front page that is no list.
    """
    is_front_page = urlsplit(page.url or "").path in ("", "/") and "?" not in (page.url or "")
    has_links = False
    for anchor in anchors(page, "a"):
        has_links = True
        if anchor.text.isdigit() and _change_to(anchor) is Change.DOWN:
            return True
    return has_links and is_front_page and not _LOADS_MORE.search(page.text)


def _change_to(anchor: Anchor | None) -> Change | None:
    """Return how a link's URL differs from its page's, if it has a web URL."""
    if anchor is None or anchor.href is None:
        return None
    url = Found().resolve(anchor.href, anchor.page)
    return change_between(anchor.page.url or "", url) if url else None


def _postback(anchor: Anchor) -> _Postback | None:
    call = _POSTBACK.search(f"{anchor.href} {anchor.attributes.get('onclick')}".replace("%24", "$"))
    return _Postback(call[1], call[2]) if call else None


def _link_to(target: _Target, page: Page, response: PageLike, found: Found) -> Link | None:
    """Return the request for a target: its URL, or the form that its button or postback submits."""
    if target.url:
        return Link(target.url)
    anchor = target.anchor
    postback = _postback(anchor)
    if not postback and anchor.attributes.get("type", "submit").lower() not in ("submit", "image"):
        return None
    for element in root_of(page, response).root.iter(anchor.name):
        if _has_attributes_of(anchor, element) and (postback or anchor.text in _label_of(element)):
            try:
                return _submit(element, postback, page, getattr(response, "encoding", "utf-8"))
            except ValueError:
                found.malformed += 1
    return None


def _has_attributes_of(anchor: Anchor, element: Element) -> bool:
    """Whether an element of the tree can be this anchor, which was read without a tree."""
    for name in ("id", "name", "value", "class", "onclick"):
        if name in anchor.attributes and element.get(name) != anchor.attributes[name]:
            return False
    return True


def _label_of(element: Element) -> str:
    return " ".join([*element.text_content().split(), element.get("value", "")])


def _submit(element: Element, postback: _Postback | None, page: Page, encoding: str) -> Link | None:
    """Return the request of a postback or a button, or ``None`` if there is no form that is safe to send."""
    if postback:
        asp_forms = element.xpath("//form[.//input[@name='__VIEWSTATE' or @name='__EVENTTARGET']]")
        forms = asp_forms or element.xpath("//form")
        values = [("__EVENTTARGET", postback.event_target), ("__EVENTARGUMENT", postback.event_argument)]
        return submission(forms[0], page, encoding, values) if forms else None
    forms = element.xpath("//form[@id=$id]", id=element.get("form", "")) or element.xpath("ancestor::form[1]")
    # The "Next" of a sign-in or checkout form is no pager, and pressing it could do harm.
    if not forms or forms[0].xpath(_ASKS_FOR_DETAILS):
        return None
    return submission(forms[0], page, encoding, button=element)
