"""Makes nodes by hand, for ``to_source`` to print. They have no source, so every offset is 0.

    link = build.pair("a", build.capture("name"), attributes={"href": build.capture("url", "|url")})
    to_source([build.pair("li", link, build.optional(build.pair("b", "Only ", build.capture("left"))))])

A ``str`` is always literal text, whatever it holds. To match with such nodes, print and parse them:
the parser checks them, and works out ``raw``, ``holder`` and ``follows_label``.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from ...filters import Chain, UserFilters, compile_chain
from ...markup.syntax import fold
from .nodes import Attribute, Element, Gap, Given, Group, Node, Nodes, Scalar, Text, join_literals

# What a pair or a group can be given to hold.
Piece = Node | Gap | str
# Each attribute's value: a literal, a gap, or a run of them. An empty one fits any value.
Attributes = Mapping[str, str | Gap | Sequence[str | Gap]]


def capture(
    field: str, filters: str = "", *, greedy: bool = False, user_filters: UserFilters | None = None
) -> Gap:
    """``${field}``. The filters are written as in a template, such as ``"|split:,|int"``."""
    return Gap(0, _chain(field, filters, user_filters), greedy)


def given(field: str, kind: Literal["url", "position"], filters: str = "") -> Given:
    """``${field=url}`` or ``${field=position}``."""
    return Given(0, _chain(field, filters), kind)


def constant(field: str, value: Scalar, filters: str = "") -> Given:
    """A given value such as ``${field="Acme"}``."""
    return Given(0, _chain(field, filters), "constant", value)


def skip(*, greedy: bool = False) -> Gap:
    """``...``, which passes over any text."""
    return Gap(0, None, greedy)


def pair(name: str, *content: Piece, attributes: Attributes | None = None) -> Element:
    """An opening tag with its end tag."""
    return Element(0, fold(name), _attributes(attributes or {}), content=sequence(*content))


def landmark(name: str, *, attributes: Attributes | None = None) -> Element:
    """An opening tag with no partner, such as ``<img>``."""
    return Element(0, fold(name), _attributes(attributes or {}))


def end_tag(name: str) -> Element:
    """An end tag with no partner."""
    return Element(0, fold(name), closing=True)


def optional(*content: Piece) -> Group:
    return group("optional", content)


def anywhere(*content: Piece) -> Group:
    return group("anywhere", content)


def repeat(*content: Piece, field: str | None = None) -> Group:
    """``<repeat>``, or with a field ``<repeat as="field">``."""
    return group("repeat", content, field=field)


def each(*content: Piece) -> Group:
    return group("each", content)


def group(kind: str, *alternatives: Iterable[Piece], field: str | None = None) -> Group:
    """A group of any kind, with ``<split>`` between its alternatives."""
    return Group(0, kind, tuple(sequence(*pieces) for pieces in alternatives), field)


def sequence(*pieces: Piece) -> Nodes:
    """The pieces as nodes: each run of literals and gaps becomes one text."""
    nodes: list[Node] = []
    run: list[str | Gap] = []

    def end_run() -> None:
        if any(isinstance(part, Gap) or part.strip() for part in run):
            nodes.append(Text(0, join_literals(run)))
        run.clear()

    for piece in pieces:
        if isinstance(piece, str | Gap):
            run.append(piece)
        else:
            end_run()
            nodes.append(piece)
    end_run()
    return tuple(nodes)


def _chain(field: str, filters: str, user_filters: UserFilters | None = None) -> Chain:
    if filters and not filters.startswith("|"):
        filters = f"|{filters}"
    return compile_chain(field, filters, user_filters)


def _attributes(values: Attributes) -> tuple[Attribute, ...]:
    attributes = []
    for name, value in values.items():
        parts = [value] if isinstance(value, str | Gap) else value
        attributes.append(Attribute(0, fold(name), join_literals(parts)))
    return tuple(attributes)
