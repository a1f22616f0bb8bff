"""Reads one value that is JSON, or nearly so."""

from typing import Any

from .values import read_json


def read_lenient(text: str) -> Any:
    """The one value in a text. Raises ValueError if there is none, or more."""
    try:
        return read_json(text)
    except ValueError:
        import chompjs  # type: ignore[import-untyped,unused-ignore]

        return chompjs.parse_js_object(text, loader=read_json)
