"""The language's rules for text, cells and fields, written apart from any engine for the plain matcher."""

import re
from dataclasses import replace

from scrapy_templates.markup import Verbatim
from scrapy_templates.template.syntax.nodes import (
    Element,
    Gap,
    Group,
    Text,
    captures_something,
    is_anywhere,
    own_captures,
    walk,
)

CELLS = ("td", "th", "dt", "dd")


class Pattern:
    """A text of the template as one regular expression.

    It lacks the special rules for ``|json`` and for two gaps with only a space between them.
    """

    def __init__(self, parts, holder="", exact_case=False):
        self.parts, self.holder = parts, holder
        self.gaps = [part for part in parts if isinstance(part, Gap)]
        self.chains = [gap.chain for gap in self.gaps if gap.chain]
        literals = "".join("\0" if isinstance(part, Gap) else part for part in parts).strip().split("\0")
        self.fits_anything = not any(literals)
        expression = literal_expression(literals[0])
        for gap, literal in zip(self.gaps, literals[1:], strict=True):
            expression += ("(.*)" if gap.greedy else "(.*?)") + literal_expression(literal)
        self.expression = re.compile(expression, 0 if exact_case else re.IGNORECASE)

    def fits(self, text):
        return self.fits_anything or self.expression.fullmatch(text) is not None

    def then(self, following):
        """The pattern for two texts that meet because the group between them is absent."""
        *before, last = self.parts
        if isinstance(last, Gap) and last.chain and isinstance(following.parts[0], Gap):
            last = replace(last, greedy=True)
        return Pattern((*before, last, *following.parts))

    def captures(self, source):
        """Each capture's filters, with the part of the source that they get."""
        if self.fits_anything and len(self.gaps) == 1:
            return [(chain, source) for chain in self.chains]
        text = source.text()
        found = self.expression.fullmatch(text)
        has_markup = not isinstance(source, Verbatim)
        captures = []
        for number, gap in enumerate(self.gaps, 1):
            if not gap.chain:
                continue
            before = len(text[: found.start(number)].replace(" ", ""))
            length = len(found[number].replace(" ", ""))
            if has_markup and gap.chain.reads == "markup":
                captures.append((gap.chain, source.part(before, length)))
            elif has_markup and gap.chain.reads_looks and found[number] and "<" in source.markup:
                captures.append((gap.chain, source.part_in_its_tags(before, length)))
            else:
                captures.append((gap.chain, Verbatim(found[number])))
        return captures


def literal_expression(literal):
    """A space may be missing after a colon, and where the text starts or ends."""
    expression = r"(?<!\S)" if literal.startswith(" ") else ""
    *words, last = literal.lstrip().split(" ")
    for word in words:
        expression += re.escape(word) + (r"\s*" if word.endswith(":") else r"(?:\s+|\Z)")
    return expression + re.escape(last)


def shape_of(alternatives, in_repeat=False):
    """Each field, in template order, with whether it holds a list."""
    shape = {}
    for node in (node for nodes in alternatives for node in nodes):
        for _, chain in own_captures(node):
            shape[chain.field] = in_repeat or chain.gives_list
        if isinstance(node, Element):
            shape |= shape_of([node.content or ()], in_repeat)
        elif isinstance(node, Group) and node.field:
            shape[node.field] = True
        elif isinstance(node, Group):
            shape |= shape_of(node.alternatives, in_repeat or node.kind == "repeat")
    return shape


def cell_after(node, before):
    """The cell or row that a match has just passed after this node, whichever way it went."""
    if isinstance(node, Text):
        return None
    if isinstance(node, Element):
        opens_row = node.name == "tr" and node.content is None and not node.closing
        return node.name if node.name in CELLS or opens_row else None
    if not is_anywhere(node):
        for nodes in node.alternatives:
            last = before
            for inner in nodes:
                last = cell_after(inner, last)
            if last is None:
                return None
    return before


def is_plain_cell(element):
    if element.name not in CELLS or element.attributes or element.content is None:
        return False
    is_empty = all(isinstance(node, Text) and node.only_skips for node in element.content)
    return is_empty or captures_something(element.content)


def stays_in_row(element):
    content = element.content or ()
    has_words = any(isinstance(node, Text) and not node.only_skips for node in walk(content))
    is_label = has_words and not captures_something(content)
    return element.follows_label and element.name in CELLS and not element.closing and not is_label


def row_names(cell):
    if cell in ("td", "th"):
        return "td", "th", "tr", "table", "tbody", "thead", "tfoot"
    return "dt", "dd", "dl"
