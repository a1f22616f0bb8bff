"""A list record on its way through its detail pages."""

from __future__ import annotations

from typing import TypedDict

from scrapy_templates.clues import Link
from scrapy_templates.crawling.reading.hits import Record
from scrapy_templates.crawling.steps import Step


class Detail(TypedDict):
    """A ``Step`` as plain data."""

    url: str
    theme: str
    later: bool
    by_match: bool
    clue: str
    times: int


class Merge(TypedDict):
    """Plain data, since it travels in meta and waits in the clue store. It is replaced, never changed."""

    theme: str
    shape: int | None  # Which of a frame's kinds of hit it is.
    source: str
    values: Record
    ahead: list[Detail]
    planned: list[list[str]]  # Each theme and URL that has been ahead, so that a circle of pages ends.


def with_steps(merge: Merge, steps: list[Step]) -> Merge:
    """A detail page's own details come before the list record's other ones."""
    planned, details = list(merge["planned"]), []
    for link, theme, later, by_match, clue, times in steps:
        if [theme, link.url] not in planned:
            planned.append([theme, link.url])
            details.append(
                Detail(url=link.url, theme=theme, later=later, by_match=by_match, clue=clue, times=times)
            )
    return {**merge, "ahead": details + merge["ahead"], "planned": planned}


def next_step(merge: Merge) -> tuple[Step, Merge]:
    first, *rest = merge["ahead"]
    options = first["later"], first["by_match"], first["clue"], first["times"]
    return Step(Link(first["url"]), first["theme"], *options), {**merge, "ahead": rest}


def with_values(merge: Merge, values: Record) -> Merge:
    """The new values win, unless they are ``None`` or ``[]``."""
    merged = dict(merge["values"])
    for name, value in values.items():
        if value not in (None, []) or merged.get(name) is None:
            merged[name] = value
    return {**merge, "values": merged}
