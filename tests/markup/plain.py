"""A slow reader of markup that tokenises everything and remembers nothing."""

from dataclasses import dataclass

from scrapy_templates.markup import Document, Elements, attributes, decode_attribute, name_of, scan
from scrapy_templates.markup.implied import FAMILIES
from scrapy_templates.markup.names import BLOCK, INLINE, ITEMS, VOID

TABLE_PARTS = {"thead", "tbody", "tfoot", "tr", "td", "th", "caption", "colgroup"}


@dataclass
class Tag:
    name: str
    start: int
    end: int
    closing: bool
    empty: bool
    attributes: dict


class PlainPage:
    def __init__(self, text):
        self.text = text
        # The outline tokenises everything too. It is checked against html5lib.
        elements = Elements(Document(text, "html"))
        self.outline = elements.outline
        self.tags = [
            Tag(
                name_of(token),
                *token.span(),
                bool(token["closing"]),
                elements.is_empty(name_of(token), token),
                {name: decode_attribute(value) for name, value in attributes(token).items()},
            )
            for _, token in scan(text, dialect=elements.document.dialect)
            if token and token["name"] and (token.end() < len(text) or text.endswith(">"))
        ]

    def between(self, start, end=None):
        return [tag for tag in self.tags if start <= tag.start and (end is None or tag.end <= end)]

    def end(self, tag, limit=None):
        has_slash = self.text.endswith("/>", 0, tag.end)
        return self.written_end(tag, limit) or ((tag.end, tag.end) if has_slash else None)

    def written_end(self, tag, limit):
        limit = len(self.text) if limit is None else limit
        if tag.empty:
            return tag.end, tag.end
        own = self.implied(tag) if tag.name in FAMILIES else self.counted(tag)
        if own and own[1] <= limit:
            return own
        if tag.name == "p" and (block := self.next_block(tag, limit)):
            return block
        if tag.name == "p" or tag.name in FAMILIES:
            return (limit, limit) if limit < len(self.text) else None
        if tag.name in VOID:
            return tag.end, tag.end
        first = next(
            ((t.start, t.end) for t in self.between(tag.end, limit) if t.closing and t.name == tag.name), None
        )
        implied = self.outline.end(tag.end)
        if implied and implied[1] <= limit:
            return implied if tag.name in INLINE else min(first or implied, implied)
        return first or ((limit, limit) if tag.name in INLINE and limit < len(self.text) else None)

    def next_block(self, tag, limit=None):
        return next(((t.start, t.start) for t in self.between(tag.end, limit) if t.name in BLOCK), None)

    def counted(self, tag):
        depth = 1
        for other in self.between(tag.end):
            if tag.name in INLINE and other.name in ITEMS:
                break
            if other.name == tag.name:
                if not other.closing and (tag.name == "p" or tag.name in VOID):
                    break
                depth += -1 if other.closing else 0 if other.empty else 1
                if not depth:
                    return other.start, other.end
        return self.next_block(tag) if tag.name == "p" else None

    def implied(self, tag):
        family, nested, blocks, cut = FAMILIES[tag.name], 0, [], None
        own_level = family.levels[tag.name]
        inner_item = False
        for other in self.between(tag.end):
            level, here = family.levels.get(other.name), (other.start, other.start)
            if other.name in family.containers:
                if other.closing and not nested:
                    return cut or here
                nested += -1 if other.closing else 0 if other.empty else 1
            elif nested:
                continue
            elif level and other.closing and other.name == tag.name:
                return other.start, other.end
            elif level and (level < own_level or (level == own_level and not other.closing)):
                return cut or here
            elif level:
                inner_item = inner_item or not other.closing
            elif other.name in family.parents and not inner_item:
                if not other.closing and other.name not in TABLE_PARTS:
                    blocks += [] if other.empty else [other.name]
                elif other.closing and other.name in blocks:
                    blocks.remove(other.name)
                else:
                    cut = cut or here
        return cut

    def is_open(self, name, at):
        depth = 0
        for tag in self.between(0, at):
            if tag.name == name and not tag.empty:
                depth = max(0, depth - 1) if tag.closing else depth + 1
        return depth > 0

    def end_of_text(self, start, limit, stops):
        opened = []
        containers = {name for family in FAMILIES.values() for name in family.containers}
        paragraph = next((tag for tag in reversed(self.between(0, start)) if tag.name == "p"), None)
        is_inside = paragraph and not (paragraph.closing or paragraph.empty)
        end_of_paragraph = (is_inside and self.end(paragraph) or [None])[0]
        for tag in self.between(start, limit):
            if tag.closing and tag.name in opened:
                opened.remove(tag.name)
            elif tag.closing:
                if tag.name in BLOCK or (tag.name not in VOID and self.is_open(tag.name, start)):
                    return tag.start
            elif (
                stops(tag)
                or (tag.name in FAMILIES and not containers.intersection(opened))
                or tag.start == end_of_paragraph
            ):
                return tag.start
            elif tag.name not in VOID and not tag.empty:
                opened.append(tag.name)
        return limit
