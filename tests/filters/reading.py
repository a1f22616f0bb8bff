"""Reads one value through a real template."""

from functools import cache

from scrapy_templates import Template


@cache
def _template(chain):
    return Template(f"<article>${{value|{chain}}}</article>")


def read(chain, markup):
    """The value as text or, if the filter refuses it, "refused: " and the cause."""
    result = _template(chain).run(f"<article>{markup}</article>")
    [record] = result.records
    if record["value"] is None:
        return f"refused: {result.refusals[0].cause}"
    return str(record["value"])


def rows(table):
    """The pairs in a table whose lines are "written => expected"."""
    return [tuple(line.split(" => ")) for line in table.strip().splitlines()]
