"""Changes that sites make to their pages. Each keeps the values, and leaves the other markup as written.

Nothing here uses scrapy-templates, so the changes do not depend on what the learner takes a page to be.
"""

import hashlib
import json
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
CLASS_ATTRIBUTE = re.compile(r"""(\sclass\s*=\s*)(?:"([^"<>]*)"|'([^'<>]*)'|([\w-]+))""", re.IGNORECASE)
# The part of a class that a build tool makes up, as at the end of "css-l74ltq" or "Card_title__3xYz1".
BUILD_HASH = re.compile(
    r"(?:(?<=^css-)|(?<=^sc-)|(?<=^jsx-)|(?<=^svelte-))[A-Za-z0-9]{5,}"
    r"|(?<![A-Za-z0-9])(?=[A-Za-z0-9]*(?:\d[A-Za-z]+\d|[A-Za-z]\d+[A-Za-z]))[A-Za-z0-9]{5,}$"
)
JSON_SCRIPT = re.compile(r"(<script\b[^<>]*json[^<>]*>)(.*?)(?=</script)", re.IGNORECASE | re.DOTALL)
BANNER = (
    '<div class="promo"><h2>Spring sale</h2><p>Members save <b>$5.00</b> until <span>1 May</span>.</p>'
    '<ul><li><a href="/sale">See the offers</a></li></ul><img src="/sale.png" alt="Sale"></div>'
)
# One in so many kinds of block gets a wrapper.
WRAPPED_SHARE = 3


@dataclass
class Element:
    """An element whose tags run from ``start`` to ``end``, and its content from ``inside`` to ``close``."""

    name: str
    attributes: dict
    start: int
    inside: int
    close: int | None = None
    end: int | None = None
    children: list = field(default_factory=list)


class _Reader(HTMLParser):
    """Notes where each element is. One with no end tag keeps ``None`` as its ``close``."""

    def __init__(self, html):
        super().__init__()
        self.html, self.elements, self.open = html, [], []
        self.line_starts = [0, *(found.end() for found in re.finditer("\n", html))]

    def place(self):
        line, column = self.getpos()
        return self.line_starts[line - 1] + column

    def handle_starttag(self, tag, attrs):
        start = self.place()
        element = Element(tag, dict(attrs), start, start + len(self.get_starttag_text()))
        self.elements.append(element)
        if self.open:
            self.open[-1].children.append(element)
        if tag not in VOID:
            self.open.append(element)

    def handle_startendtag(self, tag, attrs):
        pass

    def handle_endtag(self, tag):
        if any(element.name == tag for element in self.open):
            while (element := self.open.pop()).name != tag:
                pass
            element.close = self.place()
            element.end = self.html.index(">", element.close) + 1


def elements_of(html):
    reader = _Reader(html)
    reader.feed(html)
    return reader.elements


def edited(html, edits):
    """Apply ``(start, end, text)`` replacements. One that is inside an earlier one is left out."""
    pieces, position = [], 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        if start >= position:
            pieces += [html[position:start], text]
            position = end
    return "".join(pieces) + html[position:]


def digest(text):
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def with_classes(html, rename):
    def attribute(found):
        words = (found[2] or found[3] or found[4] or "").split()
        renamed = [rename(word) for word in words]
        return found[0] if renamed == words else f'{found[1]}"{" ".join(renamed)}"'

    return CLASS_ATTRIBUTE.sub(attribute, html)


def rehash_classes(html):
    """A new build: the classes that a tool made up get other hashes."""
    return with_classes(html, lambda word: BUILD_HASH.sub(lambda old: digest(old[0])[: len(old[0])], word))


def rename_all_classes(html):
    """A new style sheet: no class keeps its name."""
    return with_classes(html, lambda word: f"c{digest(word)[:6]}")


def add_wrappers(html):
    """Some kinds of block get a ``<div>`` around their content, wherever they occur."""
    edits = []
    for element in elements_of(html):
        is_block = element.name in ("div", "section", "article", "main", "header", "li", "dd", "td")
        kind = f"{element.name}.{(element.attributes.get('class') or '').partition(' ')[0]}"
        if is_block and element.children and element.close and int(digest(kind), 16) % WRAPPED_SHARE == 0:
            edits.append((element.inside, element.inside, '<div class="inner">'))
            edits.append((element.close, element.close, "</div>"))
    return edited(html, edits)


def add_banners(html):
    """A promotion opens the body, the main part and the first article."""
    places = {}
    for element in elements_of(html):
        if element.name in ("body", "main", "article"):
            places.setdefault(element.name, element.inside)
    return edited(html, [(place, place, BANNER) for place in places.values()])


def reorder_columns(html):
    """In each table with headings, the first column becomes the last."""
    edits = []
    for table in elements_of(html):
        for cells in _rows_under_headings(table) if table.name == "table" else ():
            for cell, successor in zip(cells, [*cells[1:], cells[0]], strict=True):
                edits.append((cell.start, cell.end, html[successor.start : successor.end]))
    return edited(html, edits)


def _rows_under_headings(table):
    """Return the cells of each row, the headings first, or nothing if moving them is not simple."""
    rows = []
    for child in table.children:
        rows += [row for row in (child, *child.children) if row.name == "tr"]
    grid = [[cell for cell in row.children if cell.name in ("td", "th")] for row in rows]
    grid = [cells for cells in grid if len(cells) > 1]
    if len(grid) < 2 or any(cell.name != "th" for cell in grid[0]):
        return []
    for cells in grid:
        spans = [cell.attributes.get(name, "1") for cell in cells for name in ("colspan", "rowspan")]
        if len(cells) != len(grid[0]) or set(spans) != {"1"} or not all(cell.end for cell in cells):
            return []
    return grid


class _Number(str):
    """A JSON number as it was written."""


def reorder_keys(html):
    """In each script of JSON, every object's keys come in the opposite order."""

    def script(found):
        try:
            data = json.loads(found[2], parse_float=_Number, parse_int=_Number, strict=False)
        except ValueError:
            return found[0]
        return found[1] + _reversed_json(data, " " if '": ' in found[2] else "")

    return JSON_SCRIPT.sub(script, html)


def _reversed_json(value, space):
    if isinstance(value, dict):
        members = [f"{json.dumps(key)}:{space}{_reversed_json(value[key], space)}" for key in reversed(value)]
        return "{" + f",{space}".join(members) + "}"
    if isinstance(value, list):
        return "[" + f",{space}".join(_reversed_json(member, space) for member in value) + "]"
    if isinstance(value, _Number):
        return value
    return json.dumps(value, ensure_ascii=False).replace("</", "<\\/")


CHANGES = {
    "classes rehashed": rehash_classes,
    "all classes renamed": rename_all_classes,
    "wrappers added": add_wrappers,
    "banners added": add_banners,
    "columns reordered": reorder_columns,
    "JSON keys reordered": reorder_keys,
}
