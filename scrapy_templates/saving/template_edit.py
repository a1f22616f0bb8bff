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
        self.path.write_bytes(encoded_like(self.new, self.path.read_bytes()))


class Home(NamedTuple):
    """The file that holds a template: as all of its text or, if it ``is_code``, as a string."""

    path: Path
    is_code: bool


def encoded_like(text: str, before: bytes) -> bytes:
    """Encode a file's new text with the line ends and the UTF-8 byte order mark that it had."""
    text = text.replace("\n", "\r\n") if b"\r\n" in before else text
    return text.encode("utf-8-sig" if read_bom(before)[0] == "utf-8" else "utf-8")


def home_of(spider: Spider, theme: str) -> Home | None:
    """Find where the spider keeps a theme's template. Return ``None`` for a file in a zipped egg."""
    declared = next(each for each in declarations_of(spider) if each.name == theme)
    value, owner = declared.theme.template, declared.owner("template")
    if isinstance(value, os.PathLike) or (isinstance(value, str) and not is_source(value)):
        file = locate(os.fspath(value), owner)
        return Home(file, is_code=False) if isinstance(file, Path) else None
    return Home(Path(inspect.getfile(owner)).absolute(), is_code=True)


def edit_for(spider: Spider, theme: str, old: str, new: str) -> Edit:
    """Return the edit that replaces a theme's template."""
    home = home_of(spider, theme)
    if home is None or not home.is_code:
        return Edit(home.path if home else None, old, new)
    code = read_file(str(home.path), type(spider))
    changed = with_string(code, old, new)
    return Edit(home.path, code, changed) if changed else Edit(None, old, new)


def with_string(code: str, old: str, new: str) -> str | None:
    """Replace a string literal in Python code. Return ``None`` unless it is there exactly once."""
    strings = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant)]
    # The string that this function writes has a line break at each end, which its template may lack.
    found = [node for node in strings if isinstance(node.value, str) and node.value.strip() == old.strip()]
    written = ast.get_source_segment(code, found[0]) if len(found) == 1 else None
    if not written or code.count(written) != 1:
        return None
    is_plain = '"""' not in new and "\\" not in new and new.replace("\n", "").isprintable()
    lines = new.lstrip("\n").rstrip()
    return code.replace(written, f'"""\n{lines}\n"""' if is_plain else repr(new))
