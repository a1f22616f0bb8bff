"""Tells the user where a learned template falls short of the examples."""

import warnings
from collections.abc import Sequence
from os.path import commonprefix
from typing import Any

from scrapy_templates.learning.examples import Example
from scrapy_templates.learning.scoring.samples import Stretch, agreement
from scrapy_templates.template import Template

_MOST_LISTED = 10
_SHOWN, _SHOWN_BEFORE = 60, 20


def warn_of_shortfalls(template: Template, shown: Sequence[Example]) -> None:
    if sum(len(each.records) for each in shown) == 1:
        warnings.warn(
            "one example is weak evidence; check the template on other pages, or show more", stacklevel=3
        )
    wrong = []
    for number, example in enumerate(shown, 1):
        given = Stretch.of(example.tree.root).records(template, len(example.records))
        for rank, record in enumerate(example.records):
            place = f"record {rank + 1} of example {number}" if example.is_list else f"example {number}"
            for field, value in record.items():
                found = given[rank].get(field) if rank < len(given) else None
                if agreement(found, value) < 1:
                    wrong.append(f'"{field}" of {place} is {_contrast(found, value)}')
    if wrong:
        cause = "the examples may contradict each other, or be pages of different kinds"
        warnings.warn(
            f"the template does not give back every value ({cause}): {'; '.join(wrong[:_MOST_LISTED])}",
            stacklevel=3,
        )


def _contrast(found: Any, wanted: Any) -> str:
    """Both values, cut to the place where they first differ."""
    texts = [repr(found), repr(wanted)]
    start = max(0, len(commonprefix(texts)) - _SHOWN_BEFORE) if max(map(len, texts)) > _SHOWN else 0
    return ", not ".join(
        ("…" if start else "") + text[start : start + _SHOWN] + ("…" if text[start + _SHOWN :] else "")
        for text in texts
    )
