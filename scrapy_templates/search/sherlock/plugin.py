"""Checks a plugin's tags, and keeps what they say.

Pickled frames hold these classes, so their module, their names and their fields must stay.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from scrapy_templates.errors import TemplateSyntaxError, did_you_mean
from scrapy_templates.markup import decode_attribute
from scrapy_templates.urls import is_web_url

from .charsets import query_charset, result_charset
from .tags import Tag, read_tags

MAX_SIZE = 1024 * 1024
EXTRA_FIELDS = ("relevance", "price", "avail", "date", "name", "email")
_TAGS = ("search", "input", "inputnext", "inputprev", "interpret", "browser")


class Markers(NamedTuple):
    """The literal texts before and after something on the results page; "" for one that is not set."""

    start: str
    end: str


_NO_MARKERS = Markers("", "")


class InputNext(NamedTuple):
    """The field that pages: it is ``first`` on the first page, and each page adds ``factor``."""

    name: str
    factor: int
    first: int


@dataclass(frozen=True)
class Interpret:
    """One <interpret>: the markers of a list, of its items and of their extra fields."""

    type: str
    list: Markers
    item: Markers
    fields: tuple[tuple[str, Markers], ...]
    skips_local: bool
    # A pickle that lacks this field falls back on the default.
    banner: Markers = _NO_MARKERS


@dataclass(frozen=True)
class Plugin:
    """A plugin, read and checked. ``charset`` is that of the query."""

    action: str
    method: str
    charset: str
    inputs: tuple[tuple[str, str | None], ...]  # None stands for what the user asks.
    next: InputNext | None
    interprets: tuple[Interpret, ...]
    result_charset: str | None = None


def parse_plugin(source: str) -> Plugin:
    """Read a plugin, or raise ``TemplateSyntaxError``."""
    if len(source) > MAX_SIZE:
        raise TemplateSyntaxError(f"the plugin is larger than the limit of {MAX_SIZE >> 20} MB", source, 0)
    source = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    tags = _by_name(source)
    if not tags["search"]:
        raise TemplateSyntaxError('expected a Sherlock plugin, with a <search action="..."> tag', source, 0)
    search, *others = tags["search"]
    if others:
        others[0].fail("a plugin has one <search>; put this one in a file of its own")
    _warn_of_cut_values([*tags["input"], *tags["interpret"]])
    return Plugin(
        action=_action(search),
        method=_method(search),
        charset=query_charset(search),
        inputs=tuple(_input(tag) for tag in tags["input"] if tag.get("mode").lower() != "browser"),
        next=next((_input_next(tag) for tag in tags["inputnext"] if tag.get("name")), None),
        interprets=tuple(map(_interpret, tags["interpret"])),
        result_charset=result_charset(tags["interpret"]),
    )


def _by_name(source: str) -> dict[str, list[Tag]]:
    """Group the known tags by name.

    Browsers added tags of their own, so an unknown one is a mistake only if it looks like a misspelling.
    """
    tags: dict[str, list[Tag]] = {name: [] for name in _TAGS}
    foreign = set()
    for tag in read_tags(source):
        if tag.name in tags:
            tags[tag.name].append(tag)
        elif tags["search"] and not tag.name.startswith("/") and tag.name not in foreign:
            about_as_long = [name for name in _TAGS if abs(len(name) - len(tag.name)) < 2]
            if hint := did_you_mean(tag.name, about_as_long):
                tag.fail(f"unknown tag <{tag.name}>{hint}")
            foreign.add(tag.name)
    return tags


def _action(search: Tag) -> str:
    action = decode_attribute(search.get("action")).strip()
    if not is_web_url(action):
        search.fail('<search> needs an action that is a full URL, as in action="https://..."', "action")
    return action


def _method(search: Tag) -> str:
    method = search.get("method").strip().upper() or "GET"
    if method not in ("GET", "POST"):
        search.fail(f'the method is GET or POST, not "{search.get("method")}"', "method")
    return method


def _warn_of_cut_values(tags: list[Tag]) -> None:
    """Warn of the first value that was cut. It may be sent wrongly, or fit too much of a page."""
    for tag in tags:
        cut = [name for name, value in tag.attributes.items() if value.is_cut]
        if cut:
            kept = tag.attributes[cut[0]].text
            advice = "to keep it whole, put the other kind of quote around it"
            tag.warn(f"a value is cut at its first inner quote, to {kept!r}; {advice}", cut[0])
            return


def _input(tag: Tag) -> tuple[str, str | None]:
    if not tag.get("name"):
        tag.fail('<input> needs a name, as in <input name="q" user>')
    return tag.get("name"), None if tag.is_on("user") else tag.get("value")


def _input_next(tag: Tag) -> InputNext:
    return InputNext(tag.get("name"), _number(tag, "factor", least=1), _number(tag, "value", least=0))


def _number(tag: Tag, attribute: str, least: int) -> int:
    text = tag.get(attribute).strip() or str(least)
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) < least:
        tag.fail(f'{attribute} is a whole number from {least} up, not "{text}"', attribute)
    return int(text)


def _interpret(tag: Tag) -> Interpret:
    def markers(name: str) -> Markers:
        return Markers(tag.get(f"{name}Start"), tag.get(f"{name}End"))

    return Interpret(
        type=tag.get("browserResultType").strip() or "result",
        list=markers("resultList"),
        item=markers("resultItem"),
        fields=tuple((name, markers(name)) for name in EXTRA_FIELDS if any(markers(name))),
        skips_local=tag.is_on("skipLocal"),
        banner=markers("banner"),
    )
