"""Learns a template from the values that survived, of which some may be there by chance.

A price that has changed may still be on the page, as the old price or as another record's. So the first
template only shows which values can be trusted, and the last one is learned from those.
"""

import warnings
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from scrapy_templates.errors import LearnError, TemplateSyntaxError
from scrapy_templates.extractor import Record
from scrapy_templates.learning.from_examples import learn
from scrapy_templates.learning.repairing.survivors import (
    NewPage,
    Survivor,
    comparable,
    surviving_record,
    surviving_rows,
)
from scrapy_templates.learning.rewriting import nodes_of, template_of
from scrapy_templates.learning.scoring.samples import agreement, members
from scrapy_templates.markup import PageLike
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.nodes import is_anywhere

# For each field, the indexes of the survivors whose value of it counts.
Witnesses = dict[str, set[int]]
Examples = list[tuple[PageLike, Record | list[Record]]]
# Of each list, the learner is shown the first rows, and for each field some rows that have it.
_FIRST_ROWS, _ROWS_PER_FIELD = 4, 3
# How often to try a single value of each field that all its values together did not place.
_SINGLE_TRIALS = 2
# Among so many rows, one value that agrees is likely to do so by chance.
_MANY_ROWS = 4
_MOST_CANDIDATES = 200


class _Attempt(NamedTuple):
    """A template, and for each field that it places, the survivors that it agrees with."""

    template: Template | None
    placed: Witnesses


def relearn(
    old: Sequence[list[Record]], pages: Sequence[NewPage], sisters: Sequence[PageLike], old_template: Template
) -> Template | None:
    """Return a template with those fields of each page's ``old`` records that can be placed, if any can."""
    filled = [(page, records) for page, records in zip(pages, old, strict=True) if records]
    fields = list(filled[0][1][0])

    def for_whole_pages(own_fields: list[str]) -> Template | None:
        survivors = []
        for page, records in filled:
            survivors += surviving_record(page, {field: records[0][field] for field in own_fields})
        return _Relearner(survivors, pages, sisters, is_list=False).template(own_fields, old_template)

    if all(len(records) == 1 for _, records in filled):
        return for_whole_pages(fields)
    survivors = [survivor for page, records in filled for survivor in surviving_rows(page, records)]
    rows = _Relearner(survivors, pages, sisters, is_list=True).template(fields, old_template)
    if rows is None:
        return None
    # A value that all of a page's records share may stand anywhere on it, as its title does.
    shared = [field for field in fields if field not in rows.fields and _is_shared(field, old)]
    outside = for_whole_pages(shared) if shared else None
    return _joined(outside, rows) if outside else rows


def _is_shared(field: str, pages: Sequence[list[Record]]) -> bool:
    return all(len({comparable(record[field]) for record in records}) < 2 for records in pages)


def _joined(outside: Template, rows: Template) -> Template:
    """Put a page's ``<anywhere>`` pieces before a list's rows, where the syntax allows it."""
    pieces, *others = nodes_of(outside)
    if others or not all(map(is_anywhere, pieces)):
        return rows
    try:
        return template_of([(*pieces, *nodes) for nodes in nodes_of(rows)], {})
    except TemplateSyntaxError:
        return rows


class _Relearner:
    """``pages`` are the new pages that the survivors are on, and ``sisters`` further ones."""

    def __init__(
        self, survivors: list[Survivor], pages: Sequence[NewPage], sisters: Sequence[PageLike], is_list: bool
    ) -> None:
        self._survivors, self._pages, self._sisters, self._is_list = survivors, pages, sisters, is_list
        self._attempts: list[tuple[Examples, _Attempt]] = []

    def template(self, fields: Sequence[str], old_template: Template) -> Template | None:
        """Return a template with those of the fields that can be placed, if any can."""
        present = {field: self._witnesses(field) for field in fields if self._filled(field)}
        trusted = dict(self._attempt(present).placed)
        for trial in range(_SINGLE_TRIALS):
            doubted = [field for field in present if field not in trusted]
            # The last value and the first: the first has had its turn in each attempt.
            singles = {field: {self._filled(field)[trial - 1]} for field in doubted}
            trusted = self._attempt(trusted | singles).placed | trusted if singles else trusted
        trusted |= self._take_current_values(
            [field for field in fields if field not in trusted], old_template
        )
        while (attempt := self._attempt(trusted)).placed.keys() != trusted.keys():
            trusted = {field: trusted[field] for field in attempt.placed}
        return (self._with_missed_rows(attempt) if self._is_list else attempt).template

    def _with_missed_rows(self, attempt: _Attempt) -> _Attempt:
        """Show the rows that are still on the page and give no record, as one of another kind may not."""
        missed: set[int] = set()
        for index, survivor in enumerate(self._survivors):
            agreeing = attempt.placed.get(survivor.key or "")
            if agreeing and index not in agreeing and len(missed) < _ROWS_PER_FIELD:
                missed.add(index)
        if not missed:
            return attempt
        again = self._attempt({field: each | missed for field, each in attempt.placed.items()}, missed)
        is_better = all(again.placed.get(field, set()) >= each for field, each in attempt.placed.items())
        return again if is_better and again.placed != attempt.placed else attempt

    def _witnesses(self, field: str) -> set[int]:
        return {index for index, survivor in enumerate(self._survivors) if field in survivor.values}

    def _filled(self, field: str) -> list[int]:
        """Return the indexes of the survivors that still have a value of the field."""
        return [index for index, each in enumerate(self._survivors) if members(each.values.get(field))]

    def _take_current_values(self, fields: Sequence[str], old_template: Template) -> Witnesses:
        """Show a field whose values have all changed by those that the old template still reads.

        It does not count if it now reads another field's value, as it would after two columns change places.
        """
        taken = {}
        partners = self._partners(old_template) if fields else []
        for field in fields:
            current = {index: each[field] for index, each in enumerate(partners) if members(each.get(field))}
            if current and not any(self._is_of_another(field, *each) for each in current.items()):
                for index, survivor in enumerate(self._survivors):
                    survivor.values.pop(field, None)
                    if index in current:
                        survivor.values[field] = current[index]
                taken[field] = set(current)
                self._attempts.clear()
        return taken

    def _is_of_another(self, field: str, index: int, value: object) -> bool:
        old = self._survivors[index].old
        return any(comparable(old[other]) == comparable(value) for other in old if other != field)

    def _attempt(self, shown: Witnesses, insisted: Collection[int] = ()) -> _Attempt:
        """Learn from some of the values, and judge the template by all of them."""
        examples = self._examples(shown, insisted)
        for earlier, attempt in self._attempts:
            if earlier == examples:
                return attempt
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                template = learn(examples, pages=self._sisters, partial=True)
        except LearnError:
            return _Attempt(None, {})
        partners = self._partners(template)
        placed = {}
        for field in template.fields:
            agreeing = {
                index
                for index in self._witnesses(field)
                if agreement(partners[index].get(field), self._survivors[index].values[field]) == 1
            }
            if self._is_enough(field, agreeing):
                placed[field] = agreeing
        self._attempts.append((examples, _Attempt(template, placed)))
        return _Attempt(template, placed)

    def _is_enough(self, field: str, agreeing: set[int]) -> bool:
        """Whether the template gives half of the values that are still there, and more than chance would."""
        filled = self._filled(field)
        count = len(agreeing.intersection(filled))
        once_filled = sum(bool(members(survivor.old[field])) for survivor in self._survivors)
        least = 2 if self._is_list and once_filled >= _MANY_ROWS else 1
        return count >= least and 2 * count >= len(filled)

    def _examples(self, shown: Witnesses, insisted: Collection[int]) -> Examples:
        """Return the shown values as ``learn`` takes them. Of a list: a few rows, and those insisted on."""
        by_page: dict[int, dict[int, Record]] = defaultdict(dict)
        for index, (page, _, values, _, is_unsure) in enumerate(self._survivors):
            if is_unsure and index not in insisted:
                continue
            record = {field: values[field] for field in values if index in shown.get(field, ())}
            if any(map(members, record.values())):
                by_page[page][index] = record
        examples: Examples = []
        for page, records in by_page.items():
            chosen = _telling_rows(records).union(insisted)
            rows = [records[index] for index in records if index in chosen]
            examples.append((self._pages[page].content, rows if self._is_list else rows[0]))
        return examples

    def _partners(self, template: Template) -> list[Record]:
        """Return the template's record for each survivor, or an empty one."""
        by_page = [template.extract(page.tree.page) for page in self._pages]
        by_key: dict[int, dict[str, list[Record]]] = {}
        partners = []
        for page, old, values, key, _ in self._survivors:
            if key is None:
                partners.append(by_page[page][0] if by_page[page] else {})
                continue
            if page not in by_key:
                by_key[page] = defaultdict(list)
                for record in by_page[page]:
                    by_key[page][comparable(record.get(key))].append(record)
            # Without its key, as when that is a link that has become absolute, any record may be the one.
            candidates = by_key[page].get(comparable(old[key])) or by_page[page][:_MOST_CANDIDATES]
            partners.append(_most_like(values, candidates))
        return partners


def _most_like(values: Record, records: Sequence[Record]) -> Record:
    """Return the record that has the most of these values, or an empty one if none has any."""
    filled = {field: value for field, value in values.items() if members(value)}
    scores = [sum(agreement(record.get(field), filled[field]) for field in filled) for record in records]
    return records[scores.index(max(scores))] if any(scores) else {}


def _telling_rows(records: dict[int, Record]) -> set[int]:
    """Choose the first rows, and for each field a few rows that have it and one that has none."""
    chosen = set(list(records)[:_FIRST_ROWS])
    for field in {field for record in records.values() for field in record}:
        known = [index for index, record in records.items() if field in record]
        chosen.update([index for index in known if members(records[index][field])][:_ROWS_PER_FIELD])
        chosen.update([index for index in known if not members(records[index][field])][:1])
    return chosen
