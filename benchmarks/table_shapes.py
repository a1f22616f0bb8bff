"""Awkward tables of any size, each with a template that reads it by heading."""

from shapes import Shape

from scrapy_templates import Template

ROW = '<tr><td under="Town">${town}</td><td under="Opens">${opens}</td></tr>'
HEAD = "<table><tr><th>Town<th>Opens"


def table(name, page, records=int, source=ROW):
    return Shape(f"table: {name}", Template(source), page, records)


def very_wide(columns):
    headings = "".join(f"<th>c{number}" for number in range(columns))
    return f"<table><tr>{headings}<th>Town<th>Opens<tr>{'<td>x' * (columns + 2)}</table>"


def tall_cells(count):
    """Every row has to find its place beyond all the cells that reach down from the first."""
    first = "<tr><td>a<td rowspan=0>9" + "<td rowspan=0 colspan=1000>x" * count
    return f"{HEAD}{first}{'<tr><td>a<td>x' * (count - 1)}</table>"


def staircase(rows):
    return f"{HEAD}<tr><td rowspan=0>a<td rowspan=0>9{'<tr><td rowspan=0>x' * (rows - 1)}</table>"


TABLE_SHAPES = [
    table("many rows", lambda n: f"{HEAD}{'<tr><td>a<td>9' * n}</table>"),
    table("many tables", lambda n: f"{HEAD}<tr><td>a<td>9</table>" * n),
    table("huge spans", lambda n: f"{HEAD}{'<tbody><tr><td>a<td colspan=99999 rowspan=99999>9' * n}</table>"),
    table("many tall cells", tall_cells),
    table("a staircase of tall cells", staircase),
    table("very wide", very_wide, lambda _: 1),
    table("very wide, every column", very_wide, source='<tr><each><td under="c${n}">${x}</td></each></tr>'),
    table(
        "many rows of headings",
        lambda n: f"<table>{'<tr><th>Town<th>Opens' * n}<tr><td>a<td>9</table>",
        lambda _: 1,
    ),
    table("deep nesting in cells", lambda n: f"{HEAD}<tr><td>a<td>9<td>" * n + "</table>" * n),
    table("deep nesting in headings", lambda n: "<table><tr><th>a" * n + "</table>" * n, lambda _: 0),
]
