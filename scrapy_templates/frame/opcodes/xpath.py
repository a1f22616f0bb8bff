"""XPath: the next node that a path selects and that has not been used in this scope."""

from typing import Any

from ...markup import Fragment, Verbatim
from ..arguments import Arguments
from ..paths import PathQuery
from ..run import Block, Run
from ..scope import Scope, inner_markup, is_element


class XPath:
    """``XPath path [field or ops]``: stores the next node's text, or runs opcodes inside it."""

    def __init__(self, arguments: Arguments) -> None:
        try:
            self.path = PathQuery(arguments.text("an XPath"), arguments.surroundings.counters, arguments.path)
        except ValueError as error:
            arguments.fail(str(error))
        self.target = arguments.target()

    def __call__(self, scope: Scope, run: Run) -> None:
        used = scope.memory.setdefault(XPath, set())
        for result in self.path.results(scope, run.counters):
            # What a function such as count() gives is no node, and is never used up.
            if (identity := _identity(result)) is not None:
                if identity in used:
                    continue
                used.add(identity)
                scope.turns += 1
            self._take(result, scope, run)
            return

    def _take(self, result: Any, scope: Scope, run: Run) -> None:
        tree_span = scope.tree_span
        if run.places and tree_span:
            run.places.take_node(result, tree_span)
        if isinstance(self.target, Block):
            inside = (
                scope.at_node(result, tree_span) if is_element(result) else scope.of_markup(_text(result))
            )
            self.target(inside, run)
        elif self.target:
            has_markup = is_element(result) and (len(result) or self.target.chain.reads == "markup")
            source = Fragment(inner_markup(result)) if has_markup else Verbatim(_text(result))
            place = run.places.of_node(result, tree_span, source.text()) if run.places and tree_span else None
            self.target.store(source, run, place)


def _identity(result: Any) -> object:
    """Return what tells a node from all others, or None for a result that is no node."""
    if hasattr(result, "tag"):
        return result
    parent = result.getparent() if hasattr(result, "getparent") else None
    return None if parent is None else (parent, result.attrname, result.is_tail)


def _text(result: Any) -> str:
    """Return a result as XPath itself would write it."""
    if hasattr(result, "tag"):
        return result.text or ""
    if isinstance(result, bool):
        return str(result).lower()
    return str(int(result) if isinstance(result, float) and result.is_integer() else result)
