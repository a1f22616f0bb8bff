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


def awkward(name, source, page, records=0):
    return Shape(
        f"template: {name}", Template(source), page, records if callable(records) else lambda _: records
    )


ROW = "<tr><td>${a}</td><td>${b}</td></tr>"
COMMENT = "<div class=c><p>${text}</p><time>${date}</time></div>"
SHAPES += [
    awkward("rows without end tags", ROW, lambda n: f"<table>{'<tr><td>a<td>b' * n}</table>", int),
    awkward("records that never complete", "<h2>${a}</h2><b>${b}</b>", lambda n: "<li><h2>a</h2>" * n),
    awkward("tags that never close", "<span>${a}</span><i>", lambda n: "<span>a" * n + "</span>"),
    awkward("lists that never close", "<li>${a}</li>", lambda n: "<ul><li>a" * n),
    awkward("deep nesting", "<div>Price: ${a}</div>", lambda n: "<div>" * n + "a" + "</div>" * n),
    awkward("nested layout tables", ROW, lambda n: "<table><tr><td>a<td>" * n + "</table>" * n, 1),
    awkward(
        "nested records", COMMENT, lambda n: "<div class=c><p>a</p>" * n + "<time>1</time></div>" * n, int
    ),
    awkward(
        "a nested record before many",
        "<b>${a}</b><optional><i>${b}</i></optional>",
        lambda n: "<b>a<b>b</b></b>" + f"<b>a</b>{' ' * 260}" * n,
        lambda n: n + 2,
    ),
    awkward("nested incomplete records", COMMENT, lambda n: "<div class=c><p>a</p>" * n + "</div>" * n),
    awkward(
        "long text, many captures", "<p>${a} x ${b*} x ${c} x ${d*} y</p>", lambda n: f"<p>{'a x ' * n}</p>"
    ),
    awkward(
        "a dozen optionals that fail",
        "<p>" + "<optional><b>${a}</b></optional>" * 12 + "<i>x</i></p>",
        lambda n: f"<p>{'<b>a</b>' * n}</p>",
    ),
    awkward(
        "comments and scripts",
        "<b>${a}</b>",
        lambda n: "<!-- <b> --><script><b></script>" * n + "<b>1</b>",
        1,
    ),
    awkward(
        "nested labels",
        "<anywhere><div>Size</div><b>${a}</b></anywhere>",
        lambda n: "<div>" * n + "Size" + "</div>" * n + "<b>1</b>",
        1,
    ),
    awkward("rows of headings", ROW, lambda n: "<tr><th>a</th></tr><tr><td>a</td><td>b</td></tr>" * n, int),
    awkward("links that never close", "<a>${a}</a>", lambda n: f"<ul>{'<li><a>a' * n}</ul>", int),
    awkward("slashes in HTML", "<span>${a}</span>", lambda n: f"<p>{'<span/>a</span><i/>' * n}</p>", int),
    awkward("titles that never close", "<b>${a}</b>", lambda n: "<title><textarea>" * n + "<b>1</b>", 1),
    awkward(
        "pictures with titles", "<b>${a}</b>", lambda n: "<p><svg><title><b>a</b></title></svg>" * n, int
    ),
    awkward(
        "escaped scripts",
        "<b>${a}</b>",
        lambda n: "<script><!--<script></script><b>--></script>" * n + "<b>1</b>",
        1,
    ),
    awkward(
        "a row of labels",
        "<tr><th>Size</th><td class=v>${a}</td></tr>",
        lambda n: f"<table><tr>{'<th>Size<td>a' * n}<td class=w></table>",
    ),
    awkward("unended quotes", "<b>${a}</b>", lambda n: '<i title="<b>' * n),
]
