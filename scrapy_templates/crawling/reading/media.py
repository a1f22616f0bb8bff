"""Gives Scrapy's FilesPipeline and ImagesPipeline the lists of absolute URLs that they insist on."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from scrapy import Request, signals
from scrapy.http import Response

from scrapy_templates.crawling.compat import pipelines_of
from scrapy_templates.extractor import Record
from scrapy_templates.markup.page import base_url_of

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)

# The module of each stock pipeline, and the attribute that names the field of its URLs.
_FIELD_ATTRIBUTES = {
    "scrapy.pipelines.files": "files_urls_field",
    "scrapy.pipelines.images": "images_urls_field",
}


class MediaFields:
    """The fields that those pipelines read. ``None``, a lone URL or a relative one would lose the item."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self.names: list[str] = []
        crawler.signals.connect(self._find_names, signals.spider_opened)

    def _find_names(self) -> None:
        """Note the fields in use. A subclass with its own ``get_media_requests`` may want another form."""
        for pipeline in pipelines_of(self._crawler):
            method = getattr(pipeline, "get_media_requests", None)
            if attribute := _FIELD_ATTRIBUTES.get(getattr(method, "__module__", "")):
                self.names.append(getattr(pipeline, attribute))

    def tidied(self, values: Record, response: Response) -> Record:
        """Return the values with each media field as a list of URLs that can be requested."""
        lists = {name: self._urls(name, values[name], response) for name in self.names if name in values}
        return values | lists if lists else values

    def _urls(self, name: str, value: Any, response: Response) -> list[str]:
        urls = []
        for link in value if isinstance(value, list | tuple) else [value]:
            if not link:
                continue
            try:
                url = urljoin(base_url_of(response), link.strip())
                Request(url)  # Raises for a URL that the pipeline could not request.
            except (AttributeError, ValueError):
                message = 'Leaving %.200r out of "%s" on %s: it is not a URL that can be downloaded'
                logger.warning(message, link, name, response.url, extra={"spider": self._crawler.spider})
            else:
                urls.append(url)
        return urls
