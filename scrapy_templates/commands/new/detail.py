"""``--detail FIELD``: the theme of the pages that a field links to."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from scrapy.http import TextResponse

from scrapy_templates.clues import Info, Link, Marker, Pattern
from scrapy_templates.commands.new.start_page import Learned, learn_quietly, record_like, with_sisters
from scrapy_templates.commands.support.fetching import Rounds
from scrapy_templates.commands.support.pages import fetch_one
from scrapy_templates.commands.support.visiting import visiting
from scrapy_templates.errors import LearnError, TemplatesError, did_you_mean
from scrapy_templates.exploring.sisters import (
    MOST_SISTERS,
    fetch_links,
    of_its_kind,
    request_for,
    to_learn_from,
)
from scrapy_templates.extractor import Record
from scrapy_templates.learning.rewriting import with_fields_renamed
from scrapy_templates.saving import FetchedPage
from scrapy_templates.template import Template


class Detail(NamedTuple):
    """The template of the linked pages, and those of them that were fetched, the shown record's first."""

    learned: Learned
    pages: list[FetchedPage]


def with_link(values: Record, field: str, page: TextResponse) -> Record:
    """Add the link field if it was not shown: the URL of the link whose text is one of the values."""
    if not values or field in values:
        return values
    for value in values.values():
        texts = value if isinstance(value, list) else [value]
        links = [Marker(text, exact=True).links(page) for text in texts if text]
        if links and all(links):
            urls = [each[0] for each in links]
            return {**values, field: urls if isinstance(value, list) else urls[0]}
    raise LearnError(f"--detail {field}: none of the values is the text of a link; show it as {field}=URL")


def with_link_named(inferred: Learned, field: str, page: TextResponse) -> Learned:
    """Give the user's name to the inferred field that links to the most pages, the first of equals."""
    template = inferred.template
    if inferred.shown or field in template.fields:
        return inferred
    records = template.extract(page)
    linked = set(Pattern(re.compile("")).links(page))
    counts = {each: len(linked.intersection(Info(each).links(page, records))) for each in template.fields}
    best = max(counts, key=counts.__getitem__)
    return (
        inferred._replace(template=with_fields_renamed(template, {best: field})) if counts[best] else inferred
    )


def learn_detail(start: FetchedPage, listed: Learned, field: str, values: Record) -> Rounds[Detail]:
    """Learn the linked pages from the values of the shown record's page, or infer them if there are none."""
    if field not in listed.template.fields:
        fields = listed.template.fields
        hint = did_you_mean(field, fields) or f"; its fields are: {', '.join(fields)}"
        raise LearnError(f'--detail: the first page\'s template has no field "{field}"{hint}')
    records = listed.template.extract(start.response)
    pages = yield from _linked_pages(start, _shown_first(records, listed), field)
    first, *sisters = to_learn_from(pages)
    if values:
        return Detail(with_sisters(learn_quietly(first, values), first, sisters), pages)
    if not sisters:
        raise LearnError(
            f'"{field}" leads to only one page of its kind, which is too few to infer from; '
            f"show its values, as in --detail {field} FIELD=VALUE"
        )
    inferred = learn_quietly(first, {}, sisters)
    # A detail's value replaces the list's, and inferred names that are equal need not mean the same.
    return Detail(inferred._replace(template=_apart_from(listed.template, inferred.template)), pages)


def _shown_first(records: list[Record], listed: Learned) -> list[Record]:
    shown = record_like(listed.rows[0], records) if listed.rows else None
    return [shown, *records] if shown else records


def _linked_pages(start: FetchedPage, records: Sequence[Record], field: str) -> Rounds[list[FetchedPage]]:
    """Fetch the first record's link, which must work, and a few others that lead to pages like it."""
    urls = Info(field).links(start.response, records)
    request = request_for(Link(urls[0]), start.request) if urls else None
    if request is None:
        raise LearnError(f'--detail: "{field}" holds no link that can be followed')
    try:
        first = FetchedPage(request, (yield from fetch_one(request)))
    except TemplatesError as error:
        raise TemplatesError(f'--detail takes "{field}" for a link, but {error}') from None
    others = yield from visiting(fetch_links(map(Link, urls[1 : MOST_SISTERS + 1]), start))
    return [first, *of_its_kind(first, others)]


def _apart_from(listed: Template, detail: Template) -> Template:
    """Rename the detail's fields that the list has too: ``price`` becomes ``detail_price``."""
    taken = {*listed.fields, *detail.fields}
    names = {}
    for field in detail.fields:
        if field in listed.fields:
            name = field
            while name in taken:
                name = f"detail_{name}"
            names[field] = name
            taken.add(name)
    return with_fields_renamed(detail, names) if names else detail
