"""Decides which earlier statements a new one overrules."""

from collections.abc import Iterator

from scrapy_templates.learning.interactive.evidence import Evidence, Statement
from scrapy_templates.learning.interactive.repetition import are_counterparts
from scrapy_templates.learning.interactive.trial import Trial


def statements_to_keep(evidence: Evidence, new: Statement, trial: Trial) -> Iterator[list[Statement]]:
    """The earlier statements that still stand, for each way to understand the new one, the likeliest first.

    A second example in one record is a change of mind. But if it is like the first, it may show that
    what passed for one record is several.
    """
    standing = list(evidence.statements)
    if evidence.is_edited:
        standing = [old for old in standing if trial.follows(old, is_exact=False)]
    overruled = [old for old in standing if _is_overruled(old, new, evidence, trial)]
    may_split = not evidence.is_edited and (evidence.is_list or not evidence.is_list_chosen)
    if may_split and (alike := [old for old in overruled if _are_like_examples(old, new, trial)]):
        yield [old for old in standing if old not in overruled or old in alike]
    yield [old for old in standing if old not in overruled]


def _is_overruled(old: Statement, new: Statement, evidence: Evidence, trial: Trial) -> bool:
    if old.page != new.page or (old.kind == new.kind and new.kind != "example"):
        return False
    if old.field and new.field and old.field != new.field:
        return False
    if old.place is None or new.place is None:
        return old.field == new.field
    earlier, later = trial.target(old.place), trial.target(new.place)
    reading = trial.reading(new.page)
    row = reading.row_at(earlier)
    share_a_row = row is not None and row is reading.row_at(later)
    if "no record" in (old.kind, new.kind):
        return share_a_row or (earlier.encloses(later) if old.field is None else later.encloses(earlier))
    if "wrong" in (old.kind, new.kind):
        return "example" in (old.kind, new.kind) and earlier.is_same(later)
    field = evidence.field(new.field)
    if old.kind == new.kind and field and field.many:
        return False
    if not evidence.is_list or share_a_row:
        return True
    # A field of the whole page has one value there, as that of a single record has.
    return reading.is_outside_the_rows(earlier) and not are_counterparts(earlier, later) and row is None


def _are_like_examples(old: Statement, new: Statement, trial: Trial) -> bool:
    if not (old.kind == new.kind == "example" and old.place and new.place):
        return False
    earlier, later = trial.target(old.place), trial.target(new.place)
    return earlier.is_apart_from(later) and are_counterparts(earlier, later)
