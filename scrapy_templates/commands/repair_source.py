"""Finds where a spider keeps a template, and works out that file's new text."""

from __future__ import annotations

import ast
import inspect
import os
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from scrapy import Spider
from w3lib.encoding import read_bom

from scrapy_templates.commands.fixtures_spider import shown
from scrapy_templates.crawling.config.declarations import declarations_of
from scrapy_templates.crawling.config.files import locate, read_file
from scrapy_templates.template.syntax.detection import is_source


class Edit(NamedTuple):
    path: Path | None  # None if the spider computes its template.
    old: str
    new: str

    def diff(self) -> str:
        name = shown(self.path) if self.path else "template"
        return "\n".join(unified_diff(self.old.splitlines(), self.new.splitlines(), name, name, lineterm=""))

    def write(self) -> None:
        """Keeps the file's line ends, and its UTF-8 byte order mark."""
        assert self.path
        before = self.path.read_bytes()
        text = self.new.replace("\n", "\r\n") if b"\r\n" in before else self.new
        self.path.write_bytes(text.encode("utf-8-sig" if read_bom(before)[0] == "utf-8" else "utf-8"))


def edit_for(spider: Spider, theme: str, old: str, new: str) -> Edit:
    declared = next(each for each in declarations_of(spider) if each.name == theme)
    value, owner = declared.theme.template, declared.owner("template")
    if isinstance(value, os.PathLike) or (isinstance(value, str) and not is_source(value)):
        file = locate(os.fspath(value), owner)
        return Edit(file if isinstance(file, Path) else None, old, new)
    path = Path(inspect.getfile(owner)).absolute()
    code = read_file(str(path), owner)
    changed = _with_string(code, old, new)
    return Edit(path, code, changed) if changed else Edit(None, old, new)


def _with_string(code: str, old: str, new: str) -> str | None:
    found = [
        node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant) and node.value == old
    ]
    written = ast.get_source_segment(code, found[0]) if len(found) == 1 else None
    if not written or code.count(written) != 1:
        return None
    is_plain = '"""' not in new and "\\" not in new and new.replace("\n", "").isprintable()
    return code.replace(written, f'"""\n{new.rstrip()}\n"""' if is_plain else repr(new))
