"""The opcodes that take an element: TABLE, TR, TD, TAG, A and their like."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...markup import Fragment, Token, Verbatim, attributes, decode_attribute, decode_entities
from ...markup.names import RAW_TEXT, SHOWN_TEXT
from ...markup.syntax import fold
from ..arguments import Arguments
from ..fields import Field
from ..region import FoundElement, Region
from ..run import Block, Run
from ..scope import Scope


@dataclass(frozen=True, eq=False)
class TakeElement:
    """Consumes the next element of one name, after storing its text or running opcodes inside it."""

    name: str
    target: Field | Block | None
    # How many such elements to skip first, as in "#2".
    skipping: int = 0
    # The name or id that it must have, in lower case.
    called: str | None = None

    def __call__(self, scope: Scope, run: Run) -> None:
        region = scope.region
        element = _first_element(region, self.name, self, self._has_name if self.called else None)
        skipped: list[FoundElement] = []
        while element and len(skipped) < self.skipping:
            skipped.append(element)
            element = region.next_element(self.name, element.end)
        if element is None:
            region.resume[self] = region.end
            return

        start, end = element.tag.end(), element.inner_end
        if isinstance(self.target, Block):
            self.target(scope.within(start, end), run)
        elif self.target:
            place = run.places.between(region, start, end) if run.places else None
            self.target.store(self._content(region.left_between(start, end), start, run), run, place)
        for each in (*skipped, element):
            region.consume(each.tag.start(), each.end)

    def _content(self, markup: str, start: int, run: Run) -> Fragment:
        """In a script, or in HTML's title or textarea, a "<" is text."""
        if self.name in RAW_TEXT:
            return Verbatim(markup)
        if self.name in SHOWN_TEXT and run.page.document.dialect.end_of_text(self.name, start) > start:
            return Verbatim(markup if self.name == "xmp" else decode_entities(markup))
        return Fragment(markup)

    def _has_name(self, tag: Token) -> bool:
        found = attributes(tag)
        names = [decode_attribute(found.get(key, "")).strip().lower() for key in ("name", "id")]
        return self.called in names


def container(arguments: Arguments) -> TakeElement:
    """Compile ``TABLE``, ``TR``, ``DL`` or ``FORM``, whose arguments are ``[which] [ops]``."""
    which = ""
    if isinstance(arguments.peek(), str | None):
        which = arguments.take() or ""
    skipping = re.fullmatch(r"#([0-9]{1,9})", which)
    if which.startswith("#") and not skipping:
        arguments.fail(
            f'expected a number of elements to skip, as in "#2", got "{which}"; write an id without "#"'
        )
    if arguments and not arguments.at_block():
        arguments.expected('"#2", a name or id, or a list of opcodes')
    block = arguments.block() if arguments else None
    if skipping:
        return TakeElement(arguments.name.lower(), block, skipping=int(skipping[1]))
    return TakeElement(arguments.name.lower(), block, called=which.lower())


def holder(arguments: Arguments) -> TakeElement:
    """Compile ``TD``, ``TH``, ``DT``, ``DD`` or ``DIV``, whose argument is ``[field or ops]``."""
    return TakeElement(arguments.name.lower(), arguments.target())


def named_tag(arguments: Arguments) -> TakeElement:
    """Compile ``TAG name [field or ops]``."""
    if not re.fullmatch(r"[^\W\d][^\s/<>]*", str(arguments.peek())):
        arguments.expected('a tag\'s name, such as "li"')
    return TakeElement(fold(arguments.text("a tag's name")), arguments.target())


class TakeLink:
    """``A link_field [text_field]``: consumes the next link, after storing its URL and its text."""

    def __init__(self, arguments: Arguments) -> None:
        self.link_field = arguments.field_or_none()
        self.text_field = arguments.field_or_none() if arguments else None

    def __call__(self, scope: Scope, run: Run) -> None:
        region = scope.region
        link = next(links(region, self), None)
        if link is None:
            return
        tag = link.element.tag
        if self.link_field and link.href:
            place = None
            if run.places and region.sheet.page is run.page:
                place = run.places.of_attribute(tag, "href")
            self.link_field.store_link(link.href, run, place)
        if self.text_field:
            self.text_field.store_between(region, tag.end(), link.element.inner_end, run)
        region.consume(tag.start(), link.element.end)


class FoundLink(NamedTuple):
    """An <a> element that has an href."""

    element: FoundElement
    href: str


def links(region: Region, seeker: object) -> Iterator[FoundLink]:
    """Yield the unconsumed links. One that ``seeker`` passes over is not offered to it again."""
    while element := _first_element(region, "a", seeker, None):
        href = attributes(element.tag).get("href")
        if href is not None:
            yield FoundLink(element, decode_attribute(href).strip())
        region.resume[seeker] = element.tag.end()


def _first_element(
    region: Region, name: str, seeker: object, is_wanted: Callable[[Token], bool] | None
) -> FoundElement | None:
    """Return the first unconsumed element that is wanted, searching from where ``seeker`` left off."""
    element = region.next_element(name, region.resume.get(seeker, region.start))
    while element and is_wanted and not is_wanted(element.tag):
        element = region.next_element(name, element.tag.end())
    region.resume[seeker] = element.tag.start() if element else region.end
    return element
