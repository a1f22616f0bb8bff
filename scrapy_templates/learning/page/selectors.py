"""The ways to write an element's tag, and how far each can be trusted on other pages.

A doubt is a number: near 0 for a name given on purpose, such as an ``itemprop``, and ``BARE`` for none.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from scrapy_templates.learning.page.tree import Node

BARE = 3.0
Attributes = tuple[tuple[str, str], ...]

_NAMING = {
    "itemprop": 0.3,
    "property": 0.6,
    "id": 0.6,
    "name": 1.0,
    "itemtype": 1.0,
    "rel": 1.4,
    "headers": 1.0,
}
_TESTING = re.compile(r"data-(?:test|qa|cy|automation|component|field|label|title|th|role|name|type)[\w-]*")
_LOOKS = ("type", "role", "color", "size", "bgcolor", "face", "width", "align", "valign", "colspan", "target")
_TAGS = {
    "h1": 1.2,
    "title": 2.0,
    "h2": 2.2,
    "h3": 2.4,
    "time": 2.0,
    "address": 2.0,
    "article": 2.2,
    "main": 2.2,
}
_STATE = re.compile(
    r"(?:.*[_-])?(?:odd|even|first|last|active|selected|current|alt|open|hidden|lazy\w*|loaded|new|on|off|"
    r"online|offline|enabled|disabled|checked|closed|expanded|collapsed|visible|featured|sticky)\d?|(?:is|has|no)-.*",
    re.IGNORECASE,
)
_LAYOUT = re.compile(
    r"(?:col|[mp][trblxyse]?|[wh]|d|g|gap|text|font|bg|flex|grid|align|justify|items|border|span|float|pull|fs|fw|u|"
    r"rounded|shadow|leading|tracking|overflow|opacity|z|uk|order|self|inline|cursor|transition|object|aspect)"
    r"(?:-[\w.-]*|\d+)?|place-(?:content|items|self)-.*|(?:max|min)-[wh]-.*|space-[xy]-.*|(?:top|bottom|left|right|inset|small|medium|large)-\d+|"
    r"relative|absolute|fixed|uppercase|capitalize|italic|underline|truncate|group|row|clearfix|clear|left|right|center|bold|small|large|block|inner|outer|.*[:\[/].*"
)
_COMMON = re.compile(
    r"(?:(?:main|page|site|entry|post|article)[_-]?)?(?:content|container|wrap(?:per)?|main|page|body|title|header|"
    r"footer|item|list|text|name|price|date|author|description|table|card|box|section|app|root|top|link|info)s?",
    re.IGNORECASE,
)
_HASHED_END = re.compile(
    r"([A-Za-z][\w-]*?[A-Za-z][_-]+)(?=[\w-]*\d|[a-z]*[A-Z]\w*[A-Z])[A-Za-z0-9]{4,10}|([A-Za-z_-]{3,}?)\d{2,}"
)
_GENERATED = re.compile(
    r"(?:css|sc|jsx|svelte|styled|emotion)-.*|.*\d{3}.*|.*\d[a-zA-Z]+\d.*|_?[a-z]{1,3}(?:[A-Z][a-zA-Z]?){2,}|"
    # A digit among letters, a lone letter with a number, or a word with no vowel and both cases.
    r"_\w*\d\w*|[A-Za-z]*\d[a-z]*[A-Z][A-Za-z]*|[a-z]\d{2,}|(?=.*[a-z][A-Z])[^\W_aeiouAEIOU]{5,}"
)
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Selector(NamedTuple):
    attributes: Attributes
    doubt: float
    # Whether few other sites would have such a tag.
    is_peculiar: bool = False


@lru_cache(maxsize=8192)
def stable(word: str) -> str | None:
    """A class word or id as it can be expected on other pages; None if it cannot."""
    if _STATE.fullmatch(word) or not re.fullmatch(r"[\w:/\[\].-]{1,60}", word) or "..." in word:
        return None
    if (hashed := _HASHED_END.fullmatch(word)) and not word.startswith(("css-", "sc-", "jsx-", "svelte-")):
        return f"{hashed[1] or hashed[2]}..."
    return None if _GENERATED.fullmatch(word) else word


@lru_cache(maxsize=8192)
def kind_of_class(word: str) -> str:
    """One of "state", "utility", "generated", "stem", "common" and "name".

    A stem is a generated name with a stable start.
    """
    if _STATE.fullmatch(word):
        return "state"
    if _LAYOUT.fullmatch(word):
        return "utility"
    if (kept := stable(word)) != word:
        return "stem" if kept else "generated"
    return "common" if is_common(word) else "name"


def is_common(name: str) -> bool:
    """Whether it is a class or id that any site may have."""
    return bool(_COMMON.fullmatch(name))


def classes(node: Node) -> list[str]:
    return _stable_words(node.attributes.get("class", ""))


@lru_cache(maxsize=4096)
def _stable_words(value: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(stable, value.split()))))


def words_in(name: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in _WORDS.findall(name) if len(word) > 2}


@lru_cache(maxsize=4096)
def tells_of(field: str, name: str) -> bool:
    return bool(words_in(field) & words_in(name))


def selectors(node: Node, field: str = "", most: int = 5) -> list[Selector]:
    """The best ways first, and last the tag alone."""
    ranked = _ranked(node.name, tuple(node.attributes.items()), field)
    return [*ranked[:-1][:most], ranked[-1]]


@lru_cache(maxsize=4096)
def _ranked(name: str, attributes: Attributes, field: str) -> list[Selector]:
    found = [each for way in (_named, _by_class, _by_looks) for each in way(dict(attributes))]
    found = [
        each._replace(doubt=each.doubt - 0.6)
        if each.doubt < 1.5 and tells_of(field, each.attributes[0][1])
        else each
        for each in found
    ]
    alone = _TAGS.get(name, BARE) - 0.7 * (name == "h1" and tells_of(field, "title name"))
    return [*sorted(found, key=lambda each: each.doubt), Selector((), alone)]


def _named(attributes: dict[str, str]) -> list[Selector]:
    found = []
    for name, value in attributes.items():
        doubt = _NAMING.get(name, 1.0 if _TESTING.fullmatch(name) else None)
        if doubt is not None and (kept := stable(value) if name == "id" else value) and len(kept) < 60:
            is_peculiar = name.startswith(("id", "data-")) and not _COMMON.fullmatch(kept)
            written = kept if name == "id" else literal(kept)
            found.append(Selector(((name, written),), doubt + 0.6 * kept.endswith("..."), is_peculiar))
            if name == "id" and kept != value and re.fullmatch(r"[\w:-]+", value):
                found.append(Selector(((name, value),), 2.6, True))
    return found


def _by_class(attributes: dict[str, str]) -> list[Selector]:
    words = _stable_words(attributes.get("class", ""))
    found = []
    for word in words:
        is_layout, is_common = bool(_LAYOUT.fullmatch(word)), bool(_COMMON.fullmatch(word))
        doubt = 2.3 if is_layout else 1.3 if is_common or word.endswith("...") else 1.0
        found.append(Selector((("class", word),), doubt, not (is_layout or is_common) and len(word) > 3))
    plain = [word for word in words if not word.endswith("...")]
    if 1 < len(plain) <= 4:
        doubt = min(each.doubt for each in found) + 0.3
        found.append(
            Selector(
                (("class", " ".join(plain)),), doubt, len(plain) > 2 or any(e.is_peculiar for e in found)
            )
        )
    if not words and (written := attributes.get("class", "").split()) and not _STATE.fullmatch(written[0]):
        found.append(Selector((("class", literal(written[0])),), 2.8, True))
    return found


def _by_looks(attributes: dict[str, str]) -> list[Selector]:
    looks = [(name, literal(value)) for name in _LOOKS if (value := attributes.get(name, "").strip())]
    found = [Selector((look,), 2.5) for look in looks[:2]]
    if len(looks) > 1:
        found.append(Selector(tuple(looks[:3]), 2.6, True))
    if 0 < len(style := attributes.get("style", "").strip()) < 50:
        found.append(Selector((("style", literal(style)),), 2.8))
    if start := re.match(r"(?:https?://[^/]+)?[./]*[A-Za-z_.-]{1,30}[/?]", attributes.get("href", "")):
        found.append(Selector((("href", f"{literal(start[0])}..."),), 1.8))
    return found


def literal(text: str, raw: bool = False) -> str:
    """Page text, written so that a template reads it as text. In a script, entities are not decoded."""
    if not raw:
        for mark, entity in (("&", "&amp;"), ("<", "&lt;"), ('"', "&quot;"), ("\\", "&#92;")):
            text = text.replace(mark, entity)
    text = re.sub(r"\$(?=[{<]|\Z)", r"\\$", text).replace("...", r"\...")
    text = f"&#42;{text[1:]}" if text.startswith("*") and not raw else text
    # A last dot would join an ellipsis that follows it.
    return f"{text[:-1]}&#46;" if text.endswith(".") and not text.endswith(r"\...") and not raw else text
