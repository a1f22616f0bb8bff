"""Adds, replaces and removes clues in a spider's code."""

import ast
from collections.abc import Iterator, Sequence

from scrapy_templates.saving.plan import ClueCall
from scrapy_templates.saving.spider_code import SpiderCode
from scrapy_templates.saving.spider_source import clue_source, literal

_PAGING = ("Click", "Cursor", "Increment", "Marker", "Next", "Relative", "Single")


class ClueList:
    """One theme's clues. If it ``has_clues`` that are inherited or computed, every change raises."""

    def __init__(self, code: SpiderCode, theme: str, *, has_clues: bool) -> None:
        self._code, self._theme = code, theme
        if not has_clues and code.clue_list(theme) is None:
            code.start_clue_list(theme)

    def add(self, clue: ClueCall) -> None:
        members = self._list()
        self._code.append(members, members.elts, clue_source(clue))
        self._code.ensure_import(clue.kind)

    def set_paging(self, clue: ClueCall | None, *, replaces: bool) -> None:
        """Add a paging clue. If it ``replaces`` one, None takes that one away."""
        if replaces:
            own = [
                call for call in self._calls(_PAGING) if all(each.arg != "theme" for each in call.keywords)
            ]
            if not own:
                raise self._code.by_hand("the paging clue")
            if clue is None:
                self._code.remove(own[0])
            else:
                self._code.replace(own[0], clue_source(clue))
                self._code.ensure_import(clue.kind)
        elif clue:
            self.add(clue)

    def change_merge(self, field: str, new_field: str | None) -> None:
        """Have a field's ``Info`` clue follow another field, or none."""
        for call in self._calls(["Info"]):
            for argument in [*call.args[:1], *(each.value for each in call.keywords if each.arg == "field")]:
                if isinstance(argument, ast.Constant) and argument.value == field:
                    if new_field is None:
                        self._code.remove(call)
                    else:
                        self._code.replace(argument, literal(new_field))
                    return
        raise self._code.by_hand(f'Info("{field}")')

    def _list(self) -> ast.List:
        members = self._code.clue_list(self._theme)
        if not isinstance(members, ast.List):
            raise self._code.by_hand(f'the clues of the theme "{self._theme}"')
        return members

    def _calls(self, kinds: Sequence[str]) -> Iterator[ast.Call]:
        for member in self._list().elts:
            if isinstance(member, ast.Call) and ast.unparse(member.func).rpartition(".")[2] in kinds:
                yield member
