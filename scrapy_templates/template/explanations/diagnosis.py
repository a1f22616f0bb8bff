"""Runs a template on a page, and puts its explanation together."""

from ...markup import Page, PageLike
from ..compiled import CompiledTemplate
from ..matches import Miss
from ..syntax.nodes import walk
from ..syntax.parser import parse
from . import advice
from .circumstances import hidden_match, redirect
from .explanation import Explainer, accent_hints
from .loosening import Loosener

_MOST_GROUPS = 5


def explain(template: CompiledTemplate, page: Page, response: PageLike = None, is_brief: bool = False) -> str:
    """``response`` is the page as it was given, which may know of a redirect.

    A brief explanation leaves out the count of records if there is nothing else to say about them.
    """
    source, misses = str(template), list[Miss]()
    nodes = list(walk([node for nodes in parse(source, template.filters) for node in nodes]))
    starts = [match.span[0] for match in template.find(page, misses=misses)]
    stalls = [stall for stall in template.stalls(page) if not (stall.required and (starts or misses))]

    explainer = Explainer(source, nodes, page)
    lines = list(explainer.attempts(len(starts), misses))
    for stall in stalls[:_MOST_GROUPS]:
        lines += explainer.stopped("Matching" if stall.required else "A group found nothing. It", stall)
    if lines[0] == "No match." and len(lines) > 1:
        lines[:2] = [f"No match. {lines[1]}"]
    lines += accent_hints(source, page)
    if stalls or not starts:
        lines += hidden_match(template, page)

    focus = min([*starts[:1], *(miss.start for miss in misses[:1])], default=None)
    loosener = Loosener(template, nodes, page, focus)
    if starts and stalls:
        lines += advice.for_empty_fields(source, loosener)
    lines += advice.for_more_records(source, loosener, len(starts))
    if is_brief and starts and not misses and len(lines) == 1:
        lines = []
    lines += redirect(response, page)
    return "\n".join(lines)
