"""Works out which paging clue would suit a page, from the cursor or the total that it shows."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from ...data import data_in, is_json_page
from ...markup import Page, PageLike, text_of
from ..clue import Clue
from .declared import MORE_KEY, Envelope, envelopes_in, plain_key, says_no_more, url_in
from .next import Next
from .parameters import parameters_of
from .sent import request_of
from .unlinked import Cursor, Increment

# Keys and parameters are matched in lower case, without their punctuation.
_CURSOR_KEY = re.compile(
    r"(?:end|next)cursor(?:mark)?|next(?:page)?token|continuation(?:token)?|scrollid|after|cursor|next"
)
_CURSOR_PARAMETER = re.compile(r"\w*cursor(?:mark)?|(?:starting)?after|(?:next|page|continuation)\w*token")
_PAGE = re.compile(r"(?:current)?page(?:no|num|number|index)?|paged|p|pg")
_OFFSET = re.compile(r"(?:page)?offset|skip|start(?:index|at)?|from")
_TOTAL = re.compile(r"total(?:count|results?|items|records|hits|elements)?|count|numfound|nbhits")
_PAGES = re.compile(r"(?:total|num|nb|max)pages|pagecount|pages|lastpage")

_CURSOR_ATTRIBUTE = re.compile(
    r"""<([a-z][a-z0-9]*)\s[^<>]{0,500}?\b(data-(?:next-|end-)?(?:cursor|page-token))=["']?[^\s"'<>]"""
)
_PAGE_OF = re.compile(r"\bpage (\d{1,6}) ?(?:of|/) ?(\d{1,6})\b", re.IGNORECASE)
_SHOWN_OF = re.compile(
    r"(?:\b\d{1,9} ?(?:[-–]|to) ?|\bshowing )(\d{1,9}) (?:out )?of (?:about )?"
    r"(\d{1,3}(?:,\d{3}){1,3}|\d{1,9})\b",
    re.IGNORECASE,
)
# App state keeps its lists further down than an API does.
_DEEPEST = 8


class Suggestion(NamedTuple):
    """A paging clue for a page, as its class and arguments."""

    kind: Literal["Next", "Increment", "Cursor"]
    # The parameter to change.
    name: str = ""
    by: Literal[1, "records"] = 1
    start: int | None = None
    # The source of a Cursor's template.
    template: str = ""
    # The key, attribute or words on the page that tell of more pages.
    evidence: str = ""
    # The request has no such parameter yet, so ``name`` is only the usual one. Try it before relying on it.
    is_name_guessed: bool = False

    def clue(self) -> Clue:
        """Return the clue itself. Its ``repr`` is the code for a spider."""
        if self.kind == "Increment":
            return Increment(self.name, self.by, self.start)
        return Cursor(self.name, self.template) if self.kind == "Cursor" else Next()


def suggest_paging(response: PageLike, count: int) -> Suggestion | None:
    """Return the clue for a list's page that has ``count`` records, or ``None`` if it shows no next page."""
    return Suggestion("Next") if Next().find(response).links else suggest_unlinked(response, count)


def suggest_unlinked(response: PageLike, count: int) -> Suggestion | None:
    """As ``suggest_paging``, for a page on which ``Next()`` is known to find nothing."""
    page = Page(response)
    sent = parameters_of(request_of(response, page.url or ""))
    for source in data_in(page, 0, len(page.text)):
        envelopes = list(envelopes_in(source.value, _DEEPEST))
        # A script's settings have keys such as "count" and "cursor" too.
        if not is_json_page(page) and not _has_list_of(count, envelopes):
            continue
        if any(says_no_more(envelope.members) for envelope in envelopes):
            return None
        if suggestion := _by_cursor(envelopes, sent) or _by_total(envelopes, sent, count):
            return suggestion
    return None if is_json_page(page) else _by_markup(page, sent)


def _has_list_of(count: int, envelopes: list[Envelope]) -> bool:
    values = [value for envelope in envelopes for value in envelope.members.values()]
    return any(isinstance(value, list) and len(value) == count for value in values)


class _Member(NamedTuple):
    envelope: Envelope
    key: str
    value: Any


def _members(envelopes: list[Envelope], keys: re.Pattern[str]) -> Iterator[_Member]:
    for envelope in envelopes:
        for key, value in envelope.members.items():
            if keys.fullmatch(plain_key(key)):
                yield _Member(envelope, key, value)


def _number(envelopes: list[Envelope], keys: re.Pattern[str]) -> _Member | None:
    """Return the first whole number under one of these keys."""
    for member in _members(envelopes, keys):
        if (number := _whole(member.value)) is not None:
            return member._replace(value=number)
    return None


def _whole(value: Any) -> int | None:
    return (
        int(str(value)) if isinstance(value, str | int) and re.fullmatch("[0-9]{1,15}", str(value)) else None
    )


def _sent_name(sent: dict[str, Any], names: re.Pattern[str]) -> str | None:
    return next((name for name in sent if names.fullmatch(plain_key(name))), None)


def _by_cursor(envelopes: list[Envelope], sent: dict[str, Any]) -> Suggestion | None:
    cursors = []
    for member in _members(envelopes, _CURSOR_KEY):
        is_page_number = plain_key(member.key) == "next" and _whole(member.value) is not None
        is_token = isinstance(member.value, str | int) and not isinstance(member.value, bool)
        is_plain_key = re.fullmatch(r"[\w.-]+", "".join([*member.envelope.path, member.key]))
        if is_token and member.value and is_plain_key and not is_page_number and not url_in(member.value):
            cursors.append(member)
    if not cursors:
        return None
    # Beside "next_cursor", a bare "cursor" is that of this page.
    cursor = min(cursors, key=lambda member: plain_key(member.key) == "cursor")
    flags = [
        f"{json.dumps(each.key)}: true, "
        for each in _members([cursor.envelope], MORE_KEY)
        if each.value is True
    ]
    template = f'{{{"".join(flags)}"{cursor.key}": ${{cursor}}}}'
    for key in reversed(cursor.envelope.path):  # The records may have cursors of their own.
        template = f'{{"{key}": {template}}}'
    name = _sent_name(sent, _CURSOR_PARAMETER)
    usual = _usual_parameter(cursor.key)
    return Suggestion(
        "Cursor", name or usual, template=template, evidence=cursor.key, is_name_guessed=not name
    )


def _usual_parameter(key: str) -> str:
    """Return the parameter that mostly goes with a cursor's key, as "pageToken" with "nextPageToken"."""
    if plain_key(key) == "endcursor":
        return "after"
    if plain_key(key) == "nexttoken":
        return key
    rest = re.sub(r"^_?(?:next)?[_-]?", "", key, flags=re.IGNORECASE)
    return rest[:1].lower() + rest[1:] or "cursor"


def _by_total(envelopes: list[Envelope], sent: dict[str, Any], count: int) -> Suggestion | None:
    page, offset = _number(envelopes, _PAGE), _number(envelopes, _OFFSET)
    page_number = page.value if page else _whole(sent.get(_sent_name(sent, _PAGE) or "")) or 1
    skipped = offset.value if offset else _whole(sent.get(_sent_name(sent, _OFFSET) or "")) or 0
    signs = [member for member in _members(envelopes, MORE_KEY) if member.value is True]
    if following := _number(envelopes, re.compile("next(?:page)?")):
        signs += [following] if following.value > page_number else []
    if pages := _number(envelopes, _PAGES):
        signs += [pages] if pages.value > max(page_number, 1) else []
    else:
        shown = max(skipped + count, page_number * count)
        signs += [each for each in _members(envelopes, _TOTAL) if (_whole(each.value) or 0) > shown]
    if not signs:
        return None
    suggestion = _increment(sent, signs[0].key)
    if suggestion.is_name_guessed and offset and not page:
        return suggestion._replace(name=offset.key, by="records", start=offset.value or None)
    if suggestion.is_name_guessed and page:
        name = "page" if "current" in page.key.lower() else page.key
        return suggestion._replace(name=name, start=None if page.value == 1 else page.value)
    return suggestion


def _increment(sent: dict[str, Any], evidence: str) -> Suggestion:
    """Return an Increment of the request's page number or offset, or else of "page"."""
    numbers = {name: value for name, value in sent.items() if _whole(value) is not None}
    if name := _sent_name(numbers, _PAGE):
        return Suggestion("Increment", name, evidence=evidence)
    if name := _sent_name(numbers, _OFFSET):
        return Suggestion("Increment", name, by="records", evidence=evidence)
    return Suggestion("Increment", "page", evidence=evidence, is_name_guessed=True)


def _by_markup(page: Page, sent: dict[str, Any]) -> Suggestion | None:
    if holder := _CURSOR_ATTRIBUTE.search(page.text):
        name, template = _sent_name(sent, _CURSOR_PARAMETER), f'<{holder[1]} {holder[2]}="${{cursor}}">'
        return Suggestion(
            "Cursor", name or "cursor", template=template, evidence=holder[2], is_name_guessed=not name
        )
    text = text_of(page.text)
    progress = _PAGE_OF.search(text) or _SHOWN_OF.search(text)
    if progress and int(progress[1]) < int(progress[2].replace(",", "")):
        return _increment(sent, progress[0])
    return None
