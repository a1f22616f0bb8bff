"""What a session is given by the command that starts it."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from scrapy.http import TextResponse

from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.filters import UserFilters


class Fetcher(Protocol):
    """Downloads pages as a crawl would."""

    def fetch(self, request: PageRequest, named_by: str | None) -> TextResponse:
        """Wait for a page. Raise ``TemplatesError``, with a message for the user, if it cannot be had.

        ``named_by`` is the URL of the page that links to it, or None if the user typed its URL.
        """


@dataclass(frozen=True)
class Project:
    """Where a spider is saved, and what it will find there."""

    folder: Path
    in_project: bool = False
    spider_names: Collection[str] = ()
    # Whether the project's settings turn the add-on on.
    has_addon: bool = True
    filters: UserFilters | None = None
    # Whether pages are fetched through a browser.
    render: bool = False
