"""Fetches the pages of fixtures anew, each by the request that it was saved with."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from scrapy_templates.commands.support.access import Access
from scrapy_templates.commands.support.fetching import Rounds
from scrapy_templates.commands.support.pages import LivePage, fetch_each, redacted
from scrapy_templates.crawling.config.themes import Themes
from scrapy_templates.crawling.login.request import PageRequest, is_same_site
from scrapy_templates.crawling.login.secrets import separate
from scrapy_templates.errors import TemplatesError
from scrapy_templates.saving import FetchedPage
from scrapy_templates.saving.fixtures import Fixture


class Case(NamedTuple):
    """A fixture, with the themes of the spider that it belongs to."""

    themes: Themes
    fixture: Fixture


class Refetched(NamedTuple):
    """By each fixture's path: today's page or what went wrong, and that page as it came."""

    pages: dict[Path, LivePage]
    originals: dict[Path, FetchedPage]


def fetch_live(cases: Sequence[Case], access: Access) -> Rounds[Refetched]:
    """Fetch the page of each fixture. One failure does not stop the rest."""
    pages: dict[Path, LivePage] = {}
    originals = {}
    fixtures, requests = [], []
    for case in cases:
        try:
            requests.append(_request(case, access))
            fixtures.append(case.fixture)
        except TemplatesError as error:
            pages[case.fixture.path] = error
    requests = access.let_in(requests) if requests else []
    fetched = yield from fetch_each(requests)
    for fixture, request, page in zip(fixtures, requests, fetched, strict=True):
        if not isinstance(page, TemplatesError):
            originals[fixture.path] = FetchedPage(request, page)
            # A fixture of a plain GET holds its page as it came, so today's is compared as it comes too.
            if fixture.request or not request.is_plain:
                page = redacted(page, request)
        pages[fixture.path] = page
    return Refetched(pages, originals)


def _request(case: Case, access: Access) -> PageRequest:
    """Fill in a fixture's secrets: from the call where it gives them, and else from the environment."""
    saved = case.fixture.request
    if saved is None:
        return PageRequest(case.fixture.url)
    given = PageRequest("", headers={} if access.copied else access.headers)
    if access.copied and is_same_site(access.copied.url, saved.url):
        given = access.requests([access.copied.url])[0]
    return saved.filled({**os.environ, **separate(given, case.themes.spider.name).values})
