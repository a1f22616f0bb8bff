"""How every subcommand ends and speaks."""

import sys
from enum import IntEnum


class Status(IntEnum):
    SUCCESS = 0
    FAILURE = 1  # No match, a failed check or a failed site.
    MISTAKE = 2  # In the call or the template.


def say(message: str) -> None:
    """Standard output is kept for data."""
    print(message, file=sys.stderr)
