"""Tells a real tag from one in a comment, a script or an attribute value, without tokenising the page."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from .dialect import Dialect, ServedAs
from .names import TEXT_ONLY
from .syntax import END_OF_NAME, FLAGS, TOKEN, Token, caseless

# A start and an end in the page's text.
Span = tuple[int, int]


def _openers(*names: str) -> re.Pattern[str]:
    """A pattern for "<" and one of these. Testing two characters first rules most tags out sooner."""
    firsts = re.escape("".join(name[0] + name[0].upper() for name in names))
    seconds = re.escape("".join(name[1] + name[1].upper() for name in names))
    choices = []
    for name in names:
        boundary = END_OF_NAME if name.isalpha() else ""
        choices.append(f"{caseless(name[2:])}(?<={caseless(name)}){boundary}")
    return re.compile(f"<[{firsts}][{seconds}](?:{'|'.join(choices)})", FLAGS)


# A hider opens a stretch that holds no tags: a comment, CDATA, or an element such as a script.
_HIDER = _openers("!--", "![CDATA[", *sorted(TEXT_ONLY))
_RARE_HIDER = _openers("![CDATA[", *sorted(TEXT_ONLY - {"script"}))
_SCRIPT = _openers("script")
_LONGEST_HIDER = len("<![CDATA[") + 1
_BEFORE_OPENING_QUOTE = "= \t\r\n\f\v"
# The furthest that a lookup has to read back, and the least that a scan for hiders reads ahead.
_STRIDE = 4096
_LOOK_AHEAD = 1024
# Even a short <head> has several hiders, so it is quicker to skip than to scan.
_WORTH_SKIPPING = 256
# What closes each hider, by the hider's first three characters.
_CLOSERS = {"<!-": "-->", "<![": "]]>"} | {f"<{name[:2]}": f"</{name}>" for name in TEXT_ONLY}


class Document:
    """A page's text, and which stretches of it are known to hide tags.

    In ``<!-- <b> -->``, ``<script>"<b>"</script>`` and ``<a title="<b>">`` the ``<b>`` is hidden. Any
    other tag is real.
    """

    __slots__ = (
        "_ceiling",
        "_ends",
        "_floor",
        "_scan_start",
        "_scanned",
        "_starts",
        "dialect",
        "size",
        "text",
    )

    def __init__(self, text: str, served_as: ServedAs = None) -> None:
        self.text = text
        self.dialect = Dialect(text, served_as)
        self.size = len(text)
        # The hidden stretches found before _scanned, in order. Each ends outside any tag, so tags can be
        # read from there. Empty ones are added as checkpoints, so that no lookup reads back very far.
        self._starts, self._ends = [0], [0]
        self._scanned = 0
        # The first lookup skips the text before its position. That part is scanned only if a later
        # lookup needs it. This is where scanning began, or None before the first lookup.
        self._scan_start: int | None = None
        # The range around the last lookup that has no hider. Another lookup in it needs no scan.
        self._floor = self._ceiling = 0

    def find(self, pattern: re.Pattern[str], start: int, end: int) -> Token | None:
        """The first real tag between two places that a pattern, which begins with "<", matches."""
        while tag := pattern.search(self.text, start, end):
            hidden = self.hiding(tag.start())
            if hidden is None:
                # A last tag that a truncated download cut short does not count.
                return None if tag.end() == self.size and self.text[-1] != ">" else tag
            start = hidden[1]
        return None

    def hiding(self, at: int) -> Span | None:
        """The stretch that keeps the "<" at this place from starting a tag.

        If that stretch is the inside of another tag, it starts just after that tag's own "<".
        """
        if not self._floor <= at < self._ceiling:
            return self._look_up(at)
        outer_tag = self._tag_holding(at, self._floor)
        if outer_tag:
            self._floor = outer_tag[0] - 1
        return outer_tag

    def skip_to_real_tag(self, at: int) -> None:
        """Take it as known that a real tag starts here, so that lookups after it need not scan up to it."""
        # Once a lookup has had to scan from the top, another may, so that scan is kept.
        if self._scan_start != 0 and at > self._scanned:
            self._begin_at(at)

    def hiders(self, start: int) -> Iterator[tuple[int, Span]]:
        """The "<" of each real comment, CDATA and element of text, with the stretch that it hides.

        They are read in one pass from ``start``, which is outside any tag.
        """
        while hider := _HIDER.search(self.text, start):
            if outer_tag := self._tag_holding(hider.start(), start):
                start = outer_tag[1]
            else:
                hidden = self._hidden_by(hider)
                start = hidden[1]
                yield hider.start(), hidden

    def start_of_tag_around(self, at: int, floor: int) -> int:
        """The "<" of the tag that holds a place, if any does; otherwise a place where no such tag starts."""
        nearest = self.text.rfind("<", floor, at)
        # Only if that "<" may be in an attribute's value is it worth finding out for sure.
        if nearest > floor and self._opening_quote(nearest, floor) > 0 and (hidden := self.hiding(nearest)):
            return hidden[0] - 1
        return nearest

    def start_of_real_tag(self, at: int) -> int:
        """The "<" of the real tag that is known to hold a place. It reads back no further than that tag."""
        nearest = self.text.rfind("<", 0, at)
        hidden = self.hiding(nearest) if nearest > 0 else None
        return hidden[0] - 1 if hidden else nearest

    def _look_up(self, at: int) -> Span | None:
        """``hiding`` for a place outside the range of the last lookup: scans as far as needed, and moves
        that range.
        """
        if self._scan_start is None:
            self._begin_at(at if at > _WORTH_SKIPPING and self._is_surely_outside(at) else 0)
            if self._scan_start == at > 0 and not _HIDER.match(self.text, at):
                return None
        elif at < self._scan_start:
            self._begin_at(0)
        if at >= self._scanned:
            self._scan_to(at + max(_LOOK_AHEAD, min(at - self._starts[0], _STRIDE)))
        following = bisect_right(self._starts, at)
        floor = self._ends[following - 1]
        if at < floor:
            return self._starts[following - 1], floor
        outer_tag = self._tag_holding(at, floor)
        checkpoint = outer_tag[0] - 1 if outer_tag else at
        if checkpoint - floor > _STRIDE:
            self._starts.insert(following, checkpoint)
            self._ends.insert(following, checkpoint)
            following += 1
        ceiling = self._starts[following] if following < len(self._starts) else self._scanned
        self._floor, self._ceiling = checkpoint, min(ceiling, at + _STRIDE)
        return outer_tag

    def _begin_at(self, start: int) -> None:
        """Forget what is known, and scan from this place on."""
        self._starts, self._ends = [start], [start]
        self._scan_start = self._scanned = start

    def _is_surely_outside(self, at: int) -> bool:
        """Whether no comment, script or quote can be open at this place. False may only mean that it is
        unsure.
        """
        text = self.text
        # Scripts and comments are many. Of those before the last script's end, only one comment counts.
        since = text.rfind("</script>", 0, at) + 1
        comment = text.rfind("<!--", 0, since)
        if self._may_be_escaped(since, comment):
            return False
        last_openers = {"<!-": comment} if comment >= 0 else {}
        for opener in [*_RARE_HIDER.finditer(text, 0, since), *_HIDER.finditer(text, since, at)]:
            last_openers[opener[0][:3].lower()] = opener.start()
        for kind, start in last_openers.items():
            if text.find(_CLOSERS[kind], start + 4, at) < 0:
                return False
        return self._opening_quote(at, 0) < 0

    def _may_be_escaped(self, end_tag: int, comment: int) -> bool:
        """Whether a script's end tag may be one that another script writes, after a "<!--".

        ``comment`` is where the last "<!--" before that tag is, or -1.
        """
        text = self.text
        while comment >= 0 and text.find("-->", comment, end_tag) < 0:
            end_tag = text.rfind("</script>", 0, comment) + 1
            if _SCRIPT.search(text, end_tag, comment):
                return True
            comment = text.rfind("<!--", 0, end_tag)
        return False

    def _scan_to(self, end: int) -> None:
        """Find the comments, CDATA and elements of text that start before ``end``."""
        while hider := _HIDER.search(self.text, self._scanned, end + _LONGEST_HIDER):
            if hider.start() >= end:
                break
            # What looks like a hider may itself be hidden, in an attribute's value.
            start, self._scanned = self._tag_holding(hider.start(), self._ends[-1]) or self._hidden_by(hider)
            self._starts.append(start)
            self._ends.append(self._scanned)
        self._scanned = max(self._scanned, end)

    def _hidden_by(self, hider: Token) -> Span:
        """The stretch that a hider hides: a whole comment or CDATA, or an element's content."""
        token = TOKEN.match(self.text, hider.start())
        assert token
        if not token["name"]:
            return token.span()
        start = token.end()
        if token["empty"]:
            return start, start
        return start, self.dialect.end_of_text(token["name"].lower(), start)

    def _tag_holding(self, at: int, floor: int) -> Span | None:
        """The inside of the tag that this place is in, if there is one. ``floor`` is an earlier place
        outside any tag.
        """
        text = self.text
        # The usual case: neither of the nearest quotes opens a value.
        double, single = text.rfind('"', floor, at), text.rfind("'", floor, at)
        if (double < 1 or text[double - 1] not in _BEFORE_OPENING_QUOTE) and (
            single < 1 or text[single - 1] not in _BEFORE_OPENING_QUOTE
        ):
            return None
        # Step back to a "<" that cannot be inside quotes, and read the tags from there.
        safe = at
        while safe > floor and (quote := self._opening_quote(safe, floor)) > 0:
            safe = max(floor, self.text.rfind("<", floor, quote))
        while safe < at and (token := TOKEN.search(self.text, safe)) and token.start() < at:
            safe = token.end()
            if safe > at:
                return token.start() + 1, safe
        return None

    def _opening_quote(self, at: int, floor: int) -> int:
        """The nearest quote of either kind, if it may open a value that is still open at ``at``; else -1."""
        text = self.text
        for mark in "\"'":
            quote = before = text.rfind(mark, floor, at)
            if quote <= floor or text[quote - 1].isalnum():
                continue
            while before > floor and text[before - 1].isspace():
                before -= 1
            if before > floor and text[before - 1] == "=":
                return quote
        return -1
