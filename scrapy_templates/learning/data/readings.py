"""Finds a shown value in a page's data, with the filters that give it back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, NamedTuple

from scrapy_templates.filters import Refusals
from scrapy_templates.learning.data.places import PageData, Place, written
from scrapy_templates.learning.data.vocabulary import is_address, is_linked
from scrapy_templates.learning.page.spots import is_link_to
from scrapy_templates.learning.page.tree import bare
from scrapy_templates.markup import collapse
from scrapy_templates.template.syntax import Gap, build

_FILTERS_BY_TYPE: dict[type, tuple[str, ...]] = {
    int: ("|int", "|number"),
    float: ("|float", "|float:.", "|float:,", "|number"),
    Decimal: ("|price", "|price:.", "|price:,"),
    date: ("|date", "|date:dmy", "|date:mdy"),
}
_SEPARATORS = (",", ";", "|", "/", ">")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_LONGEST_TYPED_TEXT = 60
# The most characters around a value that a text pattern spells out.
_LONGEST_AFFIX = 30
_MOST_TEXTS = 30
_SECONDS_IN_A_DAY = 86_400


@dataclass(frozen=True)
class Reading:
    """How a string or a number becomes a field's value: the filters, and the words around the capture."""

    filters: str = ""
    before: str = ""
    after: str = ""
    # The value is text, but the data may have a number.
    wants_text: bool = False
    # The filters make a list of one string.
    splits: bool = False
    # The value is all the members of an array, with this between them.
    joined_by: str | None = None

    @property
    def is_partial(self) -> bool:
        return bool(self.before or self.after)


class Finding(NamedTuple):
    """A place that has a shown value, or a member of a shown list."""

    place: Place
    reading: Reading


@lru_cache(maxsize=1024)
def capture(field: str, filters: str) -> Gap:
    return build.capture(field, filters)


def findings(data: PageData, value: Any) -> list[Finding]:
    """The places of a value, in page order. Of a list, those of a few members, and strings that hold all."""
    if not isinstance(value, list):
        return list(_of_one_value(data, value)) if bare(value) else []
    members = [member for member in value if bare(member)]
    if not members:
        return []
    found = list(_in_one_string(data, members))
    for member in dict.fromkeys([members[0], members[len(members) // 2], members[-1]]):
        found += _of_one_value(data, member)
    return found


def is_same(given: Any, wanted: Any) -> bool:
    """Whether a template gave one value as it was shown, but for white space."""
    if isinstance(given, list | dict) or isinstance(given, bool) != isinstance(wanted, bool):
        return False
    if not isinstance(wanted, str):
        return bool(given == wanted)
    return bare(given) == bare(wanted) or is_link_to(str(given), wanted.strip())


def share_given_back(given: Any, wanted: Any) -> float:
    """1 for the shown value and 0 for another; for lists, the share of members that both have."""
    if not isinstance(wanted, list):
        return float(is_same(given, wanted) or (wanted is None and given == []))
    ours = [member for member in (given if isinstance(given, list) else [given]) if bare(member)]
    theirs = [member for member in wanted if bare(member)]
    if len(ours) == len(theirs) and all(map(is_same, ours, theirs)):
        return 1.0
    common = set(map(bare, ours)) & set(map(bare, theirs))
    return min(0.95, 2 * len(common) / (len(ours) + len(theirs)))


def plain_reading(place: Place) -> Reading:
    """The reading for a value that is wanted as it is, but without markup."""
    if not isinstance(place.value, str):
        return Reading()
    has_markup = re.search(r"</?[a-zA-Z][^<>]*>|&#?\w+;", place.value)
    return Reading("|text" if has_markup or _may_have_markup(place) else "", wants_text=True)


def _may_have_markup(place: Place) -> bool:
    """JSON-LD is often written by an HTML template, so the next page's words may have entities."""
    text = place.value
    is_words = isinstance(text, str) and not is_address(text) and re.search(r"[^\W\d]{2}", text)
    return bool(is_words) and is_linked(place)


def _of_one_value(data: PageData, value: Any) -> Iterator[Finding]:
    if isinstance(value, bool):
        yield from (Finding(place, Reading()) for place in data.scalars if place.value is value)
    elif isinstance(value, str):
        whole = list(_as_whole_text(data, value))
        yield from whole
        if not whole:
            yield from _as_equal_number(data, value)
            yield from _as_link(data, value)
            yield from _as_joined_members(data, value)
            yield from _as_part_of_text(data, value)
    else:
        yield from _as_typed(data, value)


def filtered(data: PageData, scalar: Any, filters: str) -> Any:
    chain = capture("value", filters).chain
    assert chain
    return chain.apply_value(scalar, data.page, Refusals())


def _as_whole_text(data: PageData, value: str) -> Iterator[Finding]:
    @cache
    def reading_of(text: str, may_have_markup: bool) -> Reading | None:
        for filters in ("|text", "|text|text", "") if may_have_markup else ("", "|text", "|text|text"):
            if is_same(filtered(data, text, filters), value):
                return Reading(filters, wants_text=True)
        return None

    for place in data.by_letters.get(bare(value), ()):
        if reading := reading_of(written(place.value), _may_have_markup(place)):
            yield Finding(place, reading)


def _as_equal_number(data: PageData, value: str) -> Iterator[Finding]:
    """A text such as "249" where the data has 249.0, which is how a browser shows that number."""
    if re.fullmatch(r"-?\d{1,15}(?:\.\d{1,15})?", value):
        for place in data.scalars:
            if isinstance(place.value, float) and is_same(filtered(data, place.value, "|number"), value):
                yield Finding(place, Reading("|number"))


def _as_link(data: PageData, value: str) -> Iterator[Finding]:
    if "://" not in value:
        return
    for letters, places in data.by_letters.items():
        if is_link_to(letters, value.strip()) and is_same(filtered(data, letters, "|url"), value):
            yield from (Finding(place, Reading("|url", wants_text=True)) for place in places)


def _as_joined_members(data: PageData, value: str) -> Iterator[Finding]:
    """A text such as "Red, Blue" where the data has an array, or a long text that it has in paragraphs."""
    for separator in _SEPARATORS:
        if joint := re.search(rf" ?{re.escape(separator)} ?", value):
            for place, reading in _as_whole_text(data, value[: joint.start()]):
                yield Finding(place, replace(reading, joined_by=joint[0]))
    wanted = bare(value)
    if len(wanted) > _LONGEST_TYPED_TEXT:
        for letters, places in data.by_letters.items():
            if len(letters) > 10 and wanted.startswith(letters):
                yield from (Finding(place, replace(plain_reading(place), joined_by=" ")) for place in places)


def _as_part_of_text(data: PageData, value: str) -> Iterator[Finding]:
    wanted, text = bare(value), collapse(value)
    whole_words = re.compile(rf"(?<![^\W_]){re.escape(text)}(?![^\W_])")
    holders = [each for each in data.by_letters if wanted in each]
    for letters in sorted(holders, key=len)[:_MOST_TEXTS]:
        for place in data.by_letters[letters]:
            whole = collapse(written(place.value))
            found = whole_words.search(whole)
            if not isinstance(place.value, str) or not found:
                continue
            if reading := _among_words(whole, found, plain_reading(place)):
                yield Finding(place, reading)


def _among_words(whole: str, found: re.Match[str], reading: Reading) -> Reading | None:
    """The reading with the words around a value; None unless other pages may have the same words."""
    before, after = whole[: found.start()], whole[found.end() :]
    if max(len(before), len(after)) > _LONGEST_AFFIX or re.search(r"[\d<]|&#?\w+;", before + after):
        return None
    return replace(reading, before=before, after=after)


def _as_typed(data: PageData, value: int | float | Decimal | date) -> Iterator[Finding]:
    all_filters = next(filters for kind, filters in _FILTERS_BY_TYPE.items() if isinstance(value, kind))
    if isinstance(value, date):
        texts = [each for each in data.by_letters if _may_be_date(each, value)]
    else:
        texts = [each for each in data.by_letters if _may_be_number(each, value)]
    for letters in sorted(texts, key=len)[:_MOST_TEXTS]:
        readings: dict[tuple[type, Any], Reading | None] = {}
        for place in data.by_letters[letters]:
            key = (type(place.value), place.value)
            if key not in readings:
                readings[key] = _typed_reading(data, place.value, value, all_filters)
            if reading := readings[key]:
                yield Finding(place, reading)


def _typed_reading(data: PageData, scalar: Any, value: Any, all_filters: tuple[str, ...]) -> Reading | None:
    for filters in all_filters:
        if filtered(data, scalar, filters) == value:
            return Reading(filters)
    # A number may be glued to letters, as in the duration "PT45M".
    whole = collapse(written(scalar))
    found = _NUMBER.search(whole)
    if found and filtered(data, found[0], all_filters[0]) == value:
        return _among_words(whole, found, Reading(all_filters[0]))
    return None


def _may_be_number(letters: str, value: int | float | Decimal) -> bool:
    digits = str(value).lstrip("-").replace(".", "").strip("0")
    if len(letters) > _LONGEST_TYPED_TEXT or (digits[:1] or "0") not in letters:
        return False
    return re.sub(r"\D", "", letters).strip("0") == digits


def _may_be_date(letters: str, value: date) -> bool:
    if letters.isdecimal() and len(letters) in (10, 13):
        # A Unix timestamp, in seconds or milliseconds.
        return abs(int(letters[:10]) // _SECONDS_IN_A_DAY - (value - date(1970, 1, 1)).days) <= 1
    if re.match(r"\d{4}-\d\d-\d\d", letters):
        return letters.startswith(value.isoformat())
    is_short = len(letters) < _LONGEST_TYPED_TEXT
    return is_short and str(value.year) in letters and str(value.day) in letters


def _in_one_string(data: PageData, members: list[Any]) -> Iterator[Finding]:
    """Strings that hold a whole list, with separators or tags between its members."""
    first, last = bare(members[0]), bare(members[-1])
    if len(members) < 2 or not isinstance(members[0], str):
        return
    holders = [each for each in data.by_letters if first in each and last in each]
    choices = [f"|text|split:{separator}" for separator in _SEPARATORS]
    for letters in sorted(holders, key=len)[:_MOST_TEXTS]:
        for place in data.by_letters[letters][:_MOST_TEXTS]:
            for filters in ["|lines", *choices]:
                if share_given_back(filtered(data, place.value, filters), members) > 0.7:
                    yield Finding(place, Reading(filters, splits=True))
                    break
