"""Fetches the pages that an open page links to."""

import os
from typing import TypeVar

from scrapy.http import TextResponse

from scrapy_templates.clues import Link
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.errors import TemplatesError
from scrapy_templates.exploring.sisters import request_for
from scrapy_templates.exploring.visits import Visits
from scrapy_templates.picker.session.pages import OpenPage
from scrapy_templates.picker.session.surroundings import Fetcher
from scrapy_templates.saving import FetchedPage

T = TypeVar("T")


def follow(fetcher: Fetcher, link: Link, source: OpenPage) -> FetchedPage:
    _check_login(source)
    request = request_for(link, source.fetched.request)
    if request is None:
        raise TemplatesError("that link cannot be sent safely: it would give away a secret, or is not UTF-8")
    return FetchedPage(request, fetcher.fetch(request, source.fetched.response.url))


def explore(fetcher: Fetcher, job: Visits[T], source: OpenPage) -> T:
    """Run a job that starts from a page, and return its result."""

    def page_or_error(request: PageRequest) -> TextResponse | TemplatesError:
        try:
            return fetcher.fetch(request, source.fetched.response.url)
        except TemplatesError as error:
            return error

    _check_login(source)
    try:
        requests = next(job)
        while True:
            requests = job.send([page_or_error(request) for request in requests])
    except StopIteration as end:
        result: T = end.value
        return result


def _check_login(source: OpenPage) -> None:
    """Raise if the page is a fixture whose login needs environment variables that are not set."""
    source.fetched.request.filled(os.environ)
