"""Exit statuses, and messages on standard error."""

import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path

from scrapy_templates.errors import inert


class Status(IntEnum):
    """An exit status. The worst of several is their ``max``."""

    SUCCESS = 0
    FAILURE = 1  # No match, a failed check or a failed site.
    MISTAKE = 2  # In the call or the template.


def say(message: str) -> None:
    """Print a message on standard error, since standard output is kept for data."""
    print(inert(message), file=sys.stderr)


def name_missing(fields: Sequence[str]) -> Status:
    """Name the fields that were left out of a template. Any such field is a failure."""
    if not fields:
        return Status.SUCCESS
    say("not learned, and so not in the template: " + ", ".join(f'"{field}"' for field in fields))
    return Status.FAILURE


def display_path(path: Path) -> str:
    """Return a path for a message: relative if it is inside the current folder."""
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


@contextmanager
def warnings_as_lines() -> Iterator[None]:
    """Collect the warnings of a block, and print each once when the block ends."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            yield
        finally:
            lines = [" ".join(str(warning.message).split()) for warning in caught]
            for line in dict.fromkeys(lines):
                say(f"warning: {line}")
