"""F: a function of the user's that reads several fields from the scope's markup."""

from collections.abc import Iterator
from typing import Any

from ...errors import FrameError, counted
from ..arguments import Arguments
from ..run import Run, call_user
from ..scope import Scope


class Function:
    """``F function *fields``: stores what the function returns for the scope's unconsumed markup."""

    def __init__(self, arguments: Arguments) -> None:
        if not callable(arguments.peek()):
            arguments.expected("a function")
        self.function, self.path = arguments.take(), arguments.path
        self.fields = [arguments.field_or_none()]
        while arguments:
            self.fields.append(arguments.field_or_none())

    def __call__(self, scope: Scope, run: Run) -> None:
        result = call_user(self.function, scope.region.left(), self.path)
        for field, value in zip(self.fields, self._values(result), strict=False):
            if field:
                field.store_value(value, run, place=None)
        # Nothing is consumed, and a round of HIT* that takes nothing is no hit. So the first call counts.
        if self not in scope.memory:
            scope.memory[self] = True
            scope.turns += 1

    def _values(self, result: Any) -> list[Any]:
        """A value for each field, or no values if the function found nothing."""
        if result is None:
            return []
        if not isinstance(result, list | tuple | Iterator):
            result = [result]
        values: list[Any] = call_user(list, result, self.path)  # A generator runs only here.
        if values and len(values) != len(self.fields):
            raise FrameError(
                f"{self.path}: the function returned {counted(len(values), 'value')}"
                f" for {counted(len(self.fields), 'field')}"
            )
        return values
