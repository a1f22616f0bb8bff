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
_LONGEST_WRAPPER = 500


class Anchor:
    """A link or a button. Each property is read from the markup when it is first needed."""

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
        """Where its content ends. One that is left open ends at the next link, list item or cell."""
        start, document = self.tag.end(), self.page.document
        if self.name in VOID:
            return start
        limit = min(document.size, start + _LONGEST_INSIDE)
        closer = document.find(tags_named(self.name, "li", "td"), start, limit)
        return closer.start() if closer else limit

    @cached_property
    def markup(self) -> str:
        """Its content, tags included."""
        return self.page.text[self.tag.end() : self.end]

    @cached_property
    def text(self) -> str:
        """The label that a browser shows."""
        return collapse(self.attributes.get("value", "")) if self.name == "input" else text_of(self.markup)

    @cached_property
    def inner(self) -> list[dict[str, str]]:
        """The attributes of each tag inside it."""
        if "<" not in self.markup:
            return []
        found = []
        for _, tag in scan(self.markup):
            if tag and tag["name"] and not tag["closing"]:
                found.append(decoded_attributes(tag))
        return found

    @cached_property
    def captions(self) -> list[str]:
        """The ``aria-label``, ``title`` and ``alt`` texts on it and inside it."""
        captions = []
        for tag in (self.attributes, *self.inner):
            for name in ("aria-label", "title", "alt"):
                if caption := tag.get(name):
                    captions.append(collapse(caption))
        return captions

    @cached_property
    def wrappers(self) -> list[dict[str, str]]:
        """The attributes of the elements that open just before it, innermost first."""
        text, start = self.page.text, self.tag.start()
        found: list[dict[str, str]] = []
        while (
            len(found) < _WRAPPERS and (at := text.rfind("<", max(0, start - _LONGEST_WRAPPER), start)) >= 0
        ):
            tag = TOKEN.match(text, at, start)
            if not tag or not tag["name"] or tag["closing"] or name_of(tag) in VOID:
                break  # It opens no element.
            if text[tag.end() : start].strip():
                break  # The element has text of its own before the link.
            found.append(decoded_attributes(tag))
            start = at
        return found

    @property
    def is_disabled(self) -> bool:
        """Whether it, or the element just around it, is marked as disabled."""
        text, (start, end) = self.page.text, self.tag.span()
        wrapper = text.rfind("<", max(0, start - _LONGEST_WRAPPER), start)
        written = text[start if wrapper < 0 else wrapper : end].casefold()
        # Most links need no parsing: they have no "disable", "unavailable" or entity that could spell one.
        if not ("sable" in written or "lable" in written or "&#" in written):
            return False
        return any(map(says_disabled, [self.attributes, *self.wrappers[:1]]))


def says_disabled(found: dict[str, str]) -> bool:
    """Whether a tag's attributes mark it as disabled."""
    return (
        found.get("disabled", "false").lower() != "false"
        or found.get("aria-disabled", "").lower() == "true"
        or bool(_DISABLED.search(found.get("class", "")))
        or "aspNetDisabled" in found.get("class", "")
    )


def decoded_attributes(tag: Token) -> dict[str, str]:
    """Return a tag's attributes, with their entities decoded."""
    found = attributes(tag)
    return {name: decode_attribute(value) for name, value in found.items()} if "&" in tag[0] else found


def anchor_at(page: Page, place: int) -> Anchor:
    """Return the element whose real opening tag is known to start at this place."""
    tag = TOKEN.match(page.text, place)
    assert tag
    page.document.skip_to_real_tag(place)
    return Anchor(page, tag)


def anchors(page: Page, *names: str, unless: str = "") -> Iterator[Anchor]:
    """Yield the elements with these tag names, in page order.

    ``unless`` is a regular expression for tags to skip, from just after their ``<``.
    """
    pattern, start = opening_tags_named(*names, unless=unless), 0
    while tag := page.document.find(pattern, start, page.document.size):
        start = tag.end()
        yield Anchor(page, tag)
