"""Proposes a name and filters for a new field."""

import re
from collections.abc import Iterator, Sequence

from scrapy_templates.filters import Refusals, compile_chain
from scrapy_templates.learning.alignment.naming import Names, names_around
from scrapy_templates.learning.candidates.labels import could_label
from scrapy_templates.learning.candidates.leads import elements_before
from scrapy_templates.learning.interactive.evidence import Evidence, Field
from scrapy_templates.learning.interactive.places import Target, text_at
from scrapy_templates.learning.interactive.repetition import counterparts
from scrapy_templates.learning.page.labelled_lines import recurring_label
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.markup import Page, Verbatim, collapse

_LINKS = ("href", "src", "action", "poster", "data-src", "data-href", "data-url")
_MOST_COMPARED = 20
_LONGEST_TYPED = 40
# A price or a date may have so many words around it, and still be what the text is about.
_MOST_WORDS = 2
_AMOUNT = re.compile(r"-?\d[\d.,\s]*")
# A number that starts with 0, or is this long, is a code.
_CODE = re.compile(r"0\d+|\d{10,}")


def proposal_for(target: Target, evidence: Evidence) -> Field:
    filters = _filters_for(target)
    name = Names(field.name for field in evidence.fields).first_free(_wishes(target, filters))
    return Field(name, filters, isinstance(target.data, list))


def _wishes(target: Target, filters: str) -> Iterator[str]:
    """Words that could name the field, the best first."""
    spot = target.spot
    if spot is None:
        keys = [step for step in target.place.path or () if isinstance(step, str)]
        yield from (" ".join(keys[-count:]) for count in (1, 2))
        return
    if spot.attribute in _LINKS or spot.attribute == "srcset":
        kind = "image" if spot.node.name in ("img", "source") else "url"
        yield from (kind, *(f"{name} {kind}" for name in names_around([spot.node])))
    elif spot.attribute and spot.node.name != "meta":
        yield spot.attribute.removeprefix("data-")
    yield spot.node.attributes.get("itemprop", "")
    if not spot.attribute and any(each.name == "h1" for each in [spot.node, *spot.node.ancestors()]):
        yield "title"
    yield _label_of(spot) or _heading_of(spot.node)
    if filters == "|price" and not spot.node.attributes:
        yield "price"
    yield from names_around([spot.node])
    yield from (name for name in ("price", "date") if filters.startswith(f"|{name}"))


def _label_of(spot: Spot) -> str:
    """The words just before a value, if a colon, their tag or their recurring marks them as its label."""
    node = spot.node
    if spot.attribute:
        return ""
    if spot.first > node.first:
        words = text_at(Spot(node, node.first, spot.first))
        return words if words.endswith(":") and could_label(words) else ""
    for line in [node, *node.ancestors()]:
        if (words := recurring_label(line)) and could_label(words) and line.children[1].holds(node):
            return words
    for label, _ in elements_before(node, most=1):
        # A link heads a record, as in a <dt> of search results, unless a colon says otherwise.
        is_title = label.name == "dt" and any(each.name == "a" for each in label.descendants())
        is_in_row = label.name in ("th", "dt", "label") and label.parent and label.parent.holds(node)
        is_marked = (is_in_row and not is_title) or label.text.endswith(":")
        if is_marked and could_label(label.text) and not _heading_of(node):
            return label.text
    return ""


def _heading_of(node: Node) -> str:
    """The heading of the column that an element is in, if its table starts with a row of ``th``."""
    cell = next((each for each in [node, *node.ancestors()] if each.name == "td"), None)
    place = cell and cell.parent and node.tree.page.grids.rows.get(cell.parent.inside)
    if not (cell and place and all(each.name == "th" for each in place.grid.rows[0].cells)):
        return ""
    columns = (each.column for each in place.grid.rows[place.row].cells if each.tag_start == cell.start)
    heading = place.grid.cell_at(0, next(columns, -1))
    return node.tree.node_at(heading.tag_start).text if heading else ""


def _filters_for(target: Target) -> str:
    """The first filter that reads this value and those like it in other rows. Data keeps its own types."""
    attribute = target.place.attribute
    if attribute == "srcset":
        return "|srcset|url"
    if attribute in _LINKS and target.place.text is None:
        return "|url"
    if target.spot is None and not isinstance(target.data, str):
        return ""
    if len(target.text) > _LONGEST_TYPED or not re.search(r"\d", target.text):
        return ""
    texts = _like_texts(target)
    return next((filters for filters in _likely_filters(target.text, texts) if _reads(filters, texts)), "")


def _like_texts(target: Target) -> list[str]:
    """Its text, and those of its counterparts that have a digit; the others may say "sold out"."""
    spot = target.spot
    nodes = counterparts(spot.node)[:_MOST_COMPARED] if spot and spot.is_whole else []
    attribute = target.place.attribute
    texts = [collapse(node.attributes.get(attribute, "")) if attribute else node.text for node in nodes]
    # Only those of the same form are compared: in a table of facts, the next line is something else.
    form = re.sub(r"[\d.,\s]", "", target.text)
    return [target.text, *(text for text in texts if re.search(r"\d", text) and _has_form(text, form))]


def _has_form(text: str, form: str) -> bool:
    return re.sub(r"[\d.,\s]", "", text) == form or not re.search(r"[^\W\d]", form + text)


def _likely_filters(text: str, texts: Sequence[str]) -> Iterator[str]:
    if len(re.findall(r"[^\W\d]+", text)) <= _MOST_WORDS and _reads("|currency", [text]):
        yield "|price"
    elif _AMOUNT.fullmatch(text) and not any(map(_CODE.fullmatch, texts)):
        yield from ("|int", "|float")
    if re.search(r"\d{4}", text) and not text.isdigit():
        yield from ("|datetime",) if re.search(r"\d:\d\d", text) else ("|date",)


def _reads(filters: str, texts: Sequence[str]) -> bool:
    chain, page = compile_chain("value", filters), Page("")
    return all(chain.apply(Verbatim(text), page, Refusals()) is not None for text in texts)
