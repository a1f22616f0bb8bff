"""Runs a template on a page, and puts its explanation together."""

from itertools import islice

from ..markup import Page
from .explanation import Explainer
from .loosening import hints
from .parser import parse
from .search import Miss
from .template import Template

_MOST_GROUPS = 5


def explain(template: Template, page: Page) -> str:
    source, filters, misses = str(template), template.filters, list[Miss]()
    alternatives = parse(source, filters)
    records = sum(1 for _ in template.matches(page, 0, len(page.text), misses))
    explainer = Explainer(source, alternatives, page)
    lines = list(explainer.summary(records, misses))
    stalls = [stall for stall in template.stalls(page) if not (stall.required and (records or misses))]
    for stall in islice(stalls, _MOST_GROUPS):
        lines += explainer.stopped("Matching" if stall.required else "A group found nothing. It", stall)
    if lines[0] == "No match." and len(lines) > 1:
        lines[:2] = [f"No match. {lines[1]}"]

    def count(looser: str) -> int:
        return sum(1 for _ in Template(looser, filters).matches(page, 0, len(page.text), []))

    lines += hints(source, alternatives, records, count)
    return "\n".join(lines)
