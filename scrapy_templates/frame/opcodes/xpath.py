"""XPath: the next node that a path selects and that has not been used in this scope."""

from typing import Any

from ...markup import Fragment, Verbatim
from ..arguments import Arguments
from ..paths import Path
from ..run import Block, Run
from ..scope import Scope, inner_markup


class XPath:
    def __init__(self, arguments: Arguments) -> None:
        try:
            self.path = Path(arguments.text("an XPath"), arguments.setting.counters, arguments.path)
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
        is_element = isinstance(getattr(result, "tag", None), str)
        if isinstance(self.target, Block):
            self.target(scope.at_node(result) if is_element else scope.of_markup(_text(result)), run)
        elif self.target and is_element and (len(result) or self.target.chain.reads == "markup"):
            self.target.store(Fragment(inner_markup(result)), run)
        elif self.target:
            self.target.store(Verbatim(_text(result)), run)


def _identity(result: Any) -> object:
    if hasattr(result, "tag"):
        return result
    parent = result.getparent() if hasattr(result, "getparent") else None
    return None if parent is None else (parent, result.attrname, result.is_tail)


def _text(result: Any) -> str:
    if hasattr(result, "tag"):
        return result.text or ""
    if isinstance(result, bool):
        return str(result).lower()
    return str(int(result) if isinstance(result, float) and result.is_integer() else result)
