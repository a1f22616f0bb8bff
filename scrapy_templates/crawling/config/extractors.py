"""Compiles a template or a frame from any of the forms in which a spider may give it."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any

from scrapy_templates.crawling.config.files import read_file
from scrapy_templates.errors import FrameError, TemplateSyntaxError
from scrapy_templates.frame import Frame, as_frame
from scrapy_templates.mistakes import expected
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.detection import is_source

Filters = Mapping[str, Callable[..., Any]]

_FRAME_READERS = {".json": Frame.from_json, ".xml": Frame.from_scaffold}


def read_template(value: object, owner: type, filters: Filters) -> Template | None:
    """Compile ``TEMPLATE``: a template, its source, or the name of a file beside ``owner``."""
    if value is None or isinstance(value, Template):
        return value
    if isinstance(value, str) and is_source(value):
        return Template(value, filters)
    if not isinstance(value, str | os.PathLike):
        raise expected("a Template, its source or a file name", value)
    name = os.fspath(value)
    try:
        return Template(read_file(name, owner), filters)
    except TemplateSyntaxError as error:
        raise error.in_file(name) from None


def read_frame(value: object, owner: type, filters: Filters) -> Frame | None:
    """Compile ``FRAME``: a frame, its lists, or the name of a file beside ``owner``."""
    if value is None:
        return None
    is_compiled = hasattr(value, "traits") and not isinstance(value, Template)
    if is_compiled or isinstance(value, list | tuple):
        return as_frame(value, filters)
    name = os.fspath(value) if isinstance(value, str | os.PathLike) else ""
    compile_text = _FRAME_READERS.get(os.path.splitext(name)[1].lower())
    if compile_text is None:
        raise expected("a Frame, its lists, or the name of a .json or .xml file", value)
    try:
        return compile_text(read_file(name, owner), filters)
    except FrameError as error:
        raise FrameError(f"{name}: {error}") from None
