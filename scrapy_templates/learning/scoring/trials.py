"""Runs one field's rule with the real matcher. Results are kept with the page's tree."""

from typing import Any

from scrapy_templates.filters import Refusals
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import bare
from scrapy_templates.learning.scoring.samples import Stretch
from scrapy_templates.markup import Page, Span
from scrapy_templates.template import Template

_MOST_PAGES_KEPT = 6


def value_in(template: Template, stretch: Stretch) -> Any:
    """What a template of one field gives in a stretch."""
    key, memory = ("value", template, stretch.start, stretch.end), stretch.tree.memory
    if key not in memory:
        memory[key] = _first_value(template, stretch.tree.page, stretch.start, stretch.end)
    return memory[key]


def value_without(template: Template, stretch: Stretch, span: Span) -> Any:
    """What it gives once some of the markup is taken out."""
    key, memory = ("value without", template, stretch.start, stretch.end, span), stretch.tree.memory
    if key not in memory:
        page = _page_without(stretch, span)
        memory[key] = _first_value(template, page, 0, len(page.text))
    return memory[key]


def reads_within(template: Template, stretch: Stretch, span: Span) -> bool:
    """Whether the first value that it captures starts in this markup."""
    match = next(template.find(stretch.tree.page, stretch.start, stretch.end, shortcuts=False), None)
    return match is not None and any(span[0] <= each.span[0] <= span[1] for each in match.captures()[:1])


def reads_spot(template: Template, stretch: Stretch, spot: Spot) -> bool:
    """Whether one of its values is the one at this place."""
    node = spot.node
    if spot.attribute:
        letters = bare(" ".join(node.attributes[spot.attribute].split())[spot.first : spot.last])
    else:
        letters = node.tree.letters[spot.first : spot.last]
    match = next(template.find(stretch.tree.page, stretch.start, stretch.end, shortcuts=False), None)
    captures = match.captures() if match else []
    return any(node.start <= each.span[0] < node.end and bare(each.text) == letters for each in captures)


def _first_value(template: Template, page: Page, start: int, end: int) -> Any:
    match = next(template.find(page, start, end, shortcuts=False), None)
    return match.record(Refusals())[template.fields[0]] if match else None


def _page_without(stretch: Stretch, span: Span) -> Page:
    """The last few such pages are kept, since many rules read the same place."""
    pages: dict[tuple[int, int, Span], Page] = stretch.tree.memory.setdefault("pages without", {})
    key = (stretch.start, stretch.end, span)
    if key not in pages:
        if len(pages) >= _MOST_PAGES_KEPT:
            del pages[next(iter(pages))]
        whole = stretch.tree.page
        pages[key] = Page(whole.text[stretch.start : span[0]] + whole.text[span[1] : stretch.end], whole.url)
    return pages[key]
