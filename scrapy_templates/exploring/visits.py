"""The form of a job that looks at pages, and leaves the fetching to whoever runs it."""

from collections.abc import Generator, Sequence
from typing import TypeVar

from scrapy.http import TextResponse

from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.errors import TemplatesError

T = TypeVar("T")
# A generator that yields some requests at a time, and is sent the page or the error of each.
Visits = Generator[Sequence[PageRequest], list[TextResponse | TemplatesError], T]
