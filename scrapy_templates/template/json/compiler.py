"""Turns a piece of JSON in a template into its readers."""

from collections import Counter

from ..shapes import layout_of_array
from ..syntax.json_nodes import (
    JsonArray,
    JsonChoice,
    JsonLiteral,
    JsonObject,
    JsonText,
    JsonValue,
    walk_values,
)
from ..syntax.nodes import Gap
from .arrays import ArrayReader
from .readers import (
    CaptureReader,
    ChoiceReader,
    LiteralReader,
    ObjectReader,
    Reader,
    TextReader,
    chain_of,
)


def compile_reader(value: JsonValue, source: str, in_list: bool = False) -> Reader:
    """Compile a piece of JSON. ``in_list`` says that it stands in a plain ``<repeat>``."""
    gaps = [inner for inner in walk_values(value) if isinstance(inner, Gap)]
    uses = Counter(gap.chain.field for gap in gaps if gap.chain)
    repeated_fields = {field for field, count in uses.items() if count > 1}

    def reader_of(node: JsonValue, in_list: bool) -> Reader:
        if isinstance(node, JsonObject):
            readers = [reader_of(member.value, in_list) for member in node.members]
            return ObjectReader(node, readers, repeated_fields)
        if isinstance(node, JsonArray):
            gives_lists = in_list if node.group == "each" else not node.field
            return ArrayReader(node, reader_of(node.member, gives_lists), layout_of_array(node, source))
        if isinstance(node, JsonChoice):
            return ChoiceReader(node, [reader_of(each, in_list) for each in node.alternatives])
        if isinstance(node, JsonText):
            return TextReader(node, in_list)
        if isinstance(node, JsonLiteral):
            return LiteralReader(node)
        chain = chain_of(node, in_list)
        return CaptureReader(node, chain) if chain else Reader(node)

    return reader_of(value, in_list)
