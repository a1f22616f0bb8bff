"""Downloads the pages of fixtures."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from scrapy.http import HtmlResponse, Response, TextResponse

from scrapy_templates.commands.fetching import Outcome, outcomes_of, response_of
from scrapy_templates.commands.pages import check_is_text, is_url
from scrapy_templates.errors import TemplatesError

LivePages = dict[str, TextResponse | TemplatesError]


def fetch_one(url: str, process: Any) -> TextResponse:
    if not is_url(url):
        raise TemplatesError(f'expected a URL that starts with http:// or https://, got "{url}"')
    if isinstance(page := fetch_each([url], process)[url], TemplatesError):
        raise page
    return page


def fetch_each(urls: Iterable[str], process: Any) -> LivePages:
    """A page that is gone gives its error, and costs no other page its check."""
    outcomes = outcomes_of(list(dict.fromkeys(urls)), process)
    return {url: _page_or_error(url, outcome) for url, outcome in outcomes.items()}


def _page_or_error(url: str, outcome: Outcome | None) -> TextResponse | TemplatesError:
    try:
        response: Response = response_of(url, outcome)
        check_is_text(url, response)
    except TemplatesError as error:
        return error
    return response if isinstance(response, TextResponse) else HtmlResponse(response.url, body=response.body)
