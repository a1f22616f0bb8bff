"""Tells what a record says from what its template has given it, such as ``${link=url}``."""

from dataclasses import dataclass

from scrapy_templates.extractor import Extractor, GivenFields, Hit, Record


@dataclass
class Givens:
    """Sets aside the given values in the records of one template or frame."""

    fields: GivenFields

    def __bool__(self) -> bool:
        return bool(self.fields)

    def without_places(self, record: Record, url: str) -> Record:
        """Return a record as it would be on any page. One that has nothing but its place is kept whole."""
        return _without_places(record, self.fields, url) or record

    def unread(self, hit: Hit) -> set[str]:
        """Return the fields of a hit that the page did not state: the given and the defaulted ones."""
        fields = self.fields
        return ((fields.places | fields.constants) - fields.captured) | set(hit.defaulted)

    def stated(self, hit: Hit) -> Record:
        """Return the part of a hit's record that the page has stated."""
        unread = self.unread(hit)
        return {name: value for name, value in hit.record.items() if name not in unread}


def givens_of(extractor: Extractor | None) -> Givens:
    """Return the givens of a theme's template or frame, if it has one."""
    return Givens(GivenFields() if extractor is None else extractor.traits.given)


def _without_places(record: Record, fields: GivenFields, url: str) -> Record:
    kept = {}
    for name, value in record.items():
        if name in fields.places and (name not in fields.captured or value == url):
            continue
        if (inner := fields.nested.get(name)) and isinstance(value, list):
            # In a frame, another opcode may have filled the list with plain values.
            kept[name] = [_without_places(each, inner, url) if type(each) is dict else each for each in value]
        else:
            kept[name] = value
    return kept
