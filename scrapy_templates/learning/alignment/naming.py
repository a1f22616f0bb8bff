"""Names an inferred field after what the page calls it."""

import re
from collections.abc import Container, Iterator
from itertools import count, islice

from scrapy_templates.learning.alignment.wrapper import Column
from scrapy_templates.learning.candidates.labels import could_label
from scrapy_templates.learning.page.selectors import selectors
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.markup import collapse

_BY_TAG = {"h1": "title", "h2": "title", "h3": "title", "title": "page_title", "time": "date"}
_SUFFIXES = {"href": "url", "src": "image"}


def label_of(column: Column) -> str:
    """The constant words that label a column, if any do."""
    if re.search(r"\w", column.label) or column.spot.attribute:
        return column.label
    words = {_words_before(spot.node, spot.first) for spot in column.spots.values()}
    text, is_marked = words.pop()
    return _heading(column.spot.node) or (text if not words and is_marked and could_label(text) else "")


def _words_before(node: Node, letter: int) -> tuple[str, bool]:
    tree = node.tree
    run = tree.run_at(letter) - 1
    run -= run > 0 and tree.run_texts[run].strip() == ":"
    if run < 0:
        return "", False
    text, owner = collapse(tree.run_texts[run]), tree.run_owners[run]
    return text, text.endswith(":") or owner.name in ("th", "dt", "label", "b", "strong", "td")


def _heading(node: Node) -> str:
    cell = next((each for each in [node, *node.ancestors()][:4] if each.name == "td"), None)
    table = next((each for each in node.ancestors() if each.name == "table"), None)
    row = next((each for each in table.descendants() if each.name == "tr"), None) if table else None
    if cell and row and cell.index < len(row.children) and all(each.name == "th" for each in row.children):
        return row.children[cell.index].text
    return ""


def column_names(column: Column) -> Iterator[str]:
    suffix = _SUFFIXES.get(column.spot.attribute or "")
    yield from [] if suffix else [label_of(column)]
    yield from ["link title"] if column.spot.attribute == "title" else []
    yield from [suffix] if suffix and not column.spot.node.size else []
    for name in islice(node_names(column.spot.node), 2):
        yield f"{name} {suffix}" if suffix and suffix not in name else name
    yield suffix or ""


def node_names(node: Node) -> Iterator[str]:
    for each in [node, *node.ancestors()][:3]:
        for selector in selectors(each):
            if selector.attributes and selector.doubt < 1.4 and "//" not in selector.attributes[0][1]:
                yield selector.attributes[0][1].removeprefix("og:")
        yield from [_BY_TAG[each.name]] if each.name in _BY_TAG else []


def unused_name(wishes: Iterator[str], taken: Container[str], number: int) -> str:
    names = [name for wish in wishes if (name := _as_name(wish))] or [f"field_{number}"]
    numbered = (f"{names[0]}_{n}" for n in count(2))
    return next((name for name in names[:2] if name not in taken), None) or next(
        n for n in numbered if n not in taken
    )


def _as_name(text: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    return "_".join(words[-4:])[:40]
