"""learn(): a template from values that the user shows."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from scrapy_templates.errors import LearnError
from scrapy_templates.learning.candidates.scripts import script_rules
from scrapy_templates.learning.examples import Example, Progress, fields_of, read_examples
from scrapy_templates.learning.lists.rows import find_rows
from scrapy_templates.learning.lists.template import list_template, warn_of_left_out
from scrapy_templates.learning.page.spots import find_spots
from scrapy_templates.learning.scoring.choosing import choose
from scrapy_templates.learning.scoring.samples import UNKNOWN, Sample, Stretch, members
from scrapy_templates.learning.shortfalls import warn_of_shortfalls
from scrapy_templates.learning.single_record import page_template
from scrapy_templates.markup import PageLike, collapse
from scrapy_templates.template import Template


def learn(examples: Iterable[tuple[PageLike, Any]], *, progress: Progress | None = None) -> Template:
    """Each example is a page with its one record as a dict, or with its first few records as a list."""
    shown = read_examples(examples)
    fields = fields_of(shown)
    for field in fields:
        _check_is_on_a_page(field, shown)
    source = _list_source(shown, fields) if shown[0].is_list else _page_source(shown, fields, progress)
    template = Template(source)
    if missing := [field for field in fields if field not in template.fields]:
        raise LearnError(
            f'found "{missing[0]}" on the page, but no template that gives it back; show other examples'
        )
    warn_of_shortfalls(template, shown)
    return template


def _page_source(shown: Sequence[Example], fields: Mapping[str, bool], progress: Progress | None) -> str:
    choices = []
    for done, (field, is_list) in enumerate(fields.items()):
        if progress:
            progress(done, len(fields))
        samples = [
            _sample(Stretch.of(each.tree.root), each.records[0], field, is_list)
            for each in shown
            if field in each.records[0]
        ]
        if choice := choose(field, samples):
            choices.append(choice)
    if not choices:
        raise LearnError("no template gives back any of the values; are they from these pages?")
    return page_template(choices, [each.tree for each in shown])


def _list_source(shown: Sequence[Example], fields: Mapping[str, bool]) -> str:
    rows, records = [], []
    for example in shown:
        if example.records and (found := find_rows(example.tree, example.records)):
            rows += found
            records += example.records
    samples = {
        field: [_sample(row, record, field, is_list) for row, record in zip(rows, records, strict=True)]
        for field, is_list in fields.items()
    }
    if not rows or not (source := list_template(rows, samples)):
        raise LearnError(
            "found the values, but not as rows of one list; show the list's first records, in page order"
        )
    warn_of_left_out(rows, source)
    return source


def _sample(stretch: Stretch, record: Mapping[str, Any], field: str, is_list: bool) -> Sample:
    if field not in record:
        return Sample(stretch, UNKNOWN)
    beside = [each for name, value in record.items() if name != field for each in members(value)]
    return Sample(stretch, members(record[field]) if is_list else record[field], beside=beside)


def _check_is_on_a_page(field: str, shown: Sequence[Example]) -> None:
    values = [
        (each.tree, record[field]) for each in shown for record in each.records if members(record.get(field))
    ]
    for tree, value in values:
        if any(find_spots(tree, each) for each in members(value)) or any(script_rules(tree, field, value)):
            return
    tree, value = values[0][0], members(values[0][1])[0]
    texts = [*tree.run_texts, *(text for node in tree.nodes for text in node.attributes.values())]
    nearest = _nearest(str(value), {collapse(text) for text in texts})
    raise LearnError(
        f'the value of "{field}", {str(value)[:80]!r}, is on no page; the nearest text is {nearest[:80]!r}'
    )


def _nearest(value: str, texts: set[str]) -> str:
    matcher = SequenceMatcher(b=value[:200].casefold(), autojunk=False)

    def likeness(text: str, method: str) -> float:
        matcher.set_seq1(text[:300].casefold())
        return float(getattr(matcher, method)())

    likely = sorted(sorted(texts), key=lambda text: -likeness(text, "quick_ratio"))[:50]
    return max(likely, key=lambda text: likeness(text, "ratio"), default="")
