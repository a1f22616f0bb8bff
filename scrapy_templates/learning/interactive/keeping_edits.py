"""Brings a click into a template that the user has edited. ``before`` is the trial of that template."""

from collections.abc import Iterator
from dataclasses import replace

from scrapy_templates.extractor import Capture
from scrapy_templates.learning.interactive.evidence import Evidence, Statement
from scrapy_templates.learning.interactive.lessons import Lesson
from scrapy_templates.learning.interactive.merging import three_way_merge, with_piece
from scrapy_templates.learning.interactive.readings import Reading
from scrapy_templates.learning.interactive.rewriting import with_filters
from scrapy_templates.learning.interactive.trial import Outcome, Trial
from scrapy_templates.learning.scoring.samples import Stretch


def added_to_edit(evidence: Evidence, new: Statement, before: Trial) -> Outcome | None:
    """The first merge that follows the new statement, and spoils nothing else."""
    # An edit may trim a value, as "£${price}" does. A click on what it reads already asks for another cut.
    is_exact = before.follows(new, is_exact=False)
    for merged in _merges(evidence, new, before):
        trial = before.of(merged.source)
        if (
            trial
            and set(trial.fields) == {field.name for field in evidence.fields}
            and trial.follows(new, is_exact)
            and all(trial.follows(each, is_exact=False) for each in evidence.statements)
            and trial.singled_out() <= before.singled_out()
            and _keeps_other_fields(before, trial, new)
            and not _lends_to_other_rows(before, trial, new)
        ):
            return Outcome(merged, trial)
    return None


def _merges(evidence: Evidence, new: Statement, before: Trial) -> Iterator[Evidence]:
    """First what relearning would change, if the edit left that part alone; then one more piece."""
    learned = evidence.learned and Lesson(evidence, before.trees).source()
    if learned and (source := _with_changes(evidence, evidence.learned, learned, before)):
        yield replace(evidence, source=source, learned=learned)
    for source in _with_pieces(evidence, new, before):
        yield replace(evidence, source=source)
    # What was written by hand was never learned. Its own values show what would have been.
    shown = replace(evidence, statements=(*_implied_examples(evidence, new, before), *evidence.statements))
    earlier = replace(shown, statements=tuple(each for each in shown.statements if each != new))
    if shown != evidence and (original := Lesson(earlier, before.trees).source()):
        learned = Lesson(shown, before.trees).source()
        if learned and (source := _with_changes(evidence, original, learned, before)):
            yield replace(evidence, source=source)


def _with_changes(evidence: Evidence, original: str, relearned: str, before: Trial) -> str | None:
    original = with_filters(original, evidence.fields, before.filters)
    relearned = with_filters(relearned, evidence.fields, before.filters)
    return three_way_merge(original, evidence.source, relearned, before.filters)


def _with_pieces(evidence: Evidence, new: Statement, before: Trial) -> Iterator[str]:
    field, lesson = evidence.field(new.field), Lesson(evidence, before.trees)
    if not (field and new.kind == "example" and new.place):
        return
    if before.reading(new.page).is_outside_the_rows(before.target(new.place)):
        piece = lesson.piece_for_page(field)
    else:
        piece = lesson.piece_for_rows(field, _rows_in_markup(before))
    if piece:
        yield from with_piece(evidence.source, with_filters(piece, [field], before.filters), before.filters)


def _implied_examples(evidence: Evidence, new: Statement, before: Trial) -> Iterator[Statement]:
    """For each field with no earlier example, its first value outside a row that is being corrected."""
    reading = before.reading(new.page)
    corrected = reading.row_at(before.target(new.place)) if new.place and new.kind != "example" else None
    for field in evidence.fields:
        if set(evidence.examples(field.name)) <= {new.place}:
            captures = (
                each for row in reading.rows if row is not corrected for each in row.captures(field.name)
            )
            if place := next(filter(None, map(reading.place_of, captures)), None):
                yield Statement("example", field.name, new.page, place)


def _rows_in_markup(trial: Trial) -> list[Stretch]:
    return [
        Stretch.of(reading.tree.node_at(row.span[0]))
        for reading in trial.readings()
        for row in reading.rows
        if row.hit.span and row.hit.path is None
    ]


def _keeps_other_fields(before: Trial, after: Trial, new: Statement) -> bool:
    """Whether they read all that they did; or, once a row is rejected, nothing that they did not."""
    for old, now in zip(before.readings(), after.readings(), strict=True):
        earlier, later = _captures_except(new.field, old), _captures_except(new.field, now)
        if not (later <= earlier if new.field is None else earlier <= later):
            return False
    return True


def _captures_except(field: str | None, reading: Reading) -> set[Capture]:
    return {capture for row in reading.rows for capture in row.hit.captures if capture.field != field}


def _lends_to_other_rows(before: Trial, after: Trial, new: Statement) -> bool:
    """A piece that is put outside the record hands the first row's value to every row."""
    if new.kind != "example" or new.place is None:
        return False
    target = before.target(new.place)
    takers = sum(any(map(target.holds, row.captures(new.field))) for row in after.reading(new.page).rows)
    return takers > 1 and not before.reading(new.page).is_outside_the_rows(target)
