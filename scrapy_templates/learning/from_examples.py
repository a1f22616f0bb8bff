"""learn(): a template from values that the user shows."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from scrapy_templates.errors import LearnError
from scrapy_templates.learning.data import data_of, holds, records_template
from scrapy_templates.learning.data.fragments import as_markup, markup_tree
from scrapy_templates.learning.examples import Example, Progress, fields_of, read_examples
from scrapy_templates.learning.lists import ShownRecord, learn_list
from scrapy_templates.learning.page.spots import find_spots
from scrapy_templates.learning.page.tree import Tree, trees_of
from scrapy_templates.learning.scoring.samples import members
from scrapy_templates.learning.shortfalls import warn_of_left_out, warn_of_shortfalls
from scrapy_templates.learning.single_record import learn_page, page_source
from scrapy_templates.markup import PageLike, collapse
from scrapy_templates.template import Template
from scrapy_templates.template.syntax import to_source


def learn(
    examples: Iterable[tuple[PageLike, Any]],
    *,
    pages: Iterable[PageLike] = (),
    partial: bool = False,
    progress: Progress | None = None,
) -> Template:
    """Write a template that gives back the examples.

    Args:
        examples: Each is a page with its one record as a dict, or with its first few records as a list.
        pages: Further pages of the same kind, with no values. Rules that hold on them too are preferred.
        partial: Leave out a field that cannot be learned, with a warning in place of a ``LearnError``.
        progress: Called with how many fields are done, and how many there are.
    """
    shown = read_examples(examples)
    others = list(trees_of(pages))
    if inside_json := as_markup(shown):
        shown, others = inside_json, list(map(markup_tree, others))
    fields = fields_of(shown)
    # Why each field that is left out cannot be learned.
    causes = {field: cause for field in fields if (cause := _why_on_no_page(field, shown))}
    if causes and (not partial or len(causes) == len(fields)):
        raise LearnError(next(iter(causes.values())))
    fields = {field: is_list for field, is_list in fields.items() if field not in causes}
    shown = [example.without(causes) for example in shown]
    source = (
        _list_source(shown, others) if shown[0].is_list else _page_source(shown, fields, others, progress)
    )
    template = Template(source)
    for field in fields:
        if field not in template.fields:
            causes[field] = (
                f'found "{field}" on the page, but no template that gives it back; show other examples'
            )
    if causes and not partial:
        raise LearnError(next(iter(causes.values())))
    for field, cause in causes.items():
        warnings.warn(f'left out "{field}": {cause}', stacklevel=2)
    warn_of_shortfalls(template, [example.without(causes) for example in shown])
    return template


def _page_source(
    shown: Sequence[Example], fields: Mapping[str, bool], others: Sequence[Tree], progress: Progress | None
) -> str:
    if not (choices := learn_page(shown, fields, others, progress)):
        raise LearnError("no template gives back any of the values; are they from these pages?")
    return page_source(choices)


def _list_source(shown: Sequence[Example], others: Sequence[Tree]) -> str:
    """The list in the markup, unless one in the pages' data has more of the fields."""
    records = [ShownRecord(example.tree, record) for example in shown for record in example.records]
    learned = learn_list(records, pages=others)
    if not learned or learned.missing:
        in_markup = len(fields_of(shown)) - len(learned.missing) if learned else 0
        in_data = records_template([(example.tree, example.records) for example in shown])
        if in_data and len(in_data.fields) > in_markup:
            return to_source(in_data.nodes, readable=True) + "\n"
    if not learned:
        raise LearnError(
            "found the values, but not as rows of one list; show the list's first records, in page order"
        )
    warn_of_left_out(learned.left_out)
    return learned.source


def _why_on_no_page(field: str, shown: Sequence[Example]) -> str | None:
    """A message if none of the field's values is on its page."""
    values = [
        (each.tree, record[field]) for each in shown for record in each.records if members(record.get(field))
    ]
    for tree, value in values:
        if any(find_spots(tree, each) for each in members(value)) or holds(tree, value):
            return None
    tree, value = values[0][0], members(values[0][1])[0]
    texts = [*tree.run_texts, *(text for node in tree.nodes for text in node.attributes.values())]
    texts += data_of(tree).texts
    nearest = _nearest(str(value), {collapse(text) for text in texts})
    return f'the value of "{field}", {str(value)[:80]!r}, is on no page; the nearest text is {nearest[:80]!r}'


def _nearest(value: str, texts: set[str]) -> str:
    matcher = SequenceMatcher(b=value[:200].casefold(), autojunk=False)

    def likeness(text: str, method: str) -> float:
        matcher.set_seq1(text[:300].casefold())
        return float(getattr(matcher, method)())

    likely = sorted(sorted(texts), key=lambda text: -likeness(text, "quick_ratio"))[:50]
    return max(likely, key=lambda text: likeness(text, "ratio"), default="")
