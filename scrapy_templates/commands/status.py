"""How every subcommand ends and speaks."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from scrapy_templates.errors import inert


class Status(IntEnum):
    SUCCESS = 0
    FAILURE = 1  # No match, a failed check or a failed site.
    MISTAKE = 2  # In the call or the template.


def say(message: str) -> None:
    """Standard output is kept for data."""
    print(inert(message), file=sys.stderr)


@contextmanager
def warnings_as_lines() -> Iterator[None]:
    """Says each warning once, when the work ends."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            yield
        finally:
            for line in dict.fromkeys(" ".join(str(each.message).split()) for each in caught):
                say(f"warning: {line}")
