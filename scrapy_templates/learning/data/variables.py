"""Rules for a value that a script has outside any data, as in ``var sku = 'K-1';``."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from scrapy_templates.data.scripts import scripts_in
from scrapy_templates.learning.data.readings import capture
from scrapy_templates.learning.data.rule import DataRule
from scrapy_templates.learning.page.names import tells_of
from scrapy_templates.markup import Page, collapse
from scrapy_templates.template.syntax import Gap, build

# A variable or a key, with the sign that gives it a value, at the end of a text.
_NAME = re.compile(r"""(?:"[\w@$-]{1,40}"|'[\w$-]{1,40}'|(?<![\w$])[\w$]{1,40}) ?[:=]\s*\Z""")
_LONGEST_NAME = 60
_NUMBER_FILTERS = {int: "|int", float: "|float:.", Decimal: "|price:."}
_MOST_PLACES = 6


def variable_rules(page: Page, field: str, value: Any) -> Iterator[DataRule]:
    """Text patterns that go by the name before the value. They are not tried on the page."""
    if not isinstance(value, str | int | float | Decimal) or isinstance(value, bool) or value == "":
        return
    text = collapse(str(value))
    spellings = {json.dumps(text), json.dumps(text, ensure_ascii=False), f"'{text}'"}
    spellings |= {each.replace("/", r"\/") for each in spellings}
    patterns = [re.escape(each) for each in sorted(spellings) if each in page.text]
    if re.fullmatch(r"-?[\d.]+", text):
        patterns.append(rf"(?<![\w.'\"]){re.escape(text)}(?=\s*(?P<end>[,;}}]))")
    if patterns:
        yield from islice(_rules_for_places(page, field, value, re.compile("|".join(patterns))), _MOST_PLACES)


def _rules_for_places(page: Page, field: str, value: Any, literal: re.Pattern[str]) -> Iterator[DataRule]:
    filters = _NUMBER_FILTERS.get(type(value), "")
    for tag, (start, end) in scripts_in(page.document):
        for found in literal.finditer(page.text, start, end):
            name = _NAME.search(page.text, max(start, found.start() - _LONGEST_NAME), found.start())
            if not name:
                continue
            read: list[str | Gap] = [capture(field, "|json" + filters)]
            if mark := found.groupdict().get("end"):
                read = [capture(field, filters), mark]
            before = re.sub(r"\s+", " ", name[0])
            features = {"script_text": 1.0, "data_key_tells_of_field": float(tells_of(field, before))}
            script = build.pair("script", build.skip(), before, *read, build.skip())
            yield DataRule(field, script, tag.start(), features)
