"""Looks at pages outside a crawl: the settings for that, and the wording of what goes wrong."""

from __future__ import annotations

import re
from typing import Any, cast

from scrapy import Spider
from scrapy.http import Response, TextResponse
from scrapy.settings import SETTINGS_PRIORITIES
from twisted.internet.defer import Deferred
from w3lib.encoding import html_to_unicode

from scrapy_templates.crawling.login.mask import Mask
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.crawling.login.secrets import secret_values
from scrapy_templates.crawling.meta import LOGIN
from scrapy_templates.errors import TemplatesError

# A look at a page must leave the project's feeds, databases and paused jobs alone.
_NO_CRAWL: dict[str, Any] = {"FEEDS": {}, "ITEM_PIPELINES": {}, "JOBDIR": None, "HTTPERROR_ALLOW_ALL": True}
# Nor may the limits of its crawls end the look, which gives no items.
_NO_CRAWL |= dict.fromkeys(
    ["CLOSESPIDER_PAGECOUNT", "CLOSESPIDER_PAGECOUNT_NO_ITEM", "CLOSESPIDER_TIMEOUT_NO_ITEM"], 0
)
# How a request ended.
Download = Response | BaseException
ENDED_FIRST = "the crawl ended first; -L INFO shows why"
# A browser's "single file" is a mail message, whose encoding cuts and changes the page's text.
_WEB_ARCHIVE = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?Content-Type: *multipart/related", re.IGNORECASE)
_CHECKED_LENGTH = 1024


def run_look(process: Any, spider: type[Spider], **arguments: Any) -> None:
    """Run a spider that only looks at pages, to its end. Twisted's reactor cannot restart after that."""
    process.settings.setdict(_NO_CRAWL, "cmdline")
    if not process.settings["LOG_FILE"]:  # We word the failures; -L still brings the log back.
        process.settings.set("LOG_LEVEL", "CRITICAL", SETTINGS_PRIORITIES["cmdline"] - 1)
    crashes = collect_crashes(process.crawl(spider, **arguments))
    if not crashes:
        process.start()
    if crashes:
        raise TemplatesError(f"Scrapy cannot start with these settings: {_one_line(crashes[0])}")


def login_meta(login: PageRequest) -> dict[str, Any]:
    """Return the meta of a request that is made in this one's name. It is empty if this holds no login."""
    if login.is_plain and not secret_values(login):
        return {}
    # Neither the cache nor the cookies of another login may answer for this one.
    identity = (*login.site_headers.items(), login.user, *sorted(secret_values(login)))
    return {LOGIN: login, "dont_cache": True, "cookiejar": hash(identity)}


def collect_crashes(crawl: Any) -> list[BaseException]:
    """Return an empty list, to which the crawl's exception is added if it crashes."""
    crashes: list[BaseException] = []

    def note(task: Any) -> None:
        if not task.cancelled() and (error := task.exception()):
            crashes.append(error)

    if isinstance(crawl, Deferred):  # Which it is depends on Scrapy's version and reactor.
        crawl.addErrback(lambda failure: crashes.append(cast(BaseException, failure.value)))
    else:
        crawl.add_done_callback(note)
    return crashes


def response_of(request: PageRequest, download: Download | None) -> Response:
    """Return a download's response if its status is 2xx, and raise ``TemplatesError`` otherwise."""
    if not isinstance(download, Response):
        cause = _one_line(download) if download else ENDED_FIRST
        raise cannot_fetch(request, cause)
    if not 200 <= download.status < 300:
        cause = f"the server answered with status {download.status}"
        if download.status in (401, 403):
            is_logged_in = request.headers or secret_values(request)
            cause += "; the login may have expired" if is_logged_in else "; for a login, give --curl FILE"
        raise cannot_fetch(request, cause)
    return download


def cannot_fetch(request: PageRequest, cause: str) -> TemplatesError:
    """Return the error for a failed request, without its secrets."""
    return TemplatesError(Mask(secret_values(request)).message(f"cannot fetch {request.url}: {cause}"))


def _one_line(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def check_is_text(name: str, content: bytes | Response) -> None:
    """Raise ``TemplatesError`` if the content is binary, an MHTML archive or empty."""
    body = content if isinstance(content, bytes) else content.body
    start = (
        content.text
        if isinstance(content, TextResponse)
        else html_to_unicode(None, body[:_CHECKED_LENGTH])[1]
    )
    if "\0" in start[:_CHECKED_LENGTH] or start.startswith("%PDF-"):
        raise TemplatesError(f'"{name}" is binary, not a page')
    if _WEB_ARCHIVE.match(start[:_CHECKED_LENGTH]):
        raise TemplatesError(f'"{name}" is an MHTML archive; save the page as "HTML only"')
    if not body.strip():
        raise TemplatesError(f'"{name}" is empty')
