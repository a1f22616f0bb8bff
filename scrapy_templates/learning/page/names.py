"""What the names in a page's classes and ids say, and how far they can be expected on other pages."""

import re
from functools import lru_cache

from scrapy_templates.learning.page.tree import Node

_STATE = re.compile(
    r"(?:.*[_-])?(?:odd|even|first|last|active|selected|current|alt|open|hidden|lazy\w*|loaded|new|on|off|"
    r"online|offline|enabled|disabled|checked|closed|expanded|collapsed|visible|hover|featured|sticky)\d?|"
    r"(?:is|has|no)-.*",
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
