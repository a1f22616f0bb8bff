"""A link as a browser understands it."""

import re

_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
_BEFORE_QUERY = re.compile(r"[^?#]*")
_SCHEMES_WITH_PATHS = ("http", "https", "ftp", "file", "ws", "wss")


def browser_link(link: str) -> str:
    """The link with a slash for each backslash before its query, unless it is one such as ``mailto:``."""
    if "\\" not in link:
        return link
    scheme = _SCHEME.match(link.lstrip())
    if scheme and scheme[1].lower() not in _SCHEMES_WITH_PATHS:
        return link
    return _BEFORE_QUERY.sub(lambda path: path[0].replace("\\", "/"), link, count=1)
