"""The base class of ``Query``, ``Form`` and ``Sherlock``, the three ways to send a search."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from scrapy.http import Response

    from ..clues import Link
    from ..frame import Frame

# The site's own field names with their values, in order. A name may repeat.
Fields = Sequence[tuple[str, str]]
# Gives the bytes of a file named relative to the spider's package.
ReadFile = Callable[[str], bytes]


class FrontEnd(ABC):
    """A spider's ``SEARCH``. Each crawl works on a shallow copy, so the hooks may set attributes.

    A hook raises ``TemplatesError`` to say why a search cannot be sent.
    """

    # Translations that hold unless ``translate`` names the same canonical field.
    implied: ClassVar[Mapping[str, Any]] = {}
    # Whether ``frame`` gives one, at the latest once ``link`` has run.
    supplies_frame: ClassVar[bool] = False

    def __init__(
        self,
        *,
        request: type | None = None,
        translate: Mapping[str, Any] | None = None,
        defaults: Mapping[str, Any] | None = None,
        checks: Mapping[str, Callable[[Any, Any], Any]] | None = None,
        charset: str | None = None,
    ) -> None:
        self.request = request
        self.translate = {} if translate is None else translate
        self.defaults = {} if defaults is None else defaults
        self.checks = {} if checks is None else checks
        self.charset = charset

    @abstractmethod
    def prepare(self, read: ReadFile) -> str | None:
        """Check the arguments as the crawl starts. Return a URL if ``link`` needs it downloaded."""

    @abstractmethod
    def link(self, fields: Fields, page: Response | None) -> Link:
        """The request for one search. ``page`` is the download that ``prepare`` asked for."""

    def frame(self) -> Frame | None:
        """The default theme's frame, unless the spider has a template or frame of its own.

        It is asked for after ``prepare`` and, if that gave none, after the first ``link``.
        """
        return None

    def next_link(self, fields: Fields, pages_read: int) -> Link | None:
        """The next results page, unless the spider pages itself. An empty or repeated page is the last."""
        return None
