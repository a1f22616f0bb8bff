"""Judges how sure the learner can be of a field, from what its template reads on all the pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from scrapy_templates.extractor import DataNearMiss
from scrapy_templates.learning.interactive.evidence import Evidence, Field, Place
from scrapy_templates.learning.interactive.places import element_around, quoted
from scrapy_templates.learning.interactive.readings import Reading, Row
from scrapy_templates.learning.interactive.trial import Trial

# How likely each sign is to mean a mistake. These rank the questions; they are not measured chances.
_NO_RECORD = 0.9
_UNREADABLE = 0.7
_NEAR_MISS = 0.6
_EMPTY = 0.5
_ODD = 0.4
_CONSTANT = 0.3
# The doubt of a rule that has met one record. It falls with each further one that shows no such sign.
_UNTRIED = 0.5
# A value is odd if it lacks a trait that this share of the field's values have, or is so many times as long.
_USUAL = 0.8
_MUCH_LONGER = 5

# "page" is a page that gives no record, and "miss" a near miss. The others are about one field's value.
Kind = Literal["page", "unreadable", "miss", "empty", "odd"]


@dataclass(frozen=True)
class Question:
    """A page or a row at which an answer from the user would teach something.

    ``field`` is None if it is about a whole record, and ``place`` if it is about the whole page.
    """

    kind: Kind
    reason: str
    weight: float
    page: int
    field: str | None = None
    place: Place | None = None


@dataclass(frozen=True)
class Confidence:
    """``score`` runs from 0 to 1. The field has a value in ``filled`` of the ``records`` of all the pages."""

    score: float
    filled: int
    records: int
    questions: tuple[Question, ...]


def confidence_in(field: Field, evidence: Evidence, trial: Trial) -> Confidence:
    rows = [(reading, row) for reading in trial.readings() for row in reading.rows]
    filled = sum(row.hit.record.get(field.name) not in (None, []) for _, row in rows)
    questions = sorted(_about_field(field, evidence, trial), key=lambda question: -question.weight)
    doubts = [question.weight for question in [*questions, *about_records(evidence, trial)]]
    # One bad sign counts for half of its weight, and the rest goes by how many records have one.
    doubt = max(doubts, default=0) / 2 + min(0.5, sum(doubts) / max(1, len(rows)) / 2)
    untried = _UNTRIED / max(1, filled - len(questions)) if filled else 1
    return Confidence(round((1 - doubt) * (1 - untried), 2), filled, len(rows), tuple(questions))


def about_records(evidence: Evidence, trial: Trial) -> Iterator[Question]:
    """Pages with no record, and records that began and did not complete."""
    for reading in trial.readings() if evidence.source else ():
        answered = {
            each.field for each in evidence.statements if each.page == reading.page and not each.place
        }
        if not reading.rows and any(field.name not in answered for field in evidence.fields):
            yield Question("page", "this page gives no record", _NO_RECORD, reading.page)
        rejected = {each.place for each in evidence.about(None)}
        for miss in reading.result.misses:
            if isinstance(miss, DataNearMiss):
                if miss.is_broken:  # No click can mend it.
                    continue
                place = Place(reading.page, miss.start, path=miss.path)
            else:
                place = Place(reading.page, element_around(reading.tree, miss.start, miss.start).start)
            if place not in rejected:
                reason = "this starts like a record, but gives none"
                yield Question("miss", reason, _NEAR_MISS, reading.page, place=place)


def _about_field(field: Field, evidence: Evidence, trial: Trial) -> Iterator[Question]:
    name = field.name
    texts = [capture.text for reading in trial.readings() for capture in reading.captures(name)]
    norm = _Norm(texts, [trial.target(place).text for place in evidence.examples(name)])
    is_constant = not evidence.is_list and len(texts) > 1 and len(set(texts)) == 1
    for reading in trial.readings():
        for row in _unanswered_rows(name, evidence, trial, reading):
            captures = row.captures(name)
            odd = next((each for each in captures if norm.is_odd(each.text)), None)
            refusal = next((each for each in row.hit.refusals if each.field == name), None)
            kind: Kind = "odd"
            if refusal:
                kind, weight = "unreadable", _UNREADABLE
                reason = f"cannot read {quoted(str(refusal.value))}: {refusal.cause}"
            elif row.hit.record.get(name) in (None, []):
                kind, weight = "empty", _EMPTY
                reason = f"this {'row' if evidence.is_list else 'page'} gives no value"
            elif odd:
                reason, weight = f"{quoted(odd.text)} is unlike the other values", _ODD
            elif is_constant:
                reason, weight = "every page gives the same value", _CONSTANT
            else:
                continue
            place = reading.place_of(odd or captures[0]) if captures else reading.place_of_row(row)
            yield Question(kind, reason, weight, reading.page, name, place)


def _unanswered_rows(name: str, evidence: Evidence, trial: Trial, reading: Reading) -> list[Row]:
    """The rows in which the user has not shown the field, nor said that it is absent.

    A value that its filter cannot read is a question whatever they have said.
    """
    answers = [each for each in evidence.about(name) if each.page == reading.page and each.kind != "wrong"]
    if any(each.place is None or not evidence.is_list for each in answers):
        answered = {id(row) for row in reading.rows}
    else:
        answered = {id(reading.row_at(trial.target(each.place))) for each in answers if each.place}
    return [
        row
        for row in reading.rows
        if id(row) not in answered or any(refusal.field == name for refusal in row.hit.refusals)
    ]


class _Norm:
    """What the examples of a field, and most of its other values, have in common."""

    def __init__(self, texts: Sequence[str], examples: Sequence[str]) -> None:
        counts = Counter(trait for text in texts for trait in _traits(text))
        # Two values are too few to outvote one, so each is held against the other.
        self._usual = {
            trait for trait, count in counts.items() if count >= min(_USUAL * len(texts), len(texts) - 1)
        }
        self._usual.intersection_update(*map(_traits, examples))
        lengths = sorted(map(len, texts))
        self._longest = _MUCH_LONGER * max(
            [*lengths[int(_USUAL * (len(texts) - 1)) :][:1], *map(len, examples), 1]
        )

    def is_odd(self, text: str) -> bool:
        return len(text) > self._longest or not self._usual <= _traits(text)


def _traits(text: str) -> set[str]:
    """Such as "£9.9" for the form of a price."""
    if not re.search(r"\d", text):
        return {"words"} if re.search(r"\w", text) else set()
    digits = sum(map(str.isdigit, text))
    if 4 * digits < len(text):
        return {"words"}
    return {"number", re.sub(r"[^\W\d]+", "a", re.sub(r"\d[\d.,]*", "9", text))}
