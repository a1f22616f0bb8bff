"""Pages of any size, each with what reads it."""

from collections.abc import Callable
from typing import NamedTuple

from scrapy_templates import Frame, Template


class Shape(NamedTuple):
    name: str
    extractor: Frame | Template
    page: Callable[[int], str]
    records: Callable[[int], int] = int


def table(rows):
    cells = (f'<tr><td><a href="/job/{n}">Job {n}</a></td><td>{n % 90}</td></tr>\n' for n in range(rows))
    return f"<html><body><table>{''.join(cells)}</table></body></html>"


def each_row(name, op, start="HTML"):
    return Shape(f"frame: {name}", Frame([start, [["HIT*", [op]]]]), table)


NODE_FIELDS = [["XPath", "td[1]", "title"], ["XPath", "td[2]", "pay"]]
SHAPES = [
    each_row("TR and TD", ["TR", [["TD", "title"], ["TD", "pay"]]]),
    each_row(
        "BODY", ["BODY", "<tr>", "", [["DATA", '">', "</a>", "title"], ["DATA", "</td><td>", "<", "pay"]]]
    ),
    each_row("REGEX", ["REGEX", r"<tr>.*?>(Job \d+)<.*?<td>(\d+)", "title", "pay"]),
    each_row("XPath", ["XPath", "//tr", NODE_FIELDS], "TidyXML"),
    each_row("XPath with hit()", ["XPath", "//table/tr[hit()]", NODE_FIELDS], "TidyXML"),
]
