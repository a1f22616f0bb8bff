"""XPath expressions that may use hit() and for(name)."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import FrameError
from .scope import Scope, TreeNode, is_element, parse

_NAMESPACES = {"re": "http://exslt.org/regular-expressions", "set": "http://exslt.org/sets"}
_STRING_OR_COUNTER = re.compile(
    r"""("[^"]*"|'[^']*')|(?<![\w-])(?:hit\(\s*\)|for\(\s*["']?(\w+)["']?\s*\))"""
)
_CHILDREN = r"(?:[\w*./-]|\[[^\[\]$]*\])*[\w*](?:\[[^\[\]$]*\])*"
# A path such as "tr[hit() + 1]/td", which would walk all the rows again for each of them.
_BY_POSITION = re.compile(
    rf"(?P<all>{_CHILDREN}|\([^$]*\))\[\s*(?:position\(\)\s*=)?(?P<position>(?:\$\w+\b|[\d\s+*()-])+)\]"
    r"(?P<rest>(?:/[^$|=<>]*)?)"
)


class _ByPosition(NamedTuple):
    """The three compiled parts of a path such as ``tr[hit() + 1]/td``."""

    rows: Any
    position: Any
    rest: Any


class _Selection(NamedTuple):
    """The results that are left from one evaluation, and the counters that it was made with."""

    variables: dict[str, int]
    remaining: Iterator[Any]


class PathQuery:
    """A compiled XPath. ``counters`` are those it may use, and ``place`` is its opcode's path."""

    def __init__(self, source: str, counters: Sequence[str], place: str) -> None:
        self._source = source
        self._place = place
        self._counters: list[str] = []
        expression = _STRING_OR_COUNTER.sub(lambda found: found[1] or self._variable(found, counters), source)
        self._whole = self._compile(expression)
        parts = _BY_POSITION.fullmatch(expression.strip()) if self._counters else None
        self._by_position = None
        if parts:
            self._by_position = _ByPosition(
                self._compile(parts["all"]),
                self._compile(parts["position"]),
                self._compile("." + parts["rest"]),
            )
        self._counts_within_parent = not expression.lstrip().startswith("(")

    def _variable(self, call: re.Match[str], counters: Sequence[str]) -> str:
        """Return the XPath variable that stands for a call of hit() or for(name)."""
        name = f"for_{call[2]}" if call[2] else "hit"
        if name not in counters:
            loop = f"a FOR named {call[2]}" if call[2] else "a HIT*"
            raise ValueError(f"{call[0]} is not inside {loop}")
        self._counters.append(name)
        return f"${name} "

    def _compile(self, expression: str) -> Any:
        """Compile an expression, and try it once, since lxml finds an unknown function only then."""
        from lxml import etree

        try:
            compiled = etree.XPath(expression, namespaces=_NAMESPACES)
            compiled(parse("<p>"), **dict.fromkeys(self._counters, 1))
        except (etree.XPathError, ValueError) as error:
            raise ValueError(f'"{self._source}" is not an XPath: {error}') from None
        return compiled

    def results(self, scope: Scope, counters: Mapping[str, int]) -> Iterator[Any]:
        """Return what the path selects, less what earlier calls with the same counters have read."""
        variables = {name: counters[name] for name in self._counters}
        selection: _Selection | None = scope.memory.get(self)
        if selection is None or selection.variables != variables:
            found = self._select(scope, variables)
            if not isinstance(found, list):
                return iter([found])
            selection = scope.memory[self] = _Selection(variables, iter(found))
        return selection.remaining

    def _select(self, scope: Scope, variables: dict[str, int]) -> Any:
        from lxml import etree

        try:
            if not self._by_position:
                return self._whole(scope.node, **variables)
            all_rows, position, rest = self._by_position
            if all_rows not in scope.memory:
                scope.memory[all_rows] = self._groups(all_rows(scope.node))
            if (groups := scope.memory[all_rows]) is None:
                return self._whole(scope.node, **variables)
            index = int(position(scope.node, **variables)) - 1
            rows = [group[index] for group in groups if 0 <= index < len(group)]
            scope.reached.update(rows)
            results = []
            for row in rows:
                results.extend(rest(row))
            return results
        except (etree.XPathError, re.error, TypeError) as error:
            raise FrameError(f'{self._place}: "{self._source}" cannot be evaluated: {error}') from None

    def _groups(self, nodes: list[TreeNode]) -> list[list[TreeNode]] | None:
        """The runs of elements within which a position counts; None if the short way does not apply."""
        groups: dict[TreeNode, list[TreeNode]] = {}
        for node in nodes:
            if not is_element(node):
                return None
            groups.setdefault(node.getparent() if self._counts_within_parent else None, []).append(node)
        return list(groups.values())
