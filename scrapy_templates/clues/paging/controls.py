"""Next and "load more" controls whose URL is in a ``data-`` attribute or a plain handler, and in no href."""

import re
from collections.abc import Iterator

from ...markup import Page
from ...markup.syntax import TOKEN
from ..anchors import Anchor
from ..links import Found
from .calendars import turns_a_calendar
from .evidence import ENOUGH, URL_WORTH, Signs, signs_of
from .urls import Change, change_between

_MAY_HOLD_URL = re.compile(
    r"""\s(?:(?:data-(?!src)[\w-]{1,40}|hx-get)\s*=\s*["']?[^\s"'<>/?]{0,80}[/?]|onclick\s*=)""",
    re.IGNORECASE,
)
_URL = re.compile(r"(?:https?://|\.{0,2}/|[\w./-]*\?|[\w-]+/)[^\s{}<>]*", re.IGNORECASE)
_OTHER_URL_NAME = re.compile(
    r"src|im(?:g|age)|icon|thumb|track|analytic|prev|first|last|current|base|login|template|post|delete"
)
_HANDLER = re.compile(
    r"""\s*(?:javascript:\s*)?(?:(?:window|document|self|top)\.)?location
    (?:(?:\.href)?\s*=|\.(?:assign|replace)\()\s*(["'])(?P<url>[^"'\\]+)\1
    \s*\)?[\s;]*(?:return\s+false[\s;]*)?""",
    re.VERBOSE,
)
_LOAD_MORE_NAME = re.compile(r"load.?more|infinite.?scroll", re.IGNORECASE)
_LONGEST_TAG = 2000


def find_control(page: Page, found: Found) -> str | None:
    """Return the URL of the best such control, if it is good enough. ``found`` is told of a disabled one."""
    best, best_worth = None, ENOUGH - 1
    for control in _controls(page):
        for attribute, written in _urls_of(control):
            signs = _signs(control, attribute)
            url = found.resolve(written, page) if signs and "widget" not in signs else None
            if url is None or turns_a_calendar(control, url):
                continue
            change = change_between(page.url or "", url)
            worth = sum(signs.values()) + URL_WORTH[change]
            # A bare endpoint, to which a script adds the page's number, is no next page.
            names_a_page = "?" in url or re.search(r"[0-9]", url.split("/", 3)[-1])
            if change is Change.SAME or (not names_a_page and signs.get("label", 0) < ENOUGH):
                continue
            if control.is_disabled:
                found.disabled |= worth >= ENOUGH
            elif worth > best_worth:
                best, best_worth = url, worth
    return best


def _controls(page: Page) -> Iterator[Anchor]:
    """Yield the elements, of any name, that may hold a URL in such a place."""
    end = 0
    for hint in _MAY_HOLD_URL.finditer(page.text):
        at = hint.start()
        start = page.text.rfind("<", max(end, at - _LONGEST_TAG), at) if at > end else -1
        tag = TOKEN.match(page.text, start, at + _LONGEST_TAG) if start >= 0 else None
        if tag and tag["name"] and not tag["closing"] and tag.end() > at:
            end = tag.end()
            if not page.document.hiding(start):
                yield Anchor(page, tag)


def _urls_of(control: Anchor) -> Iterator[tuple[str, str]]:
    """Yield the name of each attribute that holds a URL, with that URL as written."""
    if control.attributes.get("data-method", "get").lower() != "get":
        return
    for name, value in control.attributes.items():
        if name == "onclick" and (handler := _HANDLER.fullmatch(value)):
            yield name, handler["url"]
        elif _may_name_next_page(name) and _URL.fullmatch(value.strip()):
            yield name, value.strip()


def _may_name_next_page(attribute: str) -> bool:
    is_for_scripts = attribute.startswith(("data-", "hx-get"))
    return is_for_scripts and ("next" in attribute or not _OTHER_URL_NAME.search(attribute))


def _signs(control: Anchor, attribute: str) -> Signs:
    """Return the signs of a link, and those that only such a control has."""
    signs = signs_of(control, None, False)
    signs.pop("number", None)
    names = f"{attribute} {control.attributes.get('class', '')} {control.attributes.get('id', '')}"
    if "next" in attribute or _LOAD_MORE_NAME.search(names):
        signs["name"] = 5
    if "loads" in signs:
        signs["loads"] = 5
    elif "label" in signs:  # Its URL is there for a script, which a plain "More" link's is not.
        signs["script"] = 2
    return signs
