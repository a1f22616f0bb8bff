"""Finds the fields to which a template gives a value, as ``${link=url}`` does."""

from collections.abc import Iterable
from functools import lru_cache

from ..extractor import GivenFields
from .compiled import CompiledTemplate
from .syntax import Element, Given, Group, Node, parse
from .syntax.nodes import own_captures


@lru_cache(maxsize=256)
def given_fields(template: CompiledTemplate) -> GivenFields:
    """Return a template's given fields. The result is shared, so do not change it."""
    givens = GivenFields()
    for alternative in parse(str(template), template.filters):
        _collect(alternative, givens)
    return givens


def _collect(nodes: Iterable[Node], givens: GivenFields) -> None:
    for node in nodes:
        givens.captured.update(chain.field for _, chain in own_captures(node))
        if isinstance(node, Given):
            (givens.constants if node.kind == "constant" else givens.places).add(node.chain.field)
        elif isinstance(node, Element):
            _collect(node.content or (), givens)
        elif isinstance(node, Group):
            inner = givens.nested.setdefault(node.field, GivenFields()) if node.field else givens
            for alternative in node.alternatives:
                _collect(alternative, inner)
