"""Tells what a record says from what its template has given it, such as ``${link=url}``."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from scrapy_templates.extractor import Extractor, Hit, Record
from scrapy_templates.template import Template
from scrapy_templates.template.syntax import Element, Given, Group, Node, parse
from scrapy_templates.template.syntax.nodes import own_captures


@dataclass
class Givens:
    """The given fields of one template's records, or of the records nested in one of their fields."""

    # Given the page's URL or the record's position, which change when the same record is shown elsewhere.
    places: set[str] = field(default_factory=set)
    constants: set[str] = field(default_factory=set)
    # Read from the page. A field may be both, where the given value stands in for a missing one.
    captured: set[str] = field(default_factory=set)
    nested: dict[str, Givens] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.places or self.constants or any(self.nested.values()))

    def without_places(self, record: Record, url: str) -> Record:
        """Return a record as it would be on any page. One that has nothing but its place is kept whole."""
        return self._without_places(record, url) or record

    def unread(self, hit: Hit) -> set[str]:
        """Return the fields of a hit that the page did not state: the given and the defaulted ones."""
        return ((self.places | self.constants) - self.captured) | set(hit.defaulted)

    def stated(self, hit: Hit) -> Record:
        """Return the part of a hit's record that the page has stated."""
        unread = self.unread(hit)
        return {name: value for name, value in hit.record.items() if name not in unread}

    def _without_places(self, record: Record, url: str) -> Record:
        kept = {}
        for name, value in record.items():
            if name in self.places and (name not in self.captured or value == url):
                continue
            if (inner := self.nested.get(name)) and isinstance(value, list):
                kept[name] = [inner._without_places(each, url) for each in value]
            else:
                kept[name] = value
        return kept


def givens_of(extractor: Extractor | None) -> Givens:
    """Return the given fields of a template. Those of a template inside a frame are not known."""
    givens = Givens()
    if isinstance(extractor, Template):
        for alternative in parse(str(extractor), extractor.filters):
            _collect(alternative, givens)
    return givens


def _collect(nodes: Iterable[Node], givens: Givens) -> None:
    for node in nodes:
        givens.captured.update(chain.field for _, chain in own_captures(node))
        if isinstance(node, Given):
            (givens.constants if node.kind == "constant" else givens.places).add(node.chain.field)
        elif isinstance(node, Element):
            _collect(node.content or (), givens)
        elif isinstance(node, Group):
            inner = givens.nested.setdefault(node.field, Givens()) if node.field else givens
            for alternative in node.alternatives:
                _collect(alternative, inner)
