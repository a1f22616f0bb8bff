"""Reads the pages and examples that users give, and names what is wrong with them."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from scrapy_templates.data import is_json_page
from scrapy_templates.errors import LearnError
from scrapy_templates.learning.page.likeness import features, likeness
from scrapy_templates.learning.page.tree import Tree, trees_of
from scrapy_templates.learning.scoring.samples import agreement, members
from scrapy_templates.markup import PageLike
from scrapy_templates.template.syntax.lexer import FIELD_NAME

# Told how many steps are done, and how many there are.
Progress = Callable[[int, int], None]
_DIFFERENT_SITES = 0.12
_DEEPEST = 500


@dataclass
class Example:
    tree: Tree
    records: list[Mapping[str, Any]]
    is_list: bool

    def without(self, fields: Container[str]) -> "Example":
        records = [
            {name: value for name, value in each.items() if name not in fields} for each in self.records
        ]
        return Example(self.tree, list(records), self.is_list)


def read_trees(pages: Iterable[PageLike]) -> list[Tree]:
    trees = list(trees_of(pages))
    if not trees:
        raise LearnError("there are no pages to learn from")
    for number, tree in enumerate(trees, 1):
        if not (tree.nodes or is_json_page(tree.page)):
            raise LearnError(
                f"page {number} is empty, or has no tags; give a page's markup, not its name or URL"
            )
        if max((node.depth for node in tree.nodes), default=0) > _DEEPEST:
            raise LearnError(
                f"page {number} is nested more than {_DEEPEST} deep, which is too deep to learn from"
            )
    shapes = [features(tree) for tree in trees] if len(trees) > 1 else []
    for number, shape in enumerate(shapes, 1):
        others = [other for other in shapes[:20] if other is not shape]
        if len(shape) > 3 and max(likeness(shape, other) for other in others) < _DIFFERENT_SITES:
            raise LearnError(
                f"page {number} is built unlike the others, as if from a different site; "
                "classify() sorts pages"
            )
    return trees


def read_examples(examples: Iterable[tuple[PageLike, Any]]) -> list[Example]:
    pairs = list(examples)
    for number, pair in enumerate(pairs, 1):
        shown = pair[1] if isinstance(pair, tuple | list) and len(pair) == 2 else None
        if not (
            isinstance(shown, Mapping)
            or (isinstance(shown, list | tuple) and all(isinstance(each, Mapping) for each in shown))
        ):
            raise LearnError(
                f"example {number}: expected (page, a dict of values) or (page, a list of such dicts)"
            )
    found = [
        Example(
            tree,
            [_record(each) for each in ([shown] if isinstance(shown, Mapping) else shown)],
            not isinstance(shown, Mapping),
        )
        for tree, (_, shown) in zip(read_trees([page for page, _ in pairs]), pairs, strict=True)
    ]
    if len({example.is_list for example in found}) > 1:
        raise LearnError("the examples contradict each other: some show one record, and some a list of them")
    _check_twins(found)
    return found


def _record(shown: Mapping[Any, Any]) -> dict[str, Any]:
    for field, value in shown.items():
        if not (isinstance(field, str) and FIELD_NAME.fullmatch(field)):
            raise LearnError(f'{field!r} cannot name a field; use letters, digits and "_"')
        if not all(map(_is_value, value if isinstance(value, list | tuple) else [value])):
            raise LearnError(f'"{field}": expected text, a number, a date, None or a list of those')
    return {field: list(value) if isinstance(value, tuple) else value for field, value in shown.items()}


def _is_value(value: object) -> bool:
    # No filter gives a time of day.
    return isinstance(value, str | int | float | Decimal | date | None) and not isinstance(value, datetime)


def _check_twins(examples: Sequence[Example]) -> None:
    first_with: dict[str, int] = {}
    for index, example in enumerate(examples):
        twin = first_with.setdefault(example.tree.page.text, index)
        for one, other in zip(examples[twin].records, example.records, strict=False):
            for field in one.keys() & other.keys():
                if agreement(one[field], other[field]) < 1:
                    raise LearnError(
                        f"examples {twin + 1} and {index + 1} contradict each other: "
                        f'their pages are identical, and their values of "{field}" differ'
                    )


def fields_of(examples: Sequence[Example]) -> dict[str, bool]:
    """The fields in the order shown, each with whether it is a list."""
    records = [record for example in examples for record in example.records]
    fields = {
        field: any(isinstance(each.get(field), list) for each in records)
        for record in records
        for field in record
    }
    if not fields:
        raise LearnError("the examples show no values")
    for field in fields:
        if not any(members(record.get(field)) for record in records):
            raise LearnError(f'"{field}" has no value in any example; show a page that has one')
    return fields
