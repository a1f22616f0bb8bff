"""How a value's own tags make its text look: hidden, struck out or raised.

No style sheet is read, so a class counts only if its name is a usual one for that look.
"""

import re
from collections import Counter
from enum import Flag, auto
from functools import lru_cache
from typing import NamedTuple

from ..markup import Fragment, Token, Verbatim, attributes, collapse, decode_entities, name_of, scan
from ..markup.document import Document
from ..markup.ends import Elements
from ..markup.names import INLINE, VOID


class Look(Flag):
    PLAIN = 0
    HIDDEN = auto()
    # Hidden by a class, as text for screen readers is.
    HIDDEN_BY_CLASS = auto()
    STRUCK = auto()
    RAISED = auto()
    # Set as cents often are, though such an element may hold anything.
    SMALL = auto()

    UNSEEN = HIDDEN | HIDDEN_BY_CLASS


class Run(NamedTuple):
    """The text between two tags."""

    text: str
    look: Look = Look.PLAIN


# Stands for a tag that keeps words apart, such as <br> or <div>.
BREAK = Run("\n")

_LOOKS_OF_TAGS = {
    **dict.fromkeys(["template", "noscript", "title", "desc"], Look.HIDDEN),
    **dict.fromkeys(["s", "del", "strike"], Look.STRUCK),
    **dict.fromkeys(["small", "sub"], Look.SMALL),
    "sup": Look.RAISED,
}
_WITHOUT_BREAK = INLINE | {"script", "style", "meta", "link", "template", "noscript"}
_LOOKS_OF_STYLES = {
    Look.HIDDEN: re.compile(r"(?:^|;)(?:display:none|visibility:(?:hidden|collapse))"),
    Look.STRUCK: re.compile(r"line-through"),
    Look.RAISED: re.compile(r"vertical-align:super"),
    Look.SMALL: re.compile(r"vertical-align:(?:text-)?top"),
}
_FORMER = "(?:old|was|former|previous|before|compare(?:-?at)?|rrp|msrp)"
# Each is searched for in one class name, whose words are in lower case and joined by hyphens.
_LOOKS_OF_CLASSES = {
    Look.HIDDEN_BY_CLASS: re.compile(
        r"^(?:hidden|hide|invisible|d-none|(?:is|u|aok|a)-hidden)$"
        r"|(?<!not-)\b(?:sr-only|off-?screen|visually-?hidden|screen-?reader|show-for-sr)\b"
    ),
    Look.STRUCK: re.compile(
        r"(?<!no-)(?<!not-)(?<!has-)(?<!with-)\b(?:strike(?:d|out|through)?|struck|line-?through|crossed"
        rf"|{_FORMER}-?price|price-?{_FORMER})\b|^(?:old|was)$"
    ),
    Look.SMALL: re.compile(r"\b(?:cents?|decimals?|fraction|pence|sup|super|superscript)\b"),
}
# As in "hidden md:inline" and "d-none d-md-block".
_SHOWN_ON_WIDE_SCREENS = re.compile(r"\b(?:d-)?(?:sm|md|lg|xl)[:-](?:inline|block|flex|grid|table)")
_WORD_BOUNDARY = re.compile(r"[-_]+|(?<=[a-z])(?=[A-Z])")
_ONE_RUN = re.compile(r"(?:\s*<[^<>]*>){0,8}[^<]*(?:<[^<>]*>\s*){0,8}")


def has_several_runs(markup: str) -> bool:
    """Whether tags may stand inside the text. If they only wrap it, all of it looks the same."""
    return "<" in markup and not _ONE_RUN.fullmatch(markup)


def runs_of(markup: str) -> list[Run]:
    """The text of some markup, cut at each tag."""
    runs = []
    open_elements = _OpenElements()
    # Text that only a comment interrupts is one run.
    texts: list[str] = []
    for written, token in scan(markup):
        texts.append(decode_entities(written))
        if token and not token["name"]:
            texts.append(token["cdata"] or "")
            continue
        outer_look = open_elements.look
        if text := "".join(texts):
            runs.append(Run(text.replace("\n", " "), outer_look))
        texts.clear()
        if token:
            open_elements.meet(token)
            takes_no_room = (outer_look | open_elements.look) & Look.HIDDEN
            if name_of(token) not in _WITHOUT_BREAK:
                runs.append(Run(BREAK.text, takes_no_room))
    return runs


def text_without(runs: list[Run], unwanted: Look) -> str:
    """The text of the runs that have none of these looks. A raised number stays apart from its neighbour."""
    texts: list[str] = []
    last_look = Look.PLAIN
    for text, look in runs:
        if look & unwanted:
            continue
        changes_level = (look ^ last_look) & (Look.RAISED | Look.STRUCK)
        if changes_level and texts and texts[-1][-1].isdigit() and text[0].isdigit():
            # With a space, 10<sup>300</sup> would be 10,300.
            texts.append("^")
        texts.append(text)
        last_look = look
    return collapse("".join(texts))


def seen_text(runs: list[Run]) -> str:
    """The text that is not hidden or, if all of it is, the hidden text."""
    return text_without(runs, Look.UNSEEN) or text_without(runs, Look.PLAIN)


def without_hidden(source: Fragment) -> Fragment:
    """The markup without the elements that their tags hide. A class is no proof, so it does not count."""
    markup = source.markup
    if isinstance(source, Verbatim) or "<" not in markup:
        return source
    elements = Elements(Document(markup))
    kept, start = [], 0
    for _, tag in scan(markup):
        if not tag or not tag["name"] or tag["closing"] or tag.start() < start:
            continue
        name = name_of(tag)
        if _own_look(name, tag) & Look.HIDDEN:
            kept.append(markup[start : tag.start()])
            end = elements.end(name, tag, len(markup))
            start = end[1] if end else len(markup)
    return Fragment("".join([*kept, markup[start:]]))


class _OpenElement(NamedTuple):
    name: str
    look: Look


class _OpenElements:
    """The elements around a place in the markup. An unclosed one ends with its parent."""

    def __init__(self) -> None:
        self._stack: list[_OpenElement] = []
        self._counts: Counter[str] = Counter()

    @property
    def look(self) -> Look:
        return self._stack[-1].look if self._stack else Look.PLAIN

    def meet(self, tag: Token) -> None:
        name = name_of(tag)
        if tag["closing"]:
            self._close(name)
        elif name not in VOID and not tag["empty"]:
            if name in ("p", "li", "td", "dd", "option") and self._stack and self._stack[-1].name == name:
                self._close(name)
            self._stack.append(_OpenElement(name, self.look | _own_look(name, tag)))
            self._counts[name] += 1

    def _close(self, name: str) -> None:
        while self._counts[name]:
            closed = self._stack.pop().name
            self._counts[closed] -= 1
            if closed == name:
                break


def _own_look(name: str, tag: Token) -> Look:
    look = _LOOKS_OF_TAGS.get(name, Look.PLAIN)
    found = attributes(tag)
    if "hidden" in found:
        look |= Look.HIDDEN
    if found.get("data-a-strike") == "true":
        look |= Look.STRUCK
    if style := "".join(found.get("style", "").lower().split()):
        for styled_look, pattern in _LOOKS_OF_STYLES.items():
            if pattern.search(style):
                look |= styled_look
    if classes := found.get("class"):
        look |= _look_of_classes(classes)
    return look


@lru_cache(maxsize=256)
def _look_of_classes(classes: str) -> Look:
    look = Look.PLAIN
    for name in _WORD_BOUNDARY.sub("-", classes).lower().split():
        if ":" in name:  # It holds only in some state, as "hover:line-through" does.
            continue
        for named_look, pattern in _LOOKS_OF_CLASSES.items():
            if pattern.search(name):
                look |= named_look
    if _SHOWN_ON_WIDE_SCREENS.search(classes):
        look &= ~Look.HIDDEN_BY_CLASS
    return look
