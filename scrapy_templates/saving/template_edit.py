"""Replaces a theme's template where a spider keeps it: in a file, or in a string of its code."""

from __future__ import annotations

import ast
import inspect
import os
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from scrapy import Spider
from w3lib.encoding import read_bom

from scrapy_templates.crawling.config.declarations import declarations_of
from scrapy_templates.crawling.config.files import locate, read_file
from scrapy_templates.template.syntax.detection import is_source


class Edit(NamedTuple):
    """The old and new text of the file that holds a template."""

    path: Path | None  # None if the spider computes its template.
    old: str
    new: str

    def diff(self, name: str) -> str:
        """Return the change as a unified diff of a file with that name."""
        return "\n".join(unified_diff(self.old.splitlines(), self.new.splitlines(), name, name, lineterm=""))

    def write(self) -> None:
        """Write the new text, keeping the file's line ends and its UTF-8 byte order mark."""
        assert self.path
        before = self.path.read_bytes()
        text = self.new.replace("\n", "\r\n") if b"\r\n" in before else self.new
        self.path.write_bytes(text.encode("utf-8-sig" if read_bom(before)[0] == "utf-8" else "utf-8"))


def edit_for(spider: Spider, theme: str, old: str, new: str) -> Edit:
    """Find where the spider keeps a theme's template, and return the edit that replaces it."""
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
    """Replace a string literal in Python code. Return ``None`` unless it is there exactly once."""
    found = [
        node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant) and node.value == old
    ]
    written = ast.get_source_segment(code, found[0]) if len(found) == 1 else None
    if not written or code.count(written) != 1:
        return None
    is_plain = '"""' not in new and "\\" not in new and new.replace("\n", "").isprintable()
    return code.replace(written, f'"""\n{new.rstrip()}\n"""' if is_plain else repr(new))
