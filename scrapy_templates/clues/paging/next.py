"""The Next clue: weighs every link and button, and takes the best."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ...markup import Page, PageLike
from ...markup.finder import opening_tags_named
from ..anchors import Anchor, anchors
from ..clue import Clue, root_of
from ..forms import Element, submission
from ..links import Found, Link
from .evidence import ENOUGH, NAME_REACH, STEPS, SURE, Signs, is_plainly_signless, signs_of
from .urls import Step, step_between

_POSTBACK = re.compile(
    r"""(?:__doPostBack|PostBackOptions)\(\s*\\?["']([^"'\\]*)\\?["']\s*,\s*\\?["']([^"'\\]*)"""
)
_LOADS_MORE = re.compile(r"infinite.?scroll|(?:load|show).?more", re.IGNORECASE)
_ASKS_FOR_DETAILS = (
    "self::*[not(.//input[@name='__VIEWSTATE'])]"
    "//input[@type='password' or @type='email' or (@required and not(@value))]"
)


@dataclass
class _Target:
    anchor: Anchor
    url: str | None = None
    signs: Signs = field(default_factory=dict)
    is_disabled: bool = False
    is_shown: bool = False

    @property
    def worth(self) -> int:
        return sum(self.signs.values())

    @property
    def is_sure(self) -> bool:
        is_a_step_on = self.url is not None and self.signs["url"] > 0
        return is_a_step_on and self.is_shown and not self.is_disabled and self.worth >= SURE


class Next(Clue):
    """The next page, found with no hint."""

    def _find(self, page: Page, response: PageLike) -> Found:
        scope, found = self._in_scope(page, response), Found()
        # Most pagers say "next" somewhere, and then the page's other links need not be read.
        sure = [each.url for each in _targets(_beside_next(scope), found) if each.is_sure]
        if len(sure) == 1 and sure[0]:
            return Found([Link(sure[0])], found.malformed)
        found, everything = Found(), anchors(scope, "a", "link", "area", "button", "input")
        targets = [each for each in _targets(everything, found) if each.worth >= ENOUGH]
        for target in targets:
            target.is_disabled |= not target.is_shown and _belies_its_head(page)
        found.disabled = any(target.is_disabled for target in targets)
        # A plain link goes before a form: it can be fetched again, and by any worker.
        for target in sorted(targets, key=lambda each: (each.url is None, -each.worth)):
            if not target.is_disabled and (link := _link_to(target, page, response, found)):
                return Found([link], found.malformed)
        return found


def _beside_next(page: Page) -> Iterator[Anchor]:
    """The link before each place that has the word, and one that closely follows it."""
    text, places = page.text, set()
    for word in ("next", "Next"):
        start = 0
        while (at := text.find(word, start)) >= 0:
            places |= {text.rfind("<a ", start, at), text.find("<a ", at, at + NAME_REACH)}
            start = at + 1
    for place in sorted(places - {-1}):
        if (tag := opening_tags_named("a").match(text, place)) and not page.document.hiding(place):
            yield Anchor(page, tag)


def _targets(candidates: Iterable[Anchor], found: Found) -> Iterator[_Target]:
    by_destination: dict[object, _Target] = {}
    previous = None
    for anchor in candidates:
        if anchor.name == "input" and anchor.attributes.get("type", "").lower() not in (
            "submit",
            "image",
            "button",
        ):
            continue
        if is_plainly_signless(anchor):
            previous = anchor
            continue
        signs = signs_of(anchor, previous, anchor.text[-1:].isdigit() and _step_to(previous) is Step.SAME)
        previous = anchor
        if signs and (target := _target(anchor, signs, found)):
            known = by_destination.setdefault(target.url or _postback(anchor) or anchor, target)
            known.signs = {
                sign: max(signs.get(sign, -99), known.signs.get(sign, -99)) for sign in signs | known.signs
            }
            known.is_shown |= anchor.name != "link"
            known.is_disabled |= target.is_disabled and "number" not in signs
    yield from by_destination.values()


def _target(anchor: Anchor, signs: Signs, found: Found) -> _Target | None:
    if postback := _postback(anchor):
        signs["url"] = 9 if postback[1] == "Page$Next" else STEPS[Step.NUMBERED]
    if postback or anchor.name in ("input", "button") or (anchor.is_disabled and not anchor.href):
        return _Target(anchor, None, signs, anchor.is_disabled)
    url = found.resolve(anchor.href, anchor.page) if anchor.href else None
    step = step_between(anchor.page.url or "", url) if url else None
    if step is None or step is Step.SAME or (anchor.href or "").startswith("#"):
        is_next = sum(signs.values()) >= ENOUGH
        found.same_page |= is_next and step is Step.SAME and not anchor.is_disabled
        return _Target(anchor, None, signs, True) if anchor.is_disabled else None
    signs["url"] = STEPS[step]
    return _Target(anchor, url, signs, anchor.is_disabled)


def _belies_its_head(page: Page) -> bool:
    """Whether a next page that only the head names is a content system's habit rather than a fact.

    They name one after the last page of a pager, and on a front page that is no list.
    """
    is_front_page = urlsplit(page.url or "").path in ("", "/") and "?" not in (page.url or "")
    has_links = False
    for anchor in anchors(page, "a"):
        has_links = True
        if anchor.text.isdigit() and _step_to(anchor) is Step.DOWN:
            return True
    return has_links and is_front_page and not _LOADS_MORE.search(page.text)


def _step_to(anchor: Anchor | None) -> Step | None:
    if anchor is None or anchor.href is None:
        return None
    url = Found().resolve(anchor.href, anchor.page)
    return step_between(anchor.page.url or "", url) if url else None


def _postback(anchor: Anchor) -> tuple[str, str] | None:
    call = _POSTBACK.search(f"{anchor.href} {anchor.attributes.get('onclick')}".replace("%24", "$"))
    return (call[1], call[2]) if call else None


def _link_to(target: _Target, page: Page, response: PageLike, found: Found) -> Link | None:
    if target.url:
        return Link(target.url)
    anchor, postback = target.anchor, _postback(target.anchor)
    if not postback and anchor.attributes.get("type", "submit").lower() not in ("submit", "image"):
        return None
    root = root_of(page, response).root
    names = [name for name in ("id", "name", "value", "class", "onclick") if name in anchor.attributes]
    for element in root.iter(anchor.name):
        if all(element.get(name) == anchor.attributes[name] for name in names) and (
            postback or anchor.text in " ".join([*element.text_content().split(), element.get("value", "")])
        ):
            try:
                return _submit(element, postback, page, getattr(response, "encoding", "utf-8"))
            except ValueError:
                found.malformed += 1
    return None


def _submit(element: Element, postback: tuple[str, str] | None, page: Page, encoding: str) -> Link | None:
    if postback:
        forms = element.xpath(
            "//form[.//input[@name='__VIEWSTATE' or @name='__EVENTTARGET']]"
        ) or element.xpath("//form")
        values = list(zip(("__EVENTTARGET", "__EVENTARGUMENT"), postback, strict=True))
        return submission(forms[0], page, encoding, values) if forms else None
    forms = element.xpath("//form[@id=$id]", id=element.get("form", "")) or element.xpath("ancestor::form[1]")
    # The "Next" of a sign-in or checkout form is no pager, and pressing it could do harm.
    if not forms or forms[0].xpath(_ASKS_FOR_DETAILS):
        return None
    return submission(forms[0], page, encoding, button=element)
