"""Tells the URLs that a crawl can request from all others."""

from urllib.parse import urlsplit

WEB_SCHEMES = ("http", "https")


def has_web_scheme(text: str) -> bool:
    """Whether the text is meant as a web URL, well formed or not, and so is no file name."""
    scheme, separator, _ = text.partition("://")
    return bool(separator) and scheme.lower() in WEB_SCHEMES


def check_web_url(url: str) -> None:
    """Raise ``ValueError``, with the cause, unless this is an http or https URL with a host."""
    parts = urlsplit(url)
    if parts.scheme not in WEB_SCHEMES or not parts.hostname:
        raise ValueError("only http and https links are followed")
    if parts.port == 0:  # Reading the port raises for any other bad one.
        raise ValueError("there is no port 0")


def is_web_url(url: str) -> bool:
    """Whether this is a well-formed http or https URL."""
    try:
        check_web_url(url)
    except ValueError:
        return False
    return True
