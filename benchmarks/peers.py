"""The same CSS selectors in parsel, selectolax and frostwork. Each engine takes a page's text and bytes."""

from typing import NamedTuple

import frostwork
from parsel import Selector
from selectolax.lexbor import LexborHTMLParser


def squeeze(text):
    return " ".join(text.split()) if text else None


class Field(NamedTuple):
    css: str
    attribute: str | None = None
    many: bool = False
    convert: object = squeeze

    @property
    def query(self):
        return f"{self.css}::attr({self.attribute})" if self.attribute else f"{self.css}::text"

    def finish(self, found):
        return [self.convert(each) for each in found] if self.many else self.convert(found)


def with_parsel(row, fields):
    queries = {name: field.query for name, field in fields.items()}

    def read(node, name):
        found = node.css(queries[name])
        return found.getall() if fields[name].many else found.get()

    def engine(text, body):
        root = Selector(text=text)
        return [{name: read(node, name) for name in fields} for node in (root.css(row) if row else [root])]

    return engine


def with_selectolax(row, fields):
    def value(node, field):
        return node and (node.attributes[field.attribute] if field.attribute else node.text(deep=False))

    def read(node, field):
        if field.many:
            return [value(each, field) for each in node.css(field.css)]
        return value(node.css_first(field.css), field)

    def engine(text, body):
        root = LexborHTMLParser(body)
        nodes = root.css(row) if row else [root]
        return [{name: read(node, field) for name, field in fields.items()} for node in nodes]

    return engine


def with_frostwork(row, fields):
    plan = frostwork.Page()
    if row:
        queries = {name: (each.query, "all") if each.many else each.query for name, each in fields.items()}
        plan = plan.many("rows", row, queries)
    else:
        for name, field in fields.items():
            plan = (plan.field_all if field.many else plan.field)(name, field.query)

    def engine(text, body):
        found = plan.extract(body, encoding="utf-8").to_dict()
        return found["rows"] if row else [found]

    return engine


def peers(row, **fields):
    """With no ``row``, the page is one record."""

    def finishing(engine):
        return lambda text, body: [
            {name: field.finish(raw[name]) for name, field in fields.items()} for raw in engine(text, body)
        ]

    makers = {"parsel": with_parsel, "selectolax": with_selectolax, "frostwork": with_frostwork}
    return {name: finishing(make(row, fields)) for name, make in makers.items()}
