"""How every subcommand ends and speaks."""

import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

# Controls, overrides of the writing direction, and halves of characters.
_ACTIVE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Status(IntEnum):
    SUCCESS = 0
    FAILURE = 1  # No match, a failed check or a failed site.
    MISTAKE = 2  # In the call or the template.


def say(message: str) -> None:
    """Standard output is kept for data."""
    print(inert(message), file=sys.stderr)


def inert(text: str) -> str:
    """Spells out the characters that a terminal would obey."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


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
