"""Twisted's reactor, on whose thread Scrapy and the web server both run."""

from typing import Any


def running_reactor() -> Any:
    """Return the reactor. Imported any earlier, it would be installed before Scrapy has chosen its kind."""
    from twisted.internet import reactor

    return reactor
