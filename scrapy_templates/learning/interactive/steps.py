"""Works out the evidence, with its template, that follows from one more statement.

``before`` is always the trial of the present template.
"""

from collections.abc import Sequence
from dataclasses import replace

from scrapy_templates.errors import LearnError
from scrapy_templates.learning.interactive.evidence import Evidence, Statement
from scrapy_templates.learning.interactive.keeping_edits import added_to_edit
from scrapy_templates.learning.interactive.lessons import Lesson
from scrapy_templates.learning.interactive.overruling import statements_to_keep
from scrapy_templates.learning.interactive.repetition import looks_like_list
from scrapy_templates.learning.interactive.rewriting import with_filters
from scrapy_templates.learning.interactive.trial import Outcome, Trial


def with_statements(evidence: Evidence, new: Sequence[Statement], before: Trial) -> Outcome:
    """Raises LearnError if no template follows the new statements along with the earlier ones."""
    for kept in statements_to_keep(evidence, new[0], before):
        attempt = replace(evidence, statements=tuple(dict.fromkeys([*kept, *new])))
        _check_has_examples(attempt)
        if all(map(before.follows, new)):
            return Outcome(attempt, before)
        outcome = added_to_edit(attempt, new[0], before) if evidence.is_edited else relearned(attempt, before)
        if outcome:
            return outcome
    raise LearnError(f"found no rule that {before.describe(new[0])}{_advice(evidence, new[0], before)}")


def _check_has_examples(evidence: Evidence) -> None:
    for field in () if evidence.is_edited else evidence.fields:
        if not evidence.examples(field.name):
            raise LearnError(
                f'that would leave "{field.name}" with no example; '
                "pick another of its values first, or delete it"
            )


def _advice(evidence: Evidence, refused: Statement, before: Trial) -> str:
    """The end of the message for a statement that no rule follows."""
    if evidence.is_edited:
        return (
            " and fits into the edited template, which is left as it is; "
            "write that in by hand, or discard the edit"
        )
    if refused.field is None or evidence.about(refused.field):
        return " and agrees with the earlier clicks; nothing was changed"
    if other := _field_sharing_text(refused, before):
        return f' while "{other}" takes the same text; delete "{other}", or pick less for it, first'
    if evidence.is_list and not evidence.is_list_chosen:
        return " in the rows of this list; if the page is one record, switch to that first"
    return "; try the element around it, or the same value in another row or page"


def _field_sharing_text(statement: Statement, before: Trial) -> str | None:
    """A field whose value is inside the statement's text, or around it."""
    if statement.place is None or statement.place.attribute:
        return None
    target, reading = before.target(statement.place), before.reading(statement.page)
    return next((name for name in before.fields if any(map(target.holds, reading.captures(name)))), None)


def relearned(evidence: Evidence, before: Trial) -> Outcome | None:
    """With a template that is learned afresh, and follows every statement."""
    for is_list in _shapes(evidence, before):
        shaped = replace(evidence, is_list=is_list)
        learned = Lesson(shaped, before.trees).source()
        if learned is None:
            continue
        trial = before.of(with_filters(learned, shaped.fields, before.filters))
        if trial and all(map(trial.follows, shaped.statements)) and not trial.singled_out():
            return Outcome(replace(shaped, source=trial.source, learned=learned), trial)
    return None


def _shapes(evidence: Evidence, before: Trial) -> list[bool]:
    """Whether to try a list, one record, or both and in which order."""
    if evidence.is_list_chosen:
        return [evidence.is_list]
    # A new field may show that the guess was wrong. A correction must not turn a list into one record.
    if evidence.is_list and set(before.fields) == {field.name for field in evidence.fields}:
        return [True]
    shown = [evidence.examples(field.name) for field in evidence.fields if not field.many]
    guess = looks_like_list([list(map(before.target, places)) for places in shown if places])
    return [guess] if before.fields and guess == evidence.is_list else [guess, not guess]
