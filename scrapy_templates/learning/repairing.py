"""repair(): the same fields and filters on a redesigned site, learned from the values that did not change."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from scrapy_templates.errors import LearnError
from scrapy_templates.learning.candidates.scripts import script_rules
from scrapy_templates.learning.examples import read_trees
from scrapy_templates.learning.lists.rows import find_rows
from scrapy_templates.learning.lists.template import list_template
from scrapy_templates.learning.page.spots import find_spots
from scrapy_templates.learning.page.tree import Tree, bare
from scrapy_templates.learning.scoring.choosing import Choice, choose
from scrapy_templates.learning.scoring.samples import UNKNOWN, Sample, Stretch, members
from scrapy_templates.learning.single_record import group, page_template
from scrapy_templates.markup import PageLike
from scrapy_templates.template import Template

logger = logging.getLogger("scrapy_templates")

Record = Mapping[str, Any]
_CAPTURE = re.compile(
    r"(?<!\\)\$(?:\{(?P<curly>(?:\\}|[^{}\n])*)\}|<(?P<angled>\s*[\w.-]+\*?\s*(?:\|[^<>\n]*)?)>)"
)
# These say where a value is, so the learner chooses them anew. The other filters say what it is, and stay.
_PLACING = re.compile(r"(?:\s*\|\s*(?:lines|split|without|json|pick|text)\b\s*(?::\|?(?:\\.|[^|])*)?)*")
_FIRST_ROWS = 4


class Mended(NamedTuple):
    template: Template
    # For each field, how many of its old values the new template gives, and how many there were.
    agreement: dict[str, tuple[int, int]]


def repair(
    template: Template | str, old_pages: Iterable[PageLike], new_pages: Iterable[PageLike]
) -> Template:
    """``old_pages`` are pages on which the template worked, and ``new_pages`` the same ones now."""
    mended = mend(template, old_pages, new_pages)
    for field, (agreeing, compared) in mended.agreement.items():
        logger.info('Repaired "%s": %d of %d values agree', field, agreeing, compared)
    return mended.template


def mend(template: Template | str, old_pages: Iterable[PageLike], new_pages: Iterable[PageLike]) -> Mended:
    template = template if isinstance(template, Template) else Template(template)
    olds, news = read_trees(old_pages), read_trees(new_pages)
    if len(olds) != len(news):
        raise LearnError(f"expected the same pages old and new, got {len(olds)} and {len(news)}")
    source, filters = _without_value_filters(str(template))
    written = [Stretch.of(tree.root).records(Template(source, template.filters), 0) for tree in olds]
    if not any(written):
        raise LearnError("the template gives no record on the old pages; give pages on which it worked")
    if nested := [
        field for each in written for record in each for field in record if _is_nested(record[field])
    ]:
        raise LearnError(
            f'cannot place "{nested[0]}": it holds records or lists, which have to be mended by hand'
        )
    for field in template.fields:
        if not any(members(record[field]) for each in written for record in each):
            raise LearnError(
                f'cannot place "{field}": it has no value on the old pages; give one that has it'
            )
    is_list = any(len(records) > 1 for records in written)
    write = _list_source if is_list else _page_source
    learned = write(template.fields, news, written)
    mended = Template(_with_filters(learned, filters), template.filters) if learned else None
    agreement = _agreement(template, mended, olds, news)
    if lost := [field for field, (agreeing, _) in agreement.items() if not agreeing]:
        names = ", ".join(f'"{field}"' for field in lost)
        raise LearnError(
            f"cannot place {names}: no value from the old pages is in a regular place on the new ones"
        )
    assert mended
    return Mended(mended, agreement)


def _without_value_filters(source: str) -> tuple[str, dict[str, str]]:
    filters: dict[str, str] = {}

    def strip(capture: re.Match[str]) -> str:
        name, bar, calls = (capture["curly"] or capture["angled"] or "").partition("|")
        placing = _PLACING.match(bar + calls)
        assert placing
        filters.setdefault(name.strip(" *"), (bar + calls)[placing.end() :].strip())
        return f"${{{name}{placing[0]}}}"

    return _CAPTURE.sub(strip, source), filters


def _with_filters(source: str, filters: Mapping[str, str]) -> str:
    def restore(capture: re.Match[str]) -> str:
        inside = capture["curly"]
        own = filters.get(inside.partition("|")[0].rstrip("*"), "")
        return f"${{{inside.removesuffix('|url') if own.startswith('|url') else inside}{own}}}"

    return _CAPTURE.sub(restore, source)


def _is_nested(value: object) -> bool:
    return any(isinstance(each, dict | list) for each in (value if isinstance(value, list) else [value]))


def _sample(stretch: Stretch, field: str, value: Any) -> Sample:
    """A value that is no longer there has changed, and says nothing about where its field is."""
    sample = Sample(stretch, value)
    in_script = (
        stretch.first.parent is None and sample.values and any(script_rules(stretch.tree, field, value))
    )
    return sample if not sample.values or any(sample.spots) or in_script else Sample(stretch, UNKNOWN)


def _page_choices(
    fields: Iterable[str], trees: Sequence[Tree], written: Sequence[Sequence[Record]]
) -> list[Choice]:
    pairs = [
        (Stretch.of(tree.root), records[0]) for tree, records in zip(trees, written, strict=True) if records
    ]
    found = (
        choose(field, [_sample(page, field, record[field]) for page, record in pairs]) for field in fields
    )
    return [choice for choice in found if choice and 2 * sum(choice.scores) > len(pairs)]


def _page_source(
    fields: Sequence[str], trees: Sequence[Tree], written: Sequence[Sequence[Record]]
) -> str | None:
    choices = _page_choices(fields, trees, written)
    return page_template(choices, trees) if choices else None


def _list_source(
    fields: Sequence[str], trees: Sequence[Tree], written: Sequence[Sequence[Record]]
) -> str | None:
    # A value that all of a page's records share may stand outside them, as a heading does.
    shared = [
        field for field in fields if all(len({bare(each[field]) for each in page}) < 2 for page in written)
    ]
    rows: list[Stretch] = []
    shown: list[Record] = []
    for tree, records in zip(trees, written, strict=True):
        chosen = _still_there(tree, records, [field for field in fields if field not in shared])
        varying = [
            {field: value for field, value in record.items() if field not in shared} for record in chosen
        ]
        if chosen and (found := find_rows(tree, varying)):
            rows, shown = rows + found, shown + chosen
    samples = {
        field: [_sample(row, field, record[field]) for row, record in zip(rows, shown, strict=True)]
        for field in fields
    }
    samples = {field: each for field, each in samples.items() if any(sample.values for sample in each)}
    outside = _page_choices([field for field in shared if field not in samples], trees, written)
    source = list_template(rows, samples, may_enclose=not outside) if samples else None
    return (
        source
        and "".join(f"{line}\n" for choice in outside for line in group("anywhere", choice.source)) + source
    )


def _still_there(tree: Tree, records: Sequence[Record], fields: Sequence[str]) -> list[Record]:
    """A few records that are still on the page, in its new order, with examples of every field among them."""
    records = records[:60]
    if not fields:
        return []
    key = max(
        fields, key=lambda field: sum(min(30, len(text)) for text in {bare(each[field]) for each in records})
    )
    places = {
        spots[0].node.start: record
        for record in records
        if members(record[key]) and (spots := find_spots(tree, members(record[key])[0]))
    }
    chosen = sorted(places)[:_FIRST_ROWS]
    for field in fields:
        values = ((place, members(places[place][field])) for place in sorted(places))
        chosen += [place for place, each in values if each and find_spots(tree, each[0])][:3]
    return [places[place] for place in sorted(set(chosen))]


def _agreement(
    old: Template, new: Template | None, olds: Sequence[Tree], news: Sequence[Tree]
) -> dict[str, tuple[int, int]]:
    def values(template: Template | None, trees: Sequence[Tree]) -> Counter[tuple[int, str, str]]:
        return Counter(
            (index, field, bare(value))
            for index, tree in enumerate(trees)
            for record in (Stretch.of(tree.root).records(template, 0) if template else ())
            for field, value in record.items()
            if members(value)
        )

    before = values(old, olds)
    compared, agreeing = (
        Counter(field for _, field, _ in each.elements()) for each in (before, before & values(new, news))
    )
    return {field: (agreeing[field], compared[field]) for field in old.fields}
