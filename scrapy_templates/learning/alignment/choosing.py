"""Gathers the fields of some regions, and keeps those that are worth having and can be read back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.alignment.anchors import Finder
from scrapy_templates.learning.alignment.claims import Claims
from scrapy_templates.learning.alignment.fields import UNNAMED, Field
from scrapy_templates.learning.alignment.labelled import labelled_fields
from scrapy_templates.learning.alignment.regions import Regions
from scrapy_templates.learning.alignment.repeats import list_fields
from scrapy_templates.learning.alignment.tables import fields_under_headings
from scrapy_templates.learning.alignment.unlabelled import unlabelled_fields
from scrapy_templates.learning.alignment.worth import Worth
from scrapy_templates.learning.page.likeness import likeness
from scrapy_templates.learning.page.tree import bare
from scrapy_templates.template.syntax.nodes import Nodes

Values = Mapping[int, tuple[str, ...]]


def choose_fields(
    regions: Regions,
    most: int,
    known: Sequence[Values] = (),
    progress: Callable[[int, int], None] | None = None,
) -> list[Field]:
    """The best fields in page order, with their rules settled. None repeats the ``known`` values."""
    worth = Worth(regions)
    ranked = sorted(_distinct_places(regions, worth), key=worth.of, reverse=True)
    chosen: list[Field] = []
    for done, field in enumerate(ranked):
        if progress:
            progress(done, len(ranked))
        if len(chosen) == most:
            break
        if field.is_list and sum(each.is_list for each in chosen) == tuning.MOST_PAGE_LISTS:
            continue
        is_known = any(_is_nearly(field.values, other) for other in known)
        is_copy = any(_adds_nothing(field.values, other.values) for other in chosen)
        if not (is_known or is_copy) and _settle_rules(field, regions):
            field.is_headline = worth.is_headline(field)
            chosen.append(field)
    return _in_page_order(chosen)


def _distinct_places(regions: Regions, worth: Worth) -> list[Field]:
    """The fields that may be wanted. Of those that claim one place, the first and least doubtful has it."""
    finders = [Finder(region, regions) for region in regions]
    claims, wanted = Claims(), []

    def consider(fields: Iterable[Field]) -> None:
        for field in fields:
            if claims.forbid(field):
                continue
            least = tuning.LEAST_WORTH if regions.are_pages else tuning.LEAST_WORTH_IN_A_ROW
            is_wanted = field.varies and worth.of(field) >= least
            # If no rule reads a list or a label, its places are left for the fields that follow.
            if is_wanted and (field.label or field.is_list) and not _settle_rules(field, regions):
                continue
            claims.add(field)
            if is_wanted:
                wanted.append(field)

    consider(sorted(list_fields(regions, finders), key=_doubt_of))
    consider([*fields_under_headings(regions), *labelled_fields(regions)])
    consider(sorted(unlabelled_fields(regions, finders, claims.members_of_long_lists), key=_doubt_of))
    return wanted


def _doubt_of(field: Field) -> float:
    return field.doubt


def _settle_rules(field: Field, regions: Regions) -> bool:
    """Leave a field the first rule that the real matcher reads best, and perhaps a second for where that
    finds nothing. False if they give back too few of its values.
    """
    if field.is_settled:
        return True
    trials = []
    for rule in field.rules[: tuning.MOST_LABEL_RULES_TRIED]:
        records = enumerate(regions.read(rule))
        given = {number: values for number, record in records if (values := bare_values(record.get(UNNAMED)))}
        trials.append(_Trial([rule], given))
        if given == field.values:
            break
    if not trials:
        return False

    def agreement(trial: _Trial) -> float:
        right = sum(trial.given.get(number) == values for number, values in field.values.items())
        return right / len(trial.given.keys() | field.values.keys())

    pairs = [
        _Trial(one.rules + other.rules, other.given | one.given) for one, other in permutations(trials, 2)
    ]
    best = max([*trials, *pairs], key=agreement)
    field.rules, field.is_settled = best.rules, agreement(best) >= tuning.LEAST_AGREEMENT
    return field.is_settled


class _Trial(NamedTuple):
    """Some alternatives, and what they give in each region."""

    rules: list[Nodes]
    given: dict[int, tuple[str, ...]]


def bare_values(value: Any) -> tuple[str, ...]:
    """A record's value in the form of ``Field.values``."""
    members = value if isinstance(value, list) else [value]
    return tuple(bare(member) for member in members if bare(member))


def _adds_nothing(values: Values, other: Values) -> bool:
    return all(other.get(number) == own for number, own in values.items())


def _is_nearly(values: Values, other: Values) -> bool:
    """Whether two fields mostly agree in every region, as a list does with its copy in the page's data."""
    return all(likeness(set(own), set(other.get(number, ()))) > tuning.SAME for number, own in values.items())


def _in_page_order(fields: list[Field]) -> list[Field]:
    """By their order in the first region that has them, as a share of its length."""

    def position(field: Field) -> tuple[int, int]:
        place = field.place
        return place.node.first if place.attribute else place.first, place.node.start

    ordered: list[Field] = []
    for field in sorted(fields, key=lambda each: (min(each.places), position(each))):
        number = min(field.places)
        later = [
            index
            for index, other in enumerate(ordered)
            if number in other.places and other.places[number][0].first > field.place.first
        ]
        ordered.insert(later[0] if later and number else len(ordered), field)
    return ordered
