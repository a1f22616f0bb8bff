"""The names of the months in every language that dateparser knows."""

import re
import unicodedata
from functools import cache
from importlib import import_module
from typing import Any

# The month that a name means, by the code of each language that has the name.
Months = dict[str, int]

_ENGLISH = "january february march april may june july august september october november december"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii"
_ENGLISH_NAMES = {
    name: number for number, full in enumerate(_ENGLISH.split(), 1) for name in (full, full[:3])
} | {"sept": 9}
_ROMAN_NUMBERS = {name: number for number, name in enumerate(_ROMAN.split(), 1)}
# dateparser lists its languages by their share of the web. A name that one of the first has is theirs.
_COMMON_LANGUAGES = 50
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\s\d.,;:/|()\[\]'\"·•׳॰—~^@&-]+")


def words_of(text: str) -> list[str]:
    """The words of a text, in lower case and without accents."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())


def months_named(words: list[str], may_be_roman: bool = False) -> Months:
    """What these words mean in each language in which they name a month."""
    name = "".join(words)
    if not name:
        return {}
    if name in _ENGLISH_NAMES:
        return {"en": _ENGLISH_NAMES[name]}
    if name in _ROMAN_NUMBERS:
        return {"la": _ROMAN_NUMBERS[name]} if may_be_roman else {}
    return _names(common=True).get(name) or _names(common=False).get(name, {})


def is_language(code: str) -> bool:
    from dateparser.data.languages_info import language_order

    return code in language_order


@cache
def _names(common: bool) -> dict[str, Months]:
    from dateparser.data.languages_info import language_order

    languages = language_order[:_COMMON_LANGUAGES] if common else language_order[_COMMON_LANGUAGES:]
    names: dict[str, Months] = {}
    for language in languages:
        info = import_module(f"dateparser.data.date_translation_data.{language}").info
        for vocabulary in [info, *info.get("locale_specific", {}).values()]:
            _add_names(language, vocabulary, names)
    return names


def _add_names(language: str, vocabulary: dict[str, Any], names: dict[str, Months]) -> None:
    for number, month in enumerate(_ENGLISH.split(), 1):
        for name in vocabulary.get(month, ()):
            if not any(map(str.isdigit, name)):
                names.setdefault("".join(words_of(name)), {})[language] = number
