"""Reads the files that ship beside a spider, also from a zipped egg."""

from __future__ import annotations

import posixpath
import sys
from functools import reduce
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy_templates.errors import TemplatesError
from scrapy_templates.spreadsheets import decode

if TYPE_CHECKING:
    from importlib.abc import Traversable


def owner_of(spider: object, attribute: str) -> type:
    """Return the class that set an attribute, since an inherited file name is relative to that one."""
    bases = () if attribute in vars(spider) else type(spider).__mro__
    return next((base for base in bases if attribute in vars(base)), type(spider))


def read_file(name: str, owner: type) -> str:
    """Return the text of a file named relative to the package of the class ``owner``."""
    return decode(name, read_bytes(name, owner))


def read_bytes(name: str, owner: type) -> bytes:
    """Return the content of a file named relative to the package of the class ``owner``."""
    file = locate(name, owner)
    try:
        if file.is_file():
            return file.read_bytes()
    except OSError as error:
        raise TemplatesError(f'cannot read "{name}": {error}') from None
    raise TemplatesError(
        f'file "{name}" not found; looked for {file}. If the project is installed or deployed to Scrapyd, '
        "list the file in the package_data of its setup.py, or it is left out."
    )


def locate(name: str, owner: type) -> Traversable:
    """Return where such a file would be, in a folder or in a zipped egg."""
    if Path(name).is_absolute():
        return Path(name)
    module = sys.modules.get(owner.__module__)
    parts = posixpath.normpath(name.replace("\\", "/")).split("/")
    package = getattr(module, "__package__", None)
    if not package:  # A lone file, as under runspider.
        return Path(getattr(module, "__file__", None) or "").parent.joinpath(*parts)
    # A zip file knows no "..", so climb through the packages instead.
    while parts[:1] == [".."] and "." in package:
        package, parts = package.rpartition(".")[0], parts[1:]
    return reduce(lambda folder, part: folder / part, parts, resources.files(package))
