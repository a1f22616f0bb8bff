"""Rules for values in embedded scripts."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from scrapy_templates.filters.registry import picked
from scrapy_templates.learning.candidates.rules import Rule, element
from scrapy_templates.learning.page.selectors import literal, tells_of
from scrapy_templates.learning.page.tree import Node, Tree, bare
from scrapy_templates.markup import collapse, text_of

_JSON = json.JSONDecoder(strict=False)
_KEY = re.compile(r"""("[\w@$-]{1,40}" ?:|'[\w$-]{1,40}' ?:|\b[\w$]{1,40} ?[:=])\s*(\[\s*)?\Z""")
_LIST = re.compile(r'("[\w-]{1,40}" ?:)\s*(?=\[)')
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"', re.DOTALL)
_MOST = 12


def script_rules(tree: Tree, field: str, value: Any) -> Iterator[Rule]:
    for script in tree.nodes:
        if script.name == "script" and script.has_end:
            is_data = "ld+json" in script.attributes.get("type", "")
            patterns = (
                _lists(script.markup, value)
                if isinstance(value, list)
                else _scalars(script.markup, value, is_data)
            )
            for before, filters, after, burden in patterns:
                doubt = (0.9 if is_data else 2.2) - 0.5 * tells_of(field, before) + burden
                yield _rule(
                    script,
                    f"...{before}${{{field}{filters}}}{after}...",
                    doubt - 0.6 * isinstance(value, list),
                )


def _rule(script: Node, pattern: str, doubt: float) -> Rule:
    kind = script.attributes.get("type", "")
    attributes = (("type", literal(kind)),) if "json" in kind else ()
    return Rule(element(script, attributes, pattern), script, True, doubt, 0.0, "ld+json" not in kind)


def _scalars(source: str, value: Any, is_data: bool) -> Iterator[tuple[str, str, str, float]]:
    """For each place of the value: the pattern before it, its filters, the pattern after, and a burden."""
    typed = {"int": "|int", "float": "|float:.", "Decimal": "|price:."}.get(type(value).__name__, "")
    for start, filters, after in list(_places(source, value, is_data))[:_MOST]:
        if not (key := _KEY.search(source, max(0, start - 80), start - (after == "'"))):
            continue
        space = " " if key[1].endswith(":") or key[0][len(key[1]) :][:1].isspace() else ""
        before = literal(key[1], raw=True) + space + ("[" if key[2] else "") + ("'" if after == "'" else "")
        filters += typed
        yield before, filters, after, 0.2 * (not filters.startswith("|json"))
        for rank, outer in enumerate(_outer_keys(source, key.start())):
            yield f"{literal(outer, raw=True)}...{before}", filters, after, (0.1 * rank - 0.1)


def _places(source: str, value: Any, is_data: bool) -> Iterator[tuple[int, str, str]]:
    text = collapse(str(value))
    if is_data:
        for string in _STRING.finditer(source):
            if len(string[0]) > len(bare(text)) and (
                "\\" in string[0] or "&" in string[0] or "<" in string[0] or " " in string[0]
            ):
                with suppress(ValueError):
                    if bare(text_of(_JSON.decode(string[0]))) == bare(text):
                        yield string.start(), "|json|text", ""
    spellings = {json.dumps(text), json.dumps(text, ensure_ascii=False)}
    for spelling in sorted({*spellings, *(each.replace("/", r"\/") for each in spellings)}):
        for found in re.finditer(re.escape(spelling), source) if spelling in source else ():
            yield found.start(), "|json|text" if is_data else "|json", ""
    for found in re.finditer(f"'{re.escape(text)}'", source) if f"'{text}'" in source else ():
        yield found.start() + 1, "", "'"
    if re.fullmatch(r"-?[\d.]+", text):
        for found in re.finditer(rf"[:=]\s*({re.escape(text)})(?=\s*([,;}}]))", source):
            yield found.start(1), "", found[2]


def _outer_keys(source: str, place: int) -> list[str]:
    """What says which object a key is in: the key that holds that object, and the object's type."""
    depth, near = 0, source[max(0, place - 20_000) : place]
    masked = _STRING.sub(lambda string: "_" * len(string[0]), near) if place <= 20_000 else near
    for mark in reversed(list(re.finditer(r"[{}]", masked))):
        depth += 1 if mark[0] == "}" else -1
        if depth < 0:
            holder = _KEY.search(near, max(0, mark.start() - 80), mark.start())
            kind = re.search(r'"@type" ?: ?"\w+"', near[mark.start() : mark.start() + 200])
            return [each for each in (holder and holder[1], kind and kind[0].replace(':"', ': "')) if each]
    return []


def _lists(source: str, values: list[Any]) -> Iterator[tuple[str, str, str, float]]:
    wanted = {bare(value) for value in values}
    word = max(re.findall(r"[A-Za-z0-9]+", str(values[-1])), key=len, default="")
    for key in list(_LIST.finditer(source))[:300] if word in source else ():
        with suppress(ValueError, RecursionError):
            members = _JSON.raw_decode(source, key.end())[0]
            names = [name for member in members[:3] if isinstance(member, dict) for name in member]
            for name in dict.fromkeys(["", *names, "text"]):
                found = picked(members, name) if name else members
                if any(isinstance(each, str) and bare(text_of(each)) in wanted for each in found):
                    yield f"{key[1]} ", f"|json|pick{f':{name}' if name else ''}|text", "", 0.0
