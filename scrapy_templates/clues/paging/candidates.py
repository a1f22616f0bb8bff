"""The links and buttons of a page that are worth weighing as its next page."""

from collections.abc import Iterator

from ...markup import Page
from ...markup.finder import opening_tags_named
from ...template import engine
from ..anchors import Anchor, anchor_at, anchors
from .evidence import NAME_REACH, caption_meaning, label_may_be_a_sign


def links_near_next(page: Page) -> Iterator[Anchor]:
    """For each "next" in the markup, yield the link before it and one that closely follows it."""
    if skimmer := engine.skimmer_of(page):
        for place in skimmer.links_near_next(NAME_REACH):
            yield anchor_at(page, place)
        return
    text, places = page.text, set()
    for word in ("next", "Next"):
        start = 0
        while (at := text.find(word, start)) >= 0:
            places |= {text.rfind("<a ", start, at), text.find("<a ", at, at + NAME_REACH)}
            start = at + 1
    for place in sorted(places - {-1}):
        if (tag := opening_tags_named("a").match(text, place)) and not page.document.hiding(place):
            yield Anchor(page, tag)


def links_and_buttons(page: Page) -> Iterator[Anchor]:
    """Yield at least those that have a sign, and the one before each, which may be the current page's."""
    skimmer = engine.skimmer_of(page)
    if skimmer is None:
        yield from anchors(page, "a", "link", "area", "button", "input")
        return
    passed_over = None
    for place, words in skimmer.controls(NAME_REACH):
        if words is not None and not _may_be_signs(*words):
            passed_over = place
            continue
        if passed_over is not None:
            yield anchor_at(page, passed_over)
            passed_over = None
        yield anchor_at(page, place)


def _may_be_signs(label: str, *captions: str) -> bool:
    return label_may_be_a_sign(label) or any(map(caption_meaning, captions))
