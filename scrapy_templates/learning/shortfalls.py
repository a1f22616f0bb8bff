"""Tells the user where a learned template falls short of the examples, and what to show next."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from os.path import commonprefix
from typing import Any, NamedTuple

from scrapy_templates.learning.data import holds
from scrapy_templates.learning.examples import Example
from scrapy_templates.learning.page.spots import find_spots
from scrapy_templates.learning.page.tree import Node, Tree
from scrapy_templates.learning.scoring.samples import Stretch, agreement, members
from scrapy_templates.template import Template

_MOST_LISTED = 10
_SHOWN, _SHOWN_BEFORE = 60, 20


class _Shortfall(NamedTuple):
    field: str
    # Such as "record 2 of example 1".
    place: str
    tree: Tree
    found: Any
    wanted: Any


def warn_of_shortfalls(template: Template, shown: Sequence[Example]) -> None:
    if sum(len(each.records) for each in shown) == 1:
        warnings.warn(
            "one example is weak evidence; check the template on other pages, or show more", stacklevel=3
        )
    if shortfalls := list(_shortfalls(template, shown))[:_MOST_LISTED]:
        lines = [
            f'"{each.field}" of {each.place} is {_contrast(each.found, each.wanted)}; {_advice(each)}'
            for each in shortfalls
        ]
        warnings.warn("\n  ".join(["the template does not give back every value:", *lines]), stacklevel=3)


def warn_of_left_out(elements: Sequence[Node]) -> None:
    """Only the user knows whether elements that give no record are more of the list, or another one."""
    if elements:
        warnings.warn(
            f"the template leaves out {len(elements)} of the page's elements that are built like its "
            f"records, such as {elements[0].text[:_SHOWN]!r}; if you want them, loosen the template's "
            "outer tags",
            stacklevel=4,
        )


def _shortfalls(template: Template, shown: Sequence[Example]) -> Iterator[_Shortfall]:
    for number, example in enumerate(shown, 1):
        given = Stretch.of(example.tree.root).records(template, len(example.records))
        if example.is_list and not _has_in_order(given, example.records):
            # The user may have shown later rows than the first.
            everything = Stretch.of(example.tree.root).records(template, 0)
            if _has_in_order(everything, example.records):
                _warn_of_earlier_record(everything, example, number)
                continue
        for rank, record in enumerate(example.records):
            place = f"record {rank + 1} of example {number}" if example.is_list else f"example {number}"
            for field, value in record.items():
                found = given[rank].get(field) if rank < len(given) else None
                if agreement(found, value) < 1:
                    yield _Shortfall(field, place, example.tree, found, value)


def _has_in_order(given: Sequence[Mapping[str, Any]], wanted: Sequence[Mapping[str, Any]]) -> bool:
    rest = iter(given)
    return all(any(_gives(each, record) for each in rest) for record in wanted)


def _gives(given: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    return all(agreement(given.get(field), value) == 1 for field, value in wanted.items())


def _warn_of_earlier_record(given: Sequence[Mapping[str, Any]], example: Example, number: int) -> None:
    other = next(
        each for each, record in zip(given, example.records, strict=False) if not _gives(each, record)
    )
    warnings.warn(
        f"the template gives records before or between those of example {number}, such as "
        f"{str(other)[: 2 * _SHOWN]}; check that they belong to the list",
        stacklevel=5,
    )


def _advice(shortfall: _Shortfall) -> str:
    wanted, tree = members(shortfall.wanted), shortfall.tree
    if not wanted:
        return "show another example that has none, or give this one its value"
    for value in wanted:
        if not (find_spots(tree, value) or holds(tree, value) or holds(tree, shortfall.wanted)):
            return f"{str(value)[:_SHOWN]!r} is not on that page, so show it as the page spells it"
    return "show another example that is built like this one"


def _contrast(found: Any, wanted: Any) -> str:
    """Both values, cut to the place where they first differ."""
    texts = [repr(found), repr(wanted)]
    start = max(0, len(commonprefix(texts)) - _SHOWN_BEFORE) if max(map(len, texts)) > _SHOWN else 0
    return ", not ".join(
        ("…" if start else "") + text[start : start + _SHOWN] + ("…" if text[start + _SHOWN :] else "")
        for text in texts
    )
