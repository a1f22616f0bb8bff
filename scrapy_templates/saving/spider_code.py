"""Changes a spider's code in place, and leaves every other character as the user wrote it."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence

from scrapy_templates.crawling.config.themes import DEFAULT
from scrapy_templates.errors import TemplatesError
from scrapy_templates.saving.spider_source import theme_source

# The comma after a member, with any comments before it.
_COMMA = re.compile(r"((?:\s|#.*\n)*), *")
_PACKAGE = "scrapy_templates"


class SpiderCode:
    """The ``text`` of a spider's file. A change that cannot be made safely raises ``TemplatesError``."""

    def __init__(self, text: str, class_name: str) -> None:
        self.text, self._class_name = text, class_name

    def clue_list(self, theme: str) -> ast.expr | None:
        """Return the expression that gives a theme's clues."""
        if call := self._theme_call(theme):
            return next((each.value for each in call.keywords if each.arg == "clues"), None)
        return self._attribute("CLUES") if theme == DEFAULT else None

    def start_clue_list(self, theme: str) -> None:
        """Give an empty list of clues to a theme that has none."""
        if call := self._theme_call(theme):
            self.append(call, [*call.args, *call.keywords], "clues=[]")
        elif theme == DEFAULT:
            self._add_attribute("CLUES = []")

    def add_theme(self, name: str, template: str, *, has_themes: bool) -> None:
        """Add a theme whose template is a file. Unless the spider ``has_themes``, THEMES may be started."""
        if self._attribute("THEMES") is None and not has_themes:
            self._add_attribute("THEMES = {}")
        themes = self._attribute("THEMES")
        if not isinstance(themes, ast.Dict):
            raise self.by_hand("THEMES")
        self.append(themes, themes.values, theme_source(name, template, ()))
        self.ensure_import("Theme")

    def ensure_import(self, name: str) -> None:
        module = self.module()
        imports = [each for each in module.body if isinstance(each, ast.Import | ast.ImportFrom)]
        own = [each for each in imports if isinstance(each, ast.ImportFrom) and each.module == _PACKAGE]
        aliases = [alias for each in own for alias in each.names]
        if any(alias.name in (name, "*") and not alias.asname for alias in aliases):
            return
        if name in _bound_names(module):
            raise TemplatesError(f'the spider\'s file has a "{name}" of its own; change its clues by hand')
        if later := [alias for alias in aliases if alias.name > name]:
            self._insert(self.span(later[0])[0], f"{name}, ")
        elif aliases:
            self._insert(self.span(aliases[-1])[1], f", {name}")
        elif above := [each for each in imports if each.lineno < self._class().lineno]:
            self._insert(self._line_end(above[-1]), f"\n\nfrom {_PACKAGE} import {name}")
        else:
            at = self._line_end(module.body[0]) + 1 if ast.get_docstring(module) else 0
            self._insert(at, f"from {_PACKAGE} import {name}\n")

    def append(self, holder: ast.expr, members: Sequence[ast.expr | ast.keyword], source: str) -> None:
        """Add a last member to a list, a dict or a call: on a line of its own, if the others have one."""
        closer = self.span(holder)[1] - 1
        if not members:
            self._insert(closer, source)
            return
        last = max(members, key=self.span)
        end = self.span(last)[1]
        is_by_lines = last.lineno > holder.lineno and "\n" in self.text[end:closer]
        if is_by_lines and self.text[end:closer].startswith(","):
            line = self.text.split("\n")[last.lineno - 1]
            self._insert(self._line_end(last), f"\n{_indent_of(line)}{source},")
        elif ")" in self.text[end:closer].partition("#")[0]:
            raise self.by_hand("a member in brackets")
        else:
            self._insert(end, f", {source}")

    def remove(self, member: ast.expr) -> None:
        """Take a member out of a list, with its comma, and with its line if nothing else is on that."""
        start, end = self.span(member)
        before, after = self.text[:start], self.text[end:]
        if comma := _COMMA.match(after):
            after = comma[1] + after[comma.end() :]
        elif before.rstrip(" ").endswith(","):
            before = before.rstrip(" ")[:-1]
        if after.startswith("\n") and before.rstrip(" \t").endswith("\n"):
            before, after = before.rstrip(" \t"), after[1:]
        self.text = before + after

    def replace(self, node: ast.expr, source: str) -> None:
        start, end = self.span(node)
        self.text = self.text[:start] + source + self.text[end:]

    def span(self, node: ast.expr | ast.stmt | ast.keyword | ast.alias) -> tuple[int, int]:
        assert node.end_lineno is not None and node.end_col_offset is not None
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno, node.end_col_offset)

    def by_hand(self, what: str) -> TemplatesError:
        return TemplatesError(
            f"cannot find {what} written out in the class {self._class_name}; "
            "undo the change of links, and make it by hand"
        )

    def _offset(self, line: int, column: int) -> int:
        """The parser counts columns in bytes."""
        lines = self.text.split("\n")
        return sum(len(each) + 1 for each in lines[: line - 1]) + len(
            lines[line - 1].encode()[:column].decode()
        )

    def _line_end(self, node: ast.expr | ast.stmt | ast.keyword) -> int:
        return (self.text + "\n").index("\n", self.span(node)[1])

    def _insert(self, offset: int, source: str) -> None:
        self.text = self.text[:offset] + source + self.text[offset:]

    def module(self) -> ast.Module:
        """Parse the text as it is now."""
        try:
            return ast.parse(self.text)
        except SyntaxError as error:
            raise TemplatesError(
                f"the spider's code has a mistake in line {error.lineno}: {error.msg}"
            ) from None

    def _class(self) -> ast.ClassDef:
        for node in reversed(self.module().body):
            if isinstance(node, ast.ClassDef) and node.name == self._class_name:
                return node
        raise TemplatesError(f"the spider's file has no class {self._class_name} at its top level")

    def _attribute(self, name: str) -> ast.expr | None:
        for node in reversed(self._class().body):
            if isinstance(node, ast.Assign | ast.AnnAssign):
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                if any(isinstance(target, ast.Name) and target.id == name for target in targets):
                    return node.value
        return None

    def _add_attribute(self, source: str) -> None:
        """Put it after the class's last attribute."""
        body = self._class().body
        last = next(
            (each for each in reversed(body) if isinstance(each, ast.Assign | ast.AnnAssign)), body[-1]
        )
        indent = _indent_of(self.text.split("\n")[last.lineno - 1])
        if not indent:
            raise self.by_hand("a place for a new attribute")
        self._insert(self._line_end(last), f"\n{indent}{source}")

    def _theme_call(self, theme: str) -> ast.Call | None:
        themes = self._attribute("THEMES")
        for key, value in (
            zip(themes.keys, themes.values, strict=True) if isinstance(themes, ast.Dict) else ()
        ):
            if isinstance(key, ast.Constant) and key.value == theme and isinstance(value, ast.Call):
                return value
        return None


def _bound_names(module: ast.Module) -> set[str]:
    """The names that a module gives to its classes and functions, and imports from other packages."""
    names = set()
    for node in module.body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            names.add(node.name)
        elif isinstance(node, ast.ImportFrom) and not (node.module or "").startswith(_PACKAGE):
            names |= {alias.asname or alias.name for alias in node.names}
    return names


def _indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
