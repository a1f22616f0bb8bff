"""Puts the user's statements into the terms of the learners of pages, lists and data, and asks those."""

import re
from collections.abc import Sequence
from dataclasses import replace

from scrapy_templates.learning.data import merged_pieces
from scrapy_templates.learning.interactive.data_lessons import rows_in_data, rules_in_data
from scrapy_templates.learning.interactive.evidence import Evidence, Field, Place
from scrapy_templates.learning.interactive.places import Target, target_of, text_at
from scrapy_templates.learning.interactive.repetition import members_like
from scrapy_templates.learning.interactive.trial import Trial
from scrapy_templates.learning.lists import Mark, Rejection, learn_list_from_marks
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Tree
from scrapy_templates.learning.scoring.ranking import Choice, choose
from scrapy_templates.learning.scoring.samples import UNKNOWN, Sample, Stretch
from scrapy_templates.learning.single_record import page_nodes
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Nodes, Text, walk
from scrapy_templates.template.syntax.printer import to_source

_MOST_OTHERS = 12


class Lesson:
    """One state of the evidence. The sources that it gives have none of the user's filters."""

    def __init__(self, evidence: Evidence, trees: Sequence[Tree]) -> None:
        self._evidence, self._trees = evidence, trees
        # A field that was written by hand has no example.
        self._fields = [field for field in evidence.fields if evidence.examples(field.name)]

    def source(self) -> str | None:
        """The template, or None if some field has no rule."""
        if not self._fields:
            return ""
        alternatives = self._list() if self._evidence.is_list else [self._whole_page(self._fields)]
        if not (alternatives and all(alternatives)):
            return None
        return to_source(*alternatives, readable=True) + "\n"

    def piece_for_page(self, field: Field) -> str | None:
        """An ``<anywhere>`` that finds one field in the whole page."""
        nodes = self._whole_page([field])
        return to_source(nodes) if nodes else None

    def piece_for_rows(self, field: Field, rows: Sequence[Stretch]) -> str | None:
        """An ``<anywhere>`` that finds one field in each of these rows."""
        choice = self._choice(field, rows)
        return to_source([build.group("anywhere", *choice.alternatives)]) if choice else None

    def _target(self, place: Place) -> Target:
        return target_of(self._trees, place)

    def _list(self) -> list[Nodes] | None:
        """The rows, each with those fields of the whole page that lie outside them."""
        first = self._evidence.examples(self._fields[0].name)[0]
        in_data = first.path is not None
        ways = (self._data_rows, self._markup_rows) if in_data else (self._markup_rows, self._data_rows)
        alternatives = ways[0]() or ways[1]()
        if not alternatives:
            return None
        trial = Trial(to_source(*alternatives), self._trees, None)
        outside = [field for field in self._fields if field.name not in trial.fields]
        if not outside:
            return alternatives
        # A value of one row must never be handed to all of them.
        for place in (place for field in outside for place in self._evidence.examples(field.name)):
            if not trial.reading(place.page).is_outside_the_rows(self._target(place)):
                return None
        shared = self._whole_page(outside)
        return [(*shared, *nodes) for nodes in alternatives] if shared else None

    def _markup_rows(self) -> list[Nodes] | None:
        marks, rejections = [], []
        for statement in self._evidence.statements:
            target = self._target(statement.place) if statement.place else None
            if not (target and target.spot):
                continue
            field = self._evidence.field(statement.field)
            if statement.kind == "example" and field:
                marks.append(Mark(field.name, target.spot, target.text, field.many))
            elif field is None or field in self._fields:
                rejections.append(Rejection(statement.field, target.spot.node, statement.kind == "none"))
        if not marks:
            return None
        shown = {mark.spot.node.tree for mark in marks}
        others = [tree for tree in self._trees if tree not in shown]
        learned = learn_list_from_marks(marks, rejections=rejections, pages=others)
        return list(learned.nodes) if learned else None

    def _data_rows(self) -> list[Nodes] | None:
        nodes = rows_in_data(self._evidence, self._trees)
        return [nodes] if nodes else None

    def _whole_page(self, fields: Sequence[Field]) -> Nodes:
        """An ``<anywhere>`` for each field; nothing if one of them has no rule."""
        pages = [Stretch.of(tree.root) for tree in self._trees]
        choices, data_rules, with_fallbacks = [], [], []
        for field in fields:
            choice, rules = self._choice(field, pages), rules_in_data(field, self._evidence, self._trees)
            if choice and not rules:
                choices.append(choice)
            elif len(rules) == 1 and not choice:
                data_rules += rules
            elif rules:
                alternatives = [*([rule.node] for rule in rules), *(choice.alternatives if choice else ())]
                with_fallbacks.append(build.group("anywhere", *alternatives))
            else:
                return ()
        pieces = map(build.anywhere, merged_pieces(data_rules, self._trees))
        return (*(page_nodes(choices) if choices else ()), *pieces, *with_fallbacks)

    def _choice(self, field: Field, stretches: Sequence[Stretch]) -> Choice | None:
        samples, others = [], []
        for stretch in stretches:
            if sample := self._sample(field, stretch):
                samples.append(sample)
            else:
                others.append(stretch)
        if not any(sample.values for sample in samples):
            return None
        others = others[:: 1 + len(others) // _MOST_OTHERS]
        # Other fields' values matter only as false labels. Without them, a choice outlasts their clicks.
        key = ("choice", field.name, field.many, *self._evidence.about(field.name), *stretches)
        memory = samples[0].stretch.tree.memory
        if key not in memory:
            memory[key] = choose(field.name, [replace(sample, beside=()) for sample in samples], others)
        choice: Choice | None = memory[key]
        if choice and _words_of(choice) & {
            word for each in samples for text in each.beside for word in _words(text)
        }:
            return choose(field.name, samples, others)
        return choice

    def _sample(self, field: Field, stretch: Stretch) -> Sample | None:
        """All that the user has said of a field in one page or row."""
        shown: list[Spot] = []
        rejected: list[Spot] = []
        beside = []
        for statement in self._evidence.statements:
            if self._trees[statement.page] is not stretch.tree:
                continue
            target = self._target(statement.place) if statement.place else None
            if target and not (target.spot and stretch.has(target.spot.node)):
                continue
            if statement.field == field.name and statement.kind == "none":
                return Sample(stretch, None)
            if target and target.spot and statement.field == field.name:
                (shown if statement.kind == "example" else rejected).append(target.spot)
            elif target and statement.kind == "example":
                beside.append(target.text)
        if not shown:
            return Sample(stretch, UNKNOWN, rejected=rejected) if rejected else None
        if not field.many:
            return Sample(
                stretch, text_at(shown[-1]), known_spots=[shown[-1:]], beside=beside, rejected=rejected
            )
        members = [spot for spot in members_like(shown) if stretch.has(spot.node) and spot not in rejected]
        values, spots = list(map(text_at, members)), [[spot] for spot in members]
        return Sample(stretch, values, known_spots=spots, beside=beside, rejected=rejected)


def _words_of(choice: Choice) -> set[str]:
    """The words that a rule requires of the page's text."""
    texts = [node for nodes in choice.alternatives for node in walk(nodes) if isinstance(node, Text)]
    return {word for text in texts for part in text.parts if isinstance(part, str) for word in _words(part)}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
