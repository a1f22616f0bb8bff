"""The only code that reads or writes the source of a template.

``parse`` turns a source into nodes, and ``to_source`` turns nodes into a source. ``build`` makes nodes by
hand, as ``build_json`` does for JSON, and ``highlights``
finds the parts of a source to show in colour.
"""

from . import build, build_json
from .detection import is_source
from .highlighting import Highlight, highlights
from .lexer import FIELD_NAME, GROUPS
from .nodes import Attribute, Data, Element, Gap, Given, Group, Node, Nodes, Parts, Text, walk
from .parser import parse
from .printer import to_source

__all__ = [
    "FIELD_NAME",
    "GROUPS",
    "Attribute",
    "Data",
    "Element",
    "Gap",
    "Given",
    "Group",
    "Highlight",
    "Node",
    "Nodes",
    "Parts",
    "Text",
    "build",
    "build_json",
    "highlights",
    "is_source",
    "parse",
    "to_source",
    "walk",
]
