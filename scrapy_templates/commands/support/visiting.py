"""Runs a job of ``exploring`` as a part of a command's crawl."""

from typing import TypeVar

from scrapy_templates.commands.support.fetching import Rounds
from scrapy_templates.commands.support.pages import fetch_each
from scrapy_templates.exploring.visits import Visits

T = TypeVar("T")


def visiting(job: Visits[T]) -> Rounds[T]:
    """Fetch the pages that the job asks for, and return its result."""
    try:
        requests = next(job)
        while True:
            requests = job.send((yield from fetch_each(requests)))
    except StopIteration as end:
        result: T = end.value
        return result
