"""The opcodes that take an element."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...markup import Fragment, Span, Token, Verbatim, attributes, decode_attribute, decode_entities
from ...markup.names import RAW_TEXT, SHOWN_TEXT
from ...markup.syntax import fold
from ..arguments import Arguments
from ..fields import Field
from ..region import Region
from ..run import Block, Run
from ..scope import Scope


@dataclass(frozen=True, eq=False)
class Element:
    """Stores an element's text, enters it or skips it."""

    name: str
    target: Field | Block | None
    skipping: int = 0
    called: str | None = None

    def __call__(self, scope: Scope, run: Run) -> None:
        region = scope.region
        found = first_element(region, self.name, self, self._has_name if self.called else None)
        taken: list[Span] = []
        while found and len(taken) < self.skipping:
            taken.append((found[0].start(), found[1][1]))
            found = region.next_element(self.name, found[1][1])
        if found is None:
            region.resume[self] = region.end
            return
        tag, end = found
        if isinstance(self.target, Block):
            self.target(scope.within(tag.end(), end[0]), run)
        elif self.target:
            markup = region.left_between(tag.end(), end[0])
            self.target.store(self._content(markup, tag, run), run)
        for span in [*taken, (tag.start(), end[1])]:
            region.consume(*span)

    def _content(self, markup: str, tag: Token, run: Run) -> Fragment:
        """In a script, or in HTML's title or textarea, a "<" is text."""
        if self.name in RAW_TEXT:
            return Verbatim(markup)
        if (
            self.name in SHOWN_TEXT
            and run.page.document.dialect.end_of_text(self.name, tag.end()) > tag.end()
        ):
            return Verbatim(markup if self.name == "xmp" else decode_entities(markup))
        return Fragment(markup)

    def _has_name(self, tag: Token) -> bool:
        found = attributes(tag)
        return any(
            decode_attribute(found.get(key, "")).strip().lower() == self.called for key in ("name", "id")
        )


def first_element(
    region: Region, name: str, seeker: object, wanted: Callable[[Token], bool] | None
) -> tuple[Token, Span] | None:
    start = region.resume.get(seeker, region.start)
    while (found := region.next_element(name, start)) and wanted and not wanted(found[0]):
        start = found[0].end()
    region.resume[seeker] = found[0].start() if found else region.end
    return found


def container(arguments: Arguments) -> Element:
    which = arguments.take() if arguments.peek() is None or isinstance(arguments.peek(), str) else None
    skipping = re.fullmatch(r"#([0-9]{1,9})", which or "")
    if which and which.startswith("#") and not skipping:
        arguments.fail(
            f'expected a number of elements to skip, as in "#2", got "{which}"; write an id without "#"'
        )
    if arguments and not arguments.at_block():
        arguments.expected('"#2", a name or id, or a list of opcodes')
    name, block = arguments.name.lower(), arguments.block() if arguments else None
    return (
        Element(name, block, int(skipping[1]))
        if skipping
        else Element(name, block, 0, which and which.lower())
    )


def holder(arguments: Arguments) -> Element:
    return Element(arguments.name.lower(), arguments.target())


def named_tag(arguments: Arguments) -> Element:
    if not re.fullmatch(r"[^\W\d][^\s/<>]*", str(arguments.peek())):
        arguments.expected('a tag\'s name, such as "li"')
    return Element(fold(arguments.text("a tag's name")), arguments.target())


class Link:
    def __init__(self, arguments: Arguments) -> None:
        self.link = arguments.field_or_none()
        self.text = arguments.field_or_none() if arguments else None

    def __call__(self, scope: Scope, run: Run) -> None:
        region = scope.region
        for tag, end, link in links(region, self):
            if self.link and link:
                self.link.store_link(link, run)
            if self.text:
                self.text.store(Fragment(region.left_between(tag.end(), end[0])), run)
            region.consume(tag.start(), end[1])
            return


def links(region: Region, seeker: object) -> Iterator[tuple[Token, Span, str]]:
    """The unconsumed links with their targets. A link that the caller passes over is not offered again."""
    while found := first_element(region, "a", seeker, None):
        if (link := attributes(found[0]).get("href")) is not None:
            yield *found, decode_attribute(link).strip()
        region.resume[seeker] = found[0].end()
