"""Takes off a template the filters that say what a value is, and puts them on a new one."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from scrapy_templates.extractor import Record
from scrapy_templates.filters import Chain
from scrapy_templates.learning.rewriting import nodes_of, rewritten, template_of
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.nodes import Given, own_captures, walk

# These say where a value is, so the learner chooses them anew. Those after them say what it is, and stay.
_PLACING = {"lines", "split", "without", "visible", "json", "jmespath", "pick", "text"}
# The learner writes these itself when it is shown their results.
_CONVERTING = {"int", "float", "number", "price", "date", "url"}


class FieldFilters:
    """A template's fields, each with the filters that a repair keeps."""

    def __init__(self, template: Template) -> None:
        self._user_filters = template.filters
        self._alternatives = nodes_of(template)
        self._kept: dict[str, Chain] = {}
        self._givens: dict[str, list[Given]] = defaultdict(list)
        for node in walk([node for nodes in self._alternatives for node in nodes]):
            if isinstance(node, Given):
                self._givens[node.chain.field].append(node)
            for _, chain in own_captures(node):
                self._kept.setdefault(chain.field, Chain(chain.field, chain.calls[_placing_length(chain) :]))

    def is_captured(self, field: str) -> bool:
        return field in self._kept

    def only_converts(self, field: str) -> bool:
        """Whether the field's value is a number, date or URL that may be sought in any spelling."""
        names = [call.name for call in self._kept[field].calls if call.name != "default"]
        return len(names) == 1 and names[0] in _CONVERTING and names[0] not in self._user_filters

    def plain_template(self) -> Template:
        """Return the template that gives each value as the page writes it."""

        def strip(part: Any) -> Any:
            return (
                replace(part, calls=part.calls[: _placing_length(part)]) if isinstance(part, Chain) else part
            )

        return template_of(rewritten(self._alternatives, strip), self._user_filters)

    def lasting_givens(self, records: Sequence[Record]) -> list[Given]:
        """Return the given values, such as ``${link=url}``, that every record had whatever its markup."""
        lasting = []
        for field, givens in self._givens.items():
            is_one = len({(given.kind, given.constant) for given in givens}) == 1
            if (
                is_one
                and field not in self._kept
                and all(record.get(field) is not None for record in records)
            ):
                lasting.append(givens[0])
        return lasting

    def put_on(self, learned: Template, converted: Collection[str], givens: Sequence[Given]) -> Template:
        """Return a learned template with the kept filters and given values.

        The ``converted`` fields were learned from their results, so the learner's conversion stands.
        """

        def restore(part: Any) -> Any:
            if not isinstance(part, Chain):
                return part
            calls, kept = part.calls, self._kept[part.field].calls
            is_converted = bool(calls) and calls[-1].name in _CONVERTING
            if is_converted and kept and kept[0].name in _CONVERTING:
                calls, kept = (calls, kept[1:]) if part.field in converted else (calls[:-1], kept)
            if kept and kept[0].filter.reads == "markup":  # Such a filter has to come first.
                calls = tuple(call for call in calls if call.filter.gives_markup)
            return replace(part, calls=calls + kept)

        alternatives = rewritten(nodes_of(learned), restore)
        return template_of([(*nodes, *givens) for nodes in alternatives], self._user_filters)


def _placing_length(chain: Chain) -> int:
    """Count the filters at the start of a chain that say where its value is."""
    for index, call in enumerate(chain.calls):
        if call.name not in _PLACING:
            return index
    return len(chain.calls)
