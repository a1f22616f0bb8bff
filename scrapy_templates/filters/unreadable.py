"""The one exception by which a built-in filter refuses a value."""


class Unreadable(ValueError):
    """A filter cannot read a value; the message is the cause.

    Any other exception from a built-in filter is a bug, and is not caught.
    """
