"""The signs that a link or button leads to the next page, and what each is worth."""

import re

from ...markup import text_of
from ..anchors import Anchor
from .urls import Step
from .words import Meaning, meaning_of

# A target is the next page if its signs add up to this. Each kind of sign counts once for a target.
ENOUGH = 8
# With this much, and a URL that agrees, it is not worth looking for a better one.
SURE = 15
_LABELS = {Meaning.NEXT: 9, Meaning.OLDER: 8, Meaning.ARROW: 5, Meaning.DOUBLE_ARROW: 4, Meaning.MORE: 3}
STEPS = {Step.ONE_UP: 4, Step.UP: 3, Step.NUMBERED: 3, Step.OTHER: 0, Step.DOWN: -1, Step.OTHER_SITE: -6}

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
    r"""(?:class|id|aria-label)=["']?[^"'<>]*(?:pagin|pager|paging|pagenav|page-?n(?:um|av)|pages\b)""", re.I
)
_CURRENT = re.compile(r"(?<![a-z])(?:current|active|selected|cur|on|this)", re.IGNORECASE)
_NUMBER = re.compile(r"\W*(?:[^\W\d]{1,8}\W*)?(\d{1,6})\W*")
_LAST_NUMBERS = re.compile(r"(?:(\d{1,6})\W+)?(?<![\d.,:/])(\d{1,6})\W*(?:\(?current\)?\W*)?$", re.IGNORECASE)
_CAPTION_END = re.compile(r" [-–:(]")
_ARROWS = tuple(">›»→")
_NEARBY = 1500
NAME_REACH = 120
# The inside of most links: words, in a span or two at most.
_ONLY_WORDS = re.compile(
    r'(?:\s*<span(?: class="[^"<>]*")?>){0,2}([^<]{0,200})(?:</span>\s*){0,2}</(a|button)>'
)
_CAPTIONED = re.compile(r"(?:title|alt|aria-label)\s*=")

Signs = dict[str, int]


def is_plainly_signless(anchor: Anchor) -> bool:
    """Whether ``signs_of`` would find nothing. The raw markup tells, so most links are never parsed."""
    text, (start, end) = anchor.page.text, anchor.tag.span()
    inside = _ONLY_WORDS.match(text, end)
    if not inside or inside[2] != anchor.name or _CAPTIONED.search(anchor.tag[0].lower()):
        return False
    label = text_of(inside[1])
    return not (
        meaning_of(label)
        or label.endswith((*_ARROWS, "...", "…"))
        or _number(label) is not None
        or "next" in text[max(0, start - NAME_REACH) : inside.end()].lower()
    )


def signs_of(anchor: Anchor, previous: Anchor | None, is_here: bool) -> Signs:
    """The signs in the markup. ``is_here`` tells whether the previous link leads to this very page."""
    meanings = [
        meaning_of(anchor.text),
        *(meaning_of(_CAPTION_END.split(each)[0]) for each in anchor.captions),
    ]
    rel = anchor.attributes.get("rel", "").lower().split()
    label = max((_LABELS.get(meaning, 0) for meaning in meanings if meaning), default=0)
    if Meaning.ELSEWHERE in meanings and label < _LABELS[Meaning.OLDER]:
        return {}
    # A long label is a title: its link may be to the next article, which is no page of a list.
    titled = not label and len(anchor.text or anchor.attributes.get("title", "")) > 12
    signs = {"label": label} if label else {}
    if not label and len(anchor.text) < 30 and anchor.text.endswith(_ARROWS):
        signs["arrow"] = 2
    if "next" in rel:
        signs["rel"] = 5 if titled else 9
    if _follows_current_number(anchor, previous, is_here):
        signs["number"] = 6
    if signs or "next" in anchor.page.text[max(0, anchor.tag.start() - NAME_REACH) : anchor.end].lower():
        return _with_names(anchor, signs, titled)
    return signs


def _with_names(anchor: Anchor, signs: Signs, titled: bool) -> Signs:
    """Add what classes, ids and image files say."""
    tags = [anchor.attributes, *anchor.inner, *anchor.wrappers[:1]]
    names = [
        f"{tag.get('class', '')} {tag.get('id', '')} {tag.get('src', '').rpartition('/')[2]}" for tag in tags
    ]
    words = [word.lower() for word in _NAME_WORDS.findall(" ".join(names))]
    says_next, says_other = any(map(_NEXT_NAME.fullmatch, words)), any(map(_OTHER_NAME.fullmatch, words))
    start = anchor.tag.start()
    in_pager = _PAGER.search(anchor.page.text, max(0, start - _NEARBY), anchor.tag.end())
    if says_next and not says_other:
        signs["name"] = 3 if titled else 5
    elif says_other and not says_next and signs.get("label", 0) < _LABELS[Meaning.OLDER]:
        signs.pop("label", None)
    if signs and _WIDGET.search(" ".join([*names, *(each.get("class", "") for each in anchor.wrappers)])):
        signs["widget"] = -6
    if signs and in_pager:
        signs["pager"] = 1 if titled else 3
    return signs


def _follows_current_number(anchor: Anchor, previous: Anchor | None, is_here: bool) -> bool:
    number = _number(anchor.text)
    if anchor.text in ("...", "…") and (page := re.search(r"Page\$(\d{1,6})", anchor.href or "")):
        number = int(page[1])
    if number is None:
        return False
    start = max(previous.end if previous else 0, anchor.tag.start() - _NEARBY // 3)
    between = anchor.page.text[start : anchor.tag.start()]
    between = text_of(between if previous and start == previous.end else between.partition(">")[2])
    if shown := _LAST_NUMBERS.search(between):
        # Several numbers that are no links are the days of a calendar.
        return int(shown[2]) == number - 1 and not (shown[1] and int(shown[1]) == number - 2)
    return bool(
        previous and _number(previous.text) == number - 1 and (is_here or _is_marked_current(previous))
    )


def _number(label: str) -> int | None:
    found = _NUMBER.fullmatch(label.removesuffix("(current)")) if len(label) < 24 else None
    return int(found[1]) if found else None


def _is_marked_current(anchor: Anchor) -> bool:
    tags = [anchor.attributes, *anchor.wrappers[:1], *anchor.inner[:1]]
    return anchor.href is None or any(
        "aria-current" in tag or _CURRENT.search(tag.get("class", "")) for tag in tags
    )
