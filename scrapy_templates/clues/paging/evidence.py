"""The signs that a link or button leads to the next page, and what each is worth.

label    its text or caption means "next"        arrow   its text ends in an arrow
rel      it has rel="next"                       number  it is the number after the current page
name     a class, id or image is named "next"    pager   it stands in a pager
url      how its URL differs from the page's     widget  it belongs to a carousel or the like
loads    its label is "load more"
"""

import re
from functools import lru_cache

from ...markup import text_of
from ..anchors import Anchor
from .urls import Change
from .words import LONGEST_LABEL, Meaning, meaning_of

# A target is the next page if its signs add up to this. Each kind of sign counts once for a target.
ENOUGH = 8
# With this much, and a URL that agrees, it is not worth looking for a better one.
SURE = 15
_LABEL_WORTH = {Meaning.NEXT: 9, Meaning.OLDER: 8, Meaning.ARROW: 5, Meaning.DOUBLE_ARROW: 4, Meaning.MORE: 3}
URL_WORTH = {
    Change.ONE_UP: 4,
    Change.UP: 3,
    Change.NUMBERED: 3,
    Change.OTHER: 0,
    Change.DOWN: -1,
    Change.OTHER_SITE: -6,
}

_NAME_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_NEXT_NAME = re.compile(
    r"next(?:page|posts|link|btn|button)*|(?:page|pager|btn|link|go|nav)next|older|forward"
)
_OTHER_NAME = re.compile(r"prev(?:ious)?(?:page|posts|link|btn|button)*|last|first|newer")
_WIDGET = re.compile(
    r"carousel|slide|swiper|slick|owl-|gallery|lightbox|calendar|datepicker|month|wizard|step\b|(?:next|prev)[_-]?(?:post|article|story)\b",
    re.IGNORECASE,
)
_PAGER = re.compile(
    r"""(?:class|id|aria-label)=["']?[^"'<>]*(?:pagin|pager|paging|pagenav|page-?n(?:um|av)|pages\b)"""
)
_CURRENT = re.compile(r"(?<![a-z])(?:current|active|selected|cur|on|this)", re.IGNORECASE)
_NUMBER = re.compile(r"\W*(?:[^\W\d]{1,8}\W*)?(\d{1,6})\W*")
_LAST_NUMBERS = re.compile(r"(?:(\d{1,6})\W+)?(?<![\d.,:/])(\d{1,6})\W*(?:\(?current\)?\W*)?$", re.IGNORECASE)
_LOADS = re.compile(r"\b(?:load|laden|cargar|carregar|загрузить)\b", re.IGNORECASE)
_CAPTION_END = re.compile(r" [-–:(]")
_ARROWS = tuple(">›»→")
# How many characters before a link to search for its pager, and for a class named "next".
_NEARBY = 1500
NAME_REACH = 120
# The inside of most links: words, in a span or two at most.
_ONLY_WORDS = re.compile(
    r'(?:\s*<span(?: class="[^"<>]*")?>){0,2}([^<]{0,200})(?:</span>\s*){0,2}</(a|button)>'
)
_CAPTIONED = re.compile(r"(?:title|alt|aria-label)\s*=")

# Each sign that a link has, and its worth.
Signs = dict[str, int]


def is_plainly_signless(anchor: Anchor) -> bool:
    """Whether the raw markup shows that ``signs_of`` would find nothing.

    This is true of most links, which are then never parsed.
    """
    text = anchor.page.text
    start, end = anchor.tag.span()
    inside = _ONLY_WORDS.match(text, end)
    if not inside or inside[2] != anchor.name or _CAPTIONED.search(anchor.tag[0].lower()):
        return False
    nearby = text[max(0, start - NAME_REACH) : inside.end()]
    return not (label_may_be_a_sign(text_of(inside[1])) or "next" in nearby.lower())


def label_may_be_a_sign(label: str) -> bool:
    """Whether a link's text is a pager's word, an arrow or a page's number."""
    return len(label) <= LONGEST_LABEL and _short_label_may_be_a_sign(label)


# A site's menus are the same on every page.
@lru_cache(maxsize=4096)
def _short_label_may_be_a_sign(label: str) -> bool:
    return bool(meaning_of(label)) or label.endswith((*_ARROWS, "...", "…")) or _number(label) is not None


def caption_meaning(caption: str) -> Meaning | None:
    """Return what the first part of a caption says, as in "Next page - results 11 to 20"."""
    return meaning_of(_CAPTION_END.split(caption, maxsplit=1)[0])


def signs_of(anchor: Anchor, previous: Anchor | None, is_here: bool) -> Signs:
    """Return the signs in a link's markup.

    ``previous`` is the link before it, and ``is_here`` tells whether that one leads to this same page.
    """
    meanings = [meaning_of(anchor.text), *map(caption_meaning, anchor.captions)]
    rel = anchor.attributes.get("rel", "").lower().split()
    label = max((_LABEL_WORTH.get(meaning, 0) for meaning in meanings if meaning), default=0)
    if Meaning.ELSEWHERE in meanings and label < _LABEL_WORTH[Meaning.OLDER]:
        return {}
    # A long label is a title: its link may be to the next article, which is no page of a list.
    has_title = not label and len(anchor.text or anchor.attributes.get("title", "")) > 12
    signs = {"label": label} if label else {}
    if not label and len(anchor.text) < 30 and anchor.text.endswith(_ARROWS):
        signs["arrow"] = 2
    if Meaning.MORE in meanings and _LOADS.search(anchor.text):
        signs["loads"] = 2
    if "next" in rel:
        signs["rel"] = 5 if has_title else 9
    if _follows_current_number(anchor, previous, is_here):
        signs["number"] = 6
    if signs or "next" in anchor.page.text[max(0, anchor.tag.start() - NAME_REACH) : anchor.end].lower():
        return _with_names(anchor, signs, has_title)
    return signs


def _with_names(anchor: Anchor, signs: Signs, has_title: bool) -> Signs:
    """Add the signs in classes, ids and image files. A name such as "prev" cancels a weak label."""
    tags = [anchor.attributes, *anchor.inner, *anchor.wrappers[:1]]
    names = [
        f"{tag.get('class', '')} {tag.get('id', '')} {tag.get('src', '').rpartition('/')[2]}" for tag in tags
    ]
    words = [word.lower() for word in _NAME_WORDS.findall(" ".join(names))]
    says_next = any(map(_NEXT_NAME.fullmatch, words))
    says_other = any(map(_OTHER_NAME.fullmatch, words))
    if says_next and not says_other:
        signs["name"] = 3 if has_title else 5
    elif says_other and not says_next and signs.get("label", 0) < _LABEL_WORTH[Meaning.OLDER]:
        signs.pop("label", None)
    if not signs:
        return signs
    wrapper_classes = [wrapper.get("class", "") for wrapper in anchor.wrappers]
    if _WIDGET.search(" ".join(names + wrapper_classes)):
        signs["widget"] = -6
    if _is_in_a_pager(anchor):
        signs["pager"] = 1 if has_title else 3
    return signs


def _is_in_a_pager(anchor: Anchor) -> bool:
    """Whether the link, or a tag shortly before it, is named as a pager."""
    nearby = anchor.page.text[max(0, anchor.tag.start() - _NEARBY) : anchor.tag.end()].lower()
    # Every such name holds "pag", so the slow search can begin at the first tag that does.
    first = nearby.find("pag")
    return first >= 0 and bool(_PAGER.search(nearby, nearby.rfind("<", 0, first) + 1))


def _follows_current_number(anchor: Anchor, previous: Anchor | None, is_here: bool) -> bool:
    """Whether the link's number is one more than the current page's, which stands just before it."""
    number = _number(anchor.text)
    # In ASP.NET, the "..." after a block of numbers is a postback that names its page.
    if anchor.text in ("...", "…") and (postback := re.search(r"Page\$(\d{1,6})", anchor.href or "")):
        number = int(postback[1])
    if number is None:
        return False
    if unlinked := _LAST_NUMBERS.search(_text_before(anchor, previous)):
        last_but_one, last = unlinked.groups()
        # Several numbers in a row that are not links are the days of a calendar.
        is_calendar = last_but_one is not None and int(last_but_one) == number - 2
        return int(last) == number - 1 and not is_calendar
    if previous is None or _number(previous.text) != number - 1:
        return False
    return is_here or _is_marked_current(previous)


def _text_before(anchor: Anchor, previous: Anchor | None) -> str:
    """Return the text between the previous link and this one, or its end if it is long."""
    start = max(previous.end if previous else 0, anchor.tag.start() - _NEARBY // 3)
    markup = anchor.page.text[start : anchor.tag.start()]
    if previous is None or start != previous.end:
        markup = markup.partition(">")[2]  # It may begin in the middle of a tag.
    return text_of(markup)


def _number(label: str) -> int | None:
    """Return the number in a label such as "3", "[3]" or "Page 3"."""
    found = _NUMBER.fullmatch(label.removesuffix("(current)")) if len(label) < 24 else None
    return int(found[1]) if found else None


def _is_marked_current(anchor: Anchor) -> bool:
    tags = [anchor.attributes, *anchor.wrappers[:1], *anchor.inner[:1]]
    return anchor.href is None or any(
        "aria-current" in tag or _CURRENT.search(tag.get("class", "")) for tag in tags
    )
