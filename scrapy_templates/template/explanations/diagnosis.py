"""Runs a template on a page, and puts its explanation together."""

from ...errors import counted
from ...markup import Page, PageLike
from ..compiled import CompiledTemplate
from ..json.places import DataMiss
from ..matches import Miss, Stall
from ..syntax.nodes import Data, Element, Node, walk
from ..syntax.parser import parse
from . import advice
from .circumstances import hidden_match, redirect
from .data import DataExplainer
from .explanation import Explainer, accent_hints
from .loosening import Loosener

_MOST_GROUPS = 5
_IN_STRINGS = "The page is JSON. Its lines are counted in the markup that its strings hold."
_NO_MARKUP = 'The page is JSON with no markup in its strings. Paste a piece of it, as in {"name": ${name}}.'


def explain(template: CompiledTemplate, page: Page, response: PageLike = None, is_brief: bool = False) -> str:
    """``response`` is the page as it was given, which may know of a redirect.

    A brief explanation leaves out the count of records if there is nothing else to say about them.
    """
    source, misses, data_misses = str(template), list[Miss](), list[DataMiss]()
    alternatives = parse(source, template.filters)
    nodes = list(walk([node for nodes in alternatives for node in nodes]))
    markup = template.markup_of(page)
    matches = list(template.find(markup, misses=misses, data_misses=data_misses, data_page=page))
    starts = [match.span[0] for match in matches]
    stalls = [stall for stall in template.stalls(markup) if not (stall.required and (starts or misses))]

    about_data: list[str] = []
    if any(isinstance(node, Data) for node in nodes):
        data = DataExplainer(source, alternatives, page)
        stalls = [stall for stall in stalls if not data.stands_in_for(stall)]
        about_data = list(data.lines(matches, data_misses))

    if any(isinstance(node, Element) for node in nodes):
        lines = _about_markup(template, nodes, markup, starts, misses, stalls)
    else:
        lines = list(Explainer(source, nodes, page).attempts(len(starts), ()))
    if data_misses and not misses:
        lines[0] = f"{counted(len(starts), 'record')}, and {counted(len(data_misses), 'near miss')}."
    if markup is not page and (len(lines) > 1 or not starts):
        lines.append(_IN_STRINGS if markup.text else _NO_MARKUP)
    lines += about_data
    if is_brief and starts and not misses and len(lines) == 1:
        lines = []
    lines += redirect(response, page)
    return "\n".join(lines)


def _about_markup(
    template: CompiledTemplate,
    nodes: list[Node],
    page: Page,
    starts: list[int],
    misses: list[Miss],
    stalls: list[Stall],
) -> list[str]:
    """``starts`` are those of the records. The first line counts them."""
    source = str(template)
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
    return lines
