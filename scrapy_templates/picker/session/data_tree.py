"""A page's JSON as a tree that is sent a part at a time, since data may be huge, shared or cyclic."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from scrapy_templates.data import Number
from scrapy_templates.errors import counted
from scrapy_templates.extractor import DataPath
from scrapy_templates.learning.interactive import Place
from scrapy_templates.picker.session.messages import Arguments, Json, shortened
from scrapy_templates.picker.session.pages import OpenPage
from scrapy_templates.picker.session.workspace import Workspace
from scrapy_templates.report.data_tree import SOURCE_NAMES

_AT_A_TIME = 200
# The first members of the first levels are sent ahead, so that a first record shows without a wait.
_LEVELS_AHEAD, _NODES_AHEAD = 4, 600


class _Value(NamedTuple):
    label: str
    start: int
    path: DataPath
    value: Any

    def members(self) -> Iterator["_Value"]:
        pairs: Iterable[tuple[Any, Any]] = ()
        if isinstance(self.value, dict | list):
            pairs = self.value.items() if isinstance(self.value, dict) else enumerate(self.value)
        return (_Value(str(key), self.start, (*self.path, key), member) for key, member in pairs)

    @property
    def size(self) -> int:
        return len(self.value) if isinstance(self.value, dict | list) else 0


def data(work: Workspace, arguments: Arguments) -> Json:
    """The page's sources, the members of one value, or the values that fit a search."""
    page, offset = work.page, arguments.index("offset")
    search = (arguments.optional("search", str) or "").strip().casefold()
    if search:
        values = list(_found(page, search))
    elif arguments.has("start"):
        place = Place(page.number, arguments.required("start", int), path=arguments.path() or ())
        values = list(
            _Value("", place.start, place.path or (), work.theme.learner.target(place).data).members()
        )
    else:
        values = _sources(page)
    sent = values[offset : offset + _AT_A_TIME]
    nodes = [_node(value) for value in sent]
    if not (search or arguments.has("start")):
        _send_ahead(sent, nodes)
    return {"result": {"nodes": nodes, "more": max(0, len(values) - offset - _AT_A_TIME)}}


def _sources(page: OpenPage) -> list[_Value]:
    return [_Value(SOURCE_NAMES[each.kind], each.span[0], (), each.value) for each in page.sources]


def _send_ahead(values: list[_Value], nodes: list[Json]) -> None:
    """Give nodes all their ``children``, level by level, while there is room."""
    level, room = list(zip(values, nodes, strict=True)), _NODES_AHEAD
    for _ in range(_LEVELS_AHEAD):
        below: list[tuple[_Value, Json]] = []
        for value, node in level:
            if 0 < value.size <= min(room, _AT_A_TIME):
                room -= value.size
                members = list(value.members())
                node["children"] = [_node(member) for member in members]
                pairs = zip(members, node["children"], strict=True)
                below += islice(pairs, 1 if isinstance(value.value, list) else None)
        level = below


def _found(page: OpenPage, search: str) -> Iterator[_Value]:
    """The values whose key or text has the searched text, in page order, each labelled with its path."""
    waiting, seen = _sources(page)[::-1], set()
    while waiting:
        value = waiting.pop()
        if _is_pickable(value.value) and value.path:
            texts = map(_text, value.value if isinstance(value.value, list) else [value.value])
            key = value.path[-1] if isinstance(value.path[-1], str) else ""
            if any(search in text.casefold() for text in (key, *texts)):
                yield value._replace(label=".".join(map(str, value.path)))
        elif id(value.value) not in seen:
            seen.add(id(value.value))
            waiting += list(value.members())[::-1]


def _node(value: _Value) -> Json:
    return {
        "label": shortened(value.label),
        "place": {"start": value.start, "path": list(value.path)},
        "kind": _kind(value.value),
        "text": shortened(_text(value.value)),
        "size": value.size,
        "pickable": _is_pickable(value.value),
    }


def _kind(value: Any) -> str:
    for kind, cls in (("object", dict), ("array", list), ("boolean", bool), ("string", str)):
        if isinstance(value, cls):
            return kind
    return "null" if value is None else "number"


def _text(value: Any) -> str:
    if isinstance(value, dict | list):
        return counted(len(value), "key" if isinstance(value, dict) else "member")
    if isinstance(value, Number):
        return value.written
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)


def _is_pickable(value: Any) -> bool:
    """Whether it is a plain value, or an array of them, that is not empty."""
    members = value if isinstance(value, list) else [value]
    is_plain = not any(isinstance(member, dict | list) for member in members)
    return is_plain and any(member not in (None, "") for member in members)
