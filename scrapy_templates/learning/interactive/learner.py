"""Learner: a template that grows as the user points at values."""

from collections.abc import Iterable
from dataclasses import replace

from scrapy_templates.errors import LearnError, did_you_mean
from scrapy_templates.extractor import Capture, Record, Result
from scrapy_templates.filters import UserFilters
from scrapy_templates.learning.examples import read_trees
from scrapy_templates.learning.interactive import edits
from scrapy_templates.learning.interactive.confidence import (
    Confidence,
    Question,
    about_records,
    confidence_in,
)
from scrapy_templates.learning.interactive.evidence import Evidence, Field, Place, Statement
from scrapy_templates.learning.interactive.places import Target, tree_of
from scrapy_templates.learning.interactive.proposals import proposal_for
from scrapy_templates.learning.interactive.readings import Reading
from scrapy_templates.learning.interactive.steps import relearned, with_statements
from scrapy_templates.learning.interactive.trial import Trial
from scrapy_templates.learning.page.tree import Tree
from scrapy_templates.markup import PageLike
from scrapy_templates.template import Template

# "This page has none", said of a list, is passed on for so many of its rows.
_ROWS_OF_A_PAGE = 3


class Learner:
    """Learns a template from places that the user points at, one at a time.

    Whatever it cannot do raises ``LearnError`` and changes nothing. It is not safe to share between threads.

    Args:
        pages: The first pages, each a ``str``, ``bytes``, a Scrapy response or a parsel ``Selector``.
        filters: Your own filters, as a dict of names and functions.
    """

    def __init__(self, pages: Iterable[PageLike] = (), filters: UserFilters | None = None) -> None:
        if isinstance(pages, str | bytes) or not isinstance(pages, Iterable):
            raise LearnError("expected a list of pages; put [ ] around a single one")
        self._trees: list[Tree] = []
        self._filters = filters
        self._evidence = Evidence()
        self._trial = Trial("", self._trees, filters)
        self._past: list[Evidence] = []
        self._undone: list[Evidence] = []
        for page in pages:
            self.add_page(page)

    def add_page(self, page: PageLike) -> int:
        """Add a page, and return its number. The template stays as it is until it is next corrected."""
        try:
            self._trees += read_trees([page])
        except LearnError as error:
            raise LearnError(str(error).replace("page 1", "the page", 1)) from None
        return len(self._trees) - 1

    def propose(self, place: Place) -> Field:
        """An unused ``name`` for a new field at this place, with the ``filters`` that suit its value."""
        return proposal_for(self._trial.target(place), self._evidence)

    def pick(
        self, place: Place, field: str | None = None, *, filters: str | None = None, many: bool = False
    ) -> str:
        """Show a value of a field, and return the field's name. With no name, that is the proposed one.

        A new field with a name of yours has no ``filters`` unless they are given. With ``many``, the value
        is one member of a list. A second pick in the same record replaces the first.
        """
        target, evidence = self._trial.target(place), self._evidence
        target.check_has_value()
        chosen = evidence.field(field)
        if chosen is None:
            chosen = (
                self.propose(place) if field is None else Field(field, many=isinstance(target.data, list))
            )
            edits.check_new_name(chosen.name, evidence)
            chosen = replace(
                chosen,
                filters=chosen.filters if filters is None else self._written(filters),
                many=chosen.many or many,
            )
        elif filters is not None or (many and not chosen.many):
            raise LearnError(f'there is a field "{field}" already; change it with retype() or set_many()')
        self._say(evidence.with_field(chosen), Statement("example", chosen.name, place.page, place))
        return chosen.name

    def reject(self, place: Place, field: str | None = None) -> None:
        """Say that the field's value at this place is wrong; with no field, that its row is no record."""
        target, reading = self._trial.target(place), self._trial.reading(place.page)
        if field is None:
            row = reading.row_at(target) if self.is_list else None
            if not (row and (start := reading.place_of_row(row))):
                raise LearnError(f"{target} is in no row of a list")
            self._say(self._evidence, Statement("no record", None, place.page, start))
            return
        wrong = next(filter(target.holds, reading.captures(self._field(field).name)), None)
        if not (wrong and (exact := reading.place_of(wrong))):
            raise LearnError(f'"{field}" takes no value from {target}')
        self._say(self._evidence, Statement("wrong", field, place.page, exact))

    def has_none(self, field: str, where: Place | int) -> None:
        """Say that a field has no value in the row around a place, or on the page with this number."""
        page = where.page if isinstance(where, Place) else where
        reading, name = self._trial.reading(page), self._field(field).name
        if isinstance(where, Place) and self.is_list:
            target = self._trial.target(where)
            if not reading.row_at(target):
                raise LearnError(f"{target} is in no row of the list")
            self._say(self._evidence, Statement("none", name, page, where))
            return
        rows = [row for row in reading.rows if row.captures(name)][:_ROWS_OF_A_PAGE] if self.is_list else []
        of_rows = [Statement("none", name, page, reading.place_of_row(row)) for row in rows]
        self._say(self._evidence, Statement("none", name, page), *of_rows)

    def rename(self, field: str, name: str) -> None:
        """Give a field another name."""
        if self._field(field).name != name:
            edits.check_new_name(name, self._evidence)
            self._move_to(edits.renamed(self._evidence, field, name, self._filters))

    def retype(self, field: str, filters: str) -> None:
        """Give a field other filters, such as ``"price"`` or ``"split:,|int"``. ``""`` leaves it as text."""
        self._move_to(
            edits.retyped(self._evidence, self._field(field), self._written(filters), self._filters)
        )

    def set_many(self, field: str, many: bool) -> None:
        """Make a field a list of values, or one value."""
        changed = replace(self._field(field), many=many)
        if changed != self._field(field):
            evidence = self._evidence.with_field(changed)
            if not many:
                evidence = evidence.with_one_example_a_page(field)
            self._relearn(evidence, f'makes "{field}" {"a list" if many else "one value"}')

    def delete(self, field: str) -> None:
        """Remove a field, with all that was said about it."""
        rest = self._evidence.without_field(self._field(field).name)
        if not rest.fields:
            self._move_to(
                Evidence(is_list=rest.is_list and rest.is_list_chosen, is_list_chosen=rest.is_list_chosen)
            )
            return
        if not rest.is_edited and (outcome := relearned(rest, self._trial)):
            self._move_to(outcome.evidence, outcome.trial)
        else:
            self._move_to(edits.cut_out(self._evidence, field, self._filters))

    def set_list(self, is_list: bool | None) -> None:
        """Say whether a page is a list of records or one record. None leaves that to be guessed."""
        evidence = replace(self._evidence, is_list_chosen=is_list is not None)
        if is_list == evidence.is_list or (is_list is None and evidence.is_edited):
            self._move_to(evidence)
            return
        if is_list is False:
            # What was said of rows means nothing for one record.
            kept = [each for each in evidence.statements if each.kind == "example" or each.place is None]
            evidence = replace(evidence, statements=tuple(kept))
            for field in evidence.fields:
                evidence = evidence if field.many else evidence.with_one_example_a_page(field.name)
        wish = "finds a list around these fields" if is_list else "reads these fields as one record"
        self._relearn(replace(evidence, is_list=bool(is_list)), wish)

    def edit(self, source: str) -> None:
        """Take a template that the user has written or changed. A mistake raises ``TemplateSyntaxError``."""
        Template(source, self._filters)
        if source != self._evidence.source:
            trial = Trial(source, self._trees, self._filters)
            self._move_to(edits.edited(self._evidence, trial), trial)

    def discard_edit(self) -> None:
        """Go back to a template that is learned from the clicks alone. Fields with no example are lost."""
        evidence = replace(self._evidence, is_edited=False)
        for field in evidence.fields:
            if not evidence.examples(field.name):
                evidence = evidence.without_field(field.name)
        self._relearn(evidence, "follows all the clicks")

    @property
    def evidence(self) -> Evidence:
        """All that was said, with the template. Setting it brings back that state, given the same pages."""
        return self._evidence

    @evidence.setter
    def evidence(self, evidence: Evidence) -> None:
        for statement in evidence.statements:
            tree_of(self._trees, statement.page)
            if statement.place:
                self._trial.target(statement.place)
        self._move_to(evidence)

    @property
    def can_undo(self) -> bool:
        """Whether there is a step to take back."""
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        """Whether a step has been taken back since the last new one."""
        return bool(self._undone)

    def undo(self) -> None:
        """Take back the last step, if there is one. Pages stay."""
        if self._past:
            self._undone.append(self._evidence)
            self._become(self._past.pop())

    def redo(self) -> None:
        """Take again the step that was last taken back, if there is one."""
        if self._undone:
            self._past.append(self._evidence)
            self._become(self._undone.pop())

    @property
    def template(self) -> Template | None:
        """The template so far; None while there are no fields."""
        return self._trial.template

    @property
    def fields(self) -> tuple[Field, ...]:
        """Each field's ``name``, ``filters`` and ``many``, in the order in which they were made."""
        return self._evidence.fields

    @property
    def is_list(self) -> bool:
        """Whether a page is taken for a list of records."""
        return self._evidence.is_list

    def records(self, page: int = 0) -> list[Record]:
        """The records of a page."""
        return self.result(page).records

    def result(self, page: int = 0) -> Result:
        """A page's ``hits``, each with its ``record`` and ``captures``, which have each value's ``span``."""
        return self._trial.reading(page).result

    def place_of(self, capture: Capture, page: int = 0) -> Place | None:
        """The place that one of a page's captures was read from; None for text that is in no element."""
        return self._trial.reading(page).place_of(capture)

    def reading(self, page: int) -> Reading:
        """Internal: a page's tree, with the rows that the template reads on it."""
        return self._trial.reading(page)

    def target(self, place: Place) -> Target:
        """Internal: what is at a place."""
        return self._trial.target(place)

    def confidence(self, field: str) -> Confidence:
        """How sure it is of a field: a ``score`` from 0 to 1, and the ``questions`` that lower it."""
        return confidence_in(self._field(field), self._evidence, self._trial)

    def questions(self) -> list[Question]:
        """The pages and rows where an answer would teach it most, the best first."""
        found = list(about_records(self._evidence, self._trial))
        for field in self.fields:
            found += self.confidence(field.name).questions
        return sorted(found, key=lambda question: -question.weight)

    def _field(self, name: str) -> Field:
        if field := self._evidence.field(name):
            return field
        raise LearnError(
            f'there is no field "{name}"{did_you_mean(name, [each.name for each in self.fields])}'
        )

    def _written(self, filters: str) -> str:
        return edits.written_filters(filters, self._filters)

    def _say(self, evidence: Evidence, *statements: Statement) -> None:
        outcome = with_statements(evidence, statements, self._trial)
        self._move_to(outcome.evidence, outcome.trial)

    def _relearn(self, evidence: Evidence, wish: str) -> None:
        if evidence.is_edited:
            raise LearnError(
                "that would write the template anew; change it by hand, or discard the edit first"
            )
        if not (outcome := relearned(evidence, self._trial)):
            raise LearnError(f"found no template that {wish}; nothing was changed")
        self._move_to(outcome.evidence, outcome.trial)

    def _move_to(self, evidence: Evidence, trial: Trial | None = None) -> None:
        if evidence != (earlier := self._evidence):
            self._become(evidence, trial)
            self._past.append(earlier)
            self._undone.clear()

    def _become(self, evidence: Evidence, trial: Trial | None = None) -> None:
        trial = trial or self._trial
        if trial.source != evidence.source:
            trial = Trial(evidence.source, self._trees, self._filters)
        self._evidence, self._trial = evidence, trial
