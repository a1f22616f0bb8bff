"""Changes one field in a template's source, and leaves the rest as it is written, with its comments."""

from collections.abc import Iterable, Iterator

from scrapy_templates.errors import LearnError
from scrapy_templates.filters import Chain, UserFilters, compile_chain
from scrapy_templates.learning.interactive.evidence import Field
from scrapy_templates.markup import Span
from scrapy_templates.template.syntax.escaping import write_gap
from scrapy_templates.template.syntax.lexer import GROUPS, Tag
from scrapy_templates.template.syntax.nodes import Gap, Given, Group, Node, own_captures, walk
from scrapy_templates.template.syntax.parser import parse, placed_tokens
from scrapy_templates.template.syntax.written import captures_in

_SKIP = write_gap(Gap(0))


class Rewriter:
    """Each method that changes something returns the new source."""

    def __init__(self, source: str, filters: UserFilters | None) -> None:
        self._source, self._filters = source, filters
        self._nodes = [node for nodes in parse(source, filters) for node in walk(nodes)]

    def filters_of(self, field: str) -> str:
        """Those of the field's first capture."""
        return next((chain.source for _, chain in self._captures(field)), "")

    def renamed(self, old: str, new: str) -> str:
        starts = [span[0] for span, _ in self._captures(old)]
        starts += [node.offset for node in self._givens(old)]
        starts += [self._source.index("=", group.offset) for group in self._groups() if group.field == old]
        names = (self._source.index(old, start) for start in starts)
        return self._replaced({(start, start + len(old)): new for start in names})

    def refiltered(self, field: str, old: str, new: str) -> str:
        """Each of the field's captures loses the ``old`` filters from its end, and gains the ``new`` ones."""
        changes = {}
        for (start, end), chain in self._captures(field):
            is_greedy = "*" in self._source[start:end].partition("|")[0]
            try:
                changed = compile_chain(field, chain.source.removesuffix(old) + new, self._filters)
                changes[start, end] = write_gap(Gap(0, changed, is_greedy))
            except ValueError as error:
                raise LearnError(f'"{field}" cannot have these filters: {error}') from None
        return self._replaced(changes)

    def without(self, field: str) -> str:
        """A group that has no other field goes whole. Any other capture becomes ``...``."""
        spans = self._spans_of_groups()
        changes = {
            self._with_its_line(spans[group.offset]): ""
            for group in self._groups()
            if group.field == field or {name for node in walk([group]) for name in _names(node)} == {field}
        }
        changes |= {span: _SKIP for span, _ in self._captures(field)}
        changes |= {self._span_at(given.offset): "" for given in self._givens(field)}
        return self._replaced(changes)

    def _captures(self, field: str) -> Iterator[tuple[Span, Chain]]:
        for node in self._nodes:
            for offset, chain in own_captures(node):
                if chain.field == field:
                    yield self._span_at(offset), chain

    def _givens(self, field: str) -> list[Given]:
        return [node for node in self._nodes if isinstance(node, Given) and node.chain.field == field]

    def _groups(self) -> list[Group]:
        return [node for node in self._nodes if isinstance(node, Group)]

    def _span_at(self, offset: int) -> Span:
        return captures_in(self._source, (offset, len(self._source)))[0]

    def _spans_of_groups(self) -> dict[int, Span]:
        """Each group from its opening tag to its end tag, by its offset."""
        spans: dict[int, Span] = {}
        begun: list[int] = []
        for token, end in placed_tokens(self._source, self._filters):
            if isinstance(token, Tag) and token.name in GROUPS and not token.escaped:
                if token.closing:
                    start = begun.pop()
                    spans[start] = (start, end)
                else:
                    begun.append(token.offset)
        return spans

    def _with_its_line(self, span: Span) -> Span:
        """A stretch that has its lines to itself takes them along."""
        start = self._source.rfind("\n", 0, span[0]) + 1
        end = self._source.find("\n", span[1]) + 1 or len(self._source)
        is_alone = not (self._source[start : span[0]] + self._source[span[1] : end]).strip()
        return (start, end) if is_alone else span

    def _replaced(self, changes: dict[Span, str]) -> str:
        """A change inside another one is left out."""
        pieces, done = [], 0
        for start, end in sorted(changes, key=lambda span: (span[0], -span[1])):
            if start >= done:
                pieces += [self._source[done:start], changes[start, end]]
                done = end
        return "".join([*pieces, self._source[done:]])


def with_filters(source: str, fields: Iterable[Field], filters: UserFilters | None) -> str:
    """A learned source with each field's filters after any that were learned."""
    for field in fields:
        if source and field.filters:
            source = Rewriter(source, filters).refiltered(field.name, "", field.filters)
    return source


def _names(node: Node) -> list[str]:
    if isinstance(node, Given):
        return [node.chain.field]
    return [chain.field for _, chain in own_captures(node)]
