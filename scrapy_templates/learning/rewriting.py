"""Changes the fields and filters of a template, and leaves what it matches as it is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any

from scrapy_templates.filters import Chain, UserFilters
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.json_nodes import JsonArray
from scrapy_templates.template.syntax.nodes import Group, Nodes
from scrapy_templates.template.syntax.parser import parse
from scrapy_templates.template.syntax.printer import to_source


def nodes_of(template: Template) -> tuple[Nodes, ...]:
    """Return the template's top-level alternatives."""
    return parse(str(template), template.filters)


def template_of(alternatives: Sequence[Nodes], filters: UserFilters) -> Template:
    return Template(to_source(*alternatives, readable=True) + "\n", filters)


def rewritten(part: Any, change: Callable[[Any], Any]) -> Any:
    """Return a copy of some nodes, with ``change`` applied to each node and chain, the inner ones first."""
    if isinstance(part, tuple):
        return tuple(rewritten(each, change) for each in part)
    if isinstance(part, Chain):
        return change(part)
    if is_dataclass(part) and not isinstance(part, type):
        inner = {each.name: rewritten(getattr(part, each.name), change) for each in fields(part)}
        return change(replace(part, **inner))
    return part


def with_fields_renamed(template: Template, names: Mapping[str, str]) -> Template:
    """Return the template with new names for some of its fields."""

    def rename(part: Any) -> Any:
        if isinstance(part, Chain | Group | JsonArray) and part.field and part.field in names:
            return replace(part, field=names[part.field])
        return part

    return template_of(rewritten(nodes_of(template), rename), template.filters)
