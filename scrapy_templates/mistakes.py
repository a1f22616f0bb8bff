"""Words the mistakes in a spider's attributes and settings."""

from __future__ import annotations

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager

from scrapy_templates.errors import FrameError, TemplatesError, TemplateSyntaxError


def expected(wanted: str, value: object) -> TemplatesError:
    """Return the error for a value of the wrong kind."""
    shown = f"the class {value.__name__}" if isinstance(value, type) else reprlib.repr(value)
    return TemplatesError(f"expected {wanted}, got {shown}")


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Start the message of any error with the place that the user has to edit."""
    try:
        yield
    except TemplateSyntaxError as error:
        raise error.in_file(f"{place}: {error.filename}" if error.filename else place) from None
    except TemplatesError as error:
        kind = FrameError if isinstance(error, FrameError) else TemplatesError
        raise kind(f"{place}: {error}") from None
