"""A page's links and buttons, read without building a tree."""

import re
from collections.abc import Iterator
from functools import cached_property

from ..markup import Page, Token, attributes, collapse, decode_attribute, name_of, scan, tags_named, text_of
from ..markup.finder import opening_tags_named
from ..markup.names import VOID
from ..markup.syntax import TOKEN

_DISABLED = re.compile(r"(?:^|[\s_-])(?:disabled?|unavailable)(?:$|\s)", re.IGNORECASE)
_LONGEST_INSIDE = 4000
_WRAPPERS = 2


class Anchor:
    def __init__(self, page: Page, tag: Token) -> None:
        self.page, self.tag, self.name = page, tag, name_of(tag)

    @cached_property
    def attributes(self) -> dict[str, str]:
        return decoded_attributes(self.tag)

    @property
    def href(self) -> str | None:
        return self.attributes.get("href")

    @cached_property
    def end(self) -> int:
        """Where its inside ends. Links do not nest, so the next one ends one that was left open."""
        start, document = self.tag.end(), self.page.document
        if self.name in VOID:
            return start
        limit = min(document.size, start + _LONGEST_INSIDE)
        closer = document.find(tags_named(self.name, "li", "td"), start, limit)
        return closer.start() if closer else limit

    @cached_property
    def markup(self) -> str:
        return self.page.text[self.tag.end() : self.end]

    @cached_property
    def text(self) -> str:
        return collapse(self.attributes.get("value", "")) if self.name == "input" else text_of(self.markup)

    @cached_property
    def inner(self) -> list[dict[str, str]]:
        """The attributes of the tags inside it."""
        tags = (tag for _, tag in scan(self.markup) if tag and tag["name"]) if "<" in self.markup else ()
        return [decoded_attributes(tag) for tag in tags if not tag["closing"]]

    @cached_property
    def captions(self) -> list[str]:
        """What names it beside its text."""
        found = (
            each.get(name)
            for each in (self.attributes, *self.inner)
            for name in ("aria-label", "title", "alt")
        )
        return [collapse(caption) for caption in found if caption]

    @cached_property
    def wrappers(self) -> list[dict[str, str]]:
        """The attributes of the elements that open just before it, innermost first."""
        text, start = self.page.text, self.tag.start()
        found: list[dict[str, str]] = []
        while len(found) < _WRAPPERS and (at := text.rfind("<", max(0, start - 500), start)) >= 0:
            tag = TOKEN.match(text, at, start)
            if (
                not tag
                or not tag["name"]
                or tag["closing"]
                or name_of(tag) in VOID
                or text[tag.end() : start].strip()
            ):
                break
            found.append(decoded_attributes(tag))
            start = at
        return found

    @property
    def is_disabled(self) -> bool:
        return any(map(says_disabled, [self.attributes, *self.wrappers[:1]]))


def says_disabled(found: dict[str, str]) -> bool:
    return (
        found.get("disabled", "false").lower() != "false"
        or found.get("aria-disabled", "").lower() == "true"
        or bool(_DISABLED.search(found.get("class", "")))
        or "aspNetDisabled" in found.get("class", "")
    )


def decoded_attributes(tag: Token) -> dict[str, str]:
    found = attributes(tag)
    return {name: decode_attribute(value) for name, value in found.items()} if "&" in tag[0] else found


def anchors(page: Page, *names: str, unless: str = "") -> Iterator[Anchor]:
    pattern, start = opening_tags_named(*names, unless=unless), 0
    while tag := page.document.find(pattern, start, page.document.size):
        start = tag.end()
        yield Anchor(page, tag)
