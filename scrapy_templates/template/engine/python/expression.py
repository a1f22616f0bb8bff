"""Writes the regular expressions of the shortcut."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ....markup import tidy
from ....markup.implied import FAMILIES, rival_names
from ....markup.names import RAW_TEXT, TEXT_ONLY
from ....markup.syntax import caseless
from ....markup.tidy import BOUNDARY, REST_OF_TAG
from ...program import AttributeSpec, TagSpec
from .pattern import TextPattern
from .rows import row_names
from .steps import (
    Anywhere,
    Choose,
    Expect,
    Repeat,
    Report,
    Seek,
    TableStep,
    WrittenStep,
    content_of,
    sequence_from,
    steps_within,
)
from .tagtest import AttributeTest

_MOST_STEPS = 60
_FEW_TAGS = "{0,24}"
_TAG_WITH_ONE_ANGLE = r"""(?=[^<>="']*(?:=(?:"[^">]*"|'[^'>]*'|(?![\s"']))[^<>="']*)*>)"""
_CAPTURED_VALUE = r"""=["']?(?P<%s>(?<=")[^"]*|(?<=')[^']*|[^\s<>"'][^\s<>]*)"""
_NAMED_GROUP = re.compile(r"(?<!\\)\(\?P<g\d+>")


class Unsupported(Exception):
    """The template says something that only the matcher can follow."""


class Rounds(NamedTuple):
    """A repeat whose rounds are all in one group of the expression, to be read one by one."""

    repeat: Repeat
    stops: frozenset[str]
    notes_landings: bool


class Content(NamedTuple):
    """A pair's content that is all in one group of the expression, to be read by another."""

    pair: Seek
    notes_landings: bool


# What is to be done with one group of the expression. None notes a landing.
Action = AttributeTest | TextPattern | Rounds | Content | None


class Writer:
    """Writes one expression, by one of its public methods. ``actions[n]`` belongs to the group ``gn``.

    A flat expression reads a pair's content on the way to its end, and so cannot pass a tag of the pair's
    name. One that ``nests`` can, as it only finds the end, and leaves the content to another expression.

    Throughout, ``stops`` names the tags that could end an open element, which are never passed over,
    and ``end`` is an expression for the end of the innermost open pair.
    """

    def __init__(self, nests: bool) -> None:
        self.actions: list[Action] = []
        self._nests = nests
        # Whether to note each landing on a tag that might start a record.
        self._notes_landings = False
        # How many tags may be passed over on the way to an element, as a quantifier.
        self._most_tags = "*"

    def record(self, pair: Seek) -> str:
        """Write the way to the next such pair, and all of it. The group "start" is where it begins."""
        _check_size([pair])
        # An inner tag of the same name might start a record of its own.
        if not self._nests and any(tag.name == pair.tag.name for tag in _tags_within(content_of(pair))):
            raise Unsupported
        start = self._might_fit(pair.tag)
        return f"{tidy.skip((), start, _FEW_TAGS)}(?P<start>){self._element(pair, frozenset(), start)}"

    def remainder(self, first: Seek) -> str:
        """Write what closely follows a record's first element, where no other record does."""
        steps = sequence_from(first.next)
        _check_size(steps)
        if not first.is_pair:
            _check_holds_tags(first.tag)
        self._most_tags = _FEW_TAGS
        # Nothing marks the end of such a record, so no optional part can be proved absent.
        return self._sequence(steps, frozenset(), "(?!)", None)

    def content(self, pair: Seek, notes_landings: bool) -> str:
        """Write all that is between a pair's tags."""
        _check_size([pair])
        _check_holds_tags(pair.tag)
        self._notes_landings = notes_landings
        return self._content(content_of(pair), frozenset(), r"\Z")

    def one_round(self, rounds: Rounds) -> str:
        """Write the way to the one element of a round, and all of it."""
        (element,) = rounds.repeat.rounds
        self._notes_landings = rounds.notes_landings
        return self._way_to(element, rounds.stops) + self._element(element, rounds.stops)

    def _content(self, steps: Sequence[WrittenStep], stops: frozenset[str], end: str) -> str:
        anywheres: list[str] = []
        in_order = self._sequence(steps, stops, end, anywheres)
        if steps and isinstance(last := steps[-1], Expect):
            in_order += f"(?P<{self._group(last.text)}>{tidy.skip(stops)}){end}"
        elif stops:
            in_order += tidy.skip(stops) + end
        return "".join(anywheres) + in_order

    def _sequence(
        self, steps: Sequence[WrittenStep], stops: frozenset[str], end: str, anywheres: list[str] | None
    ) -> str:
        """Write steps in order, up to a text at their end, which is left to the caller.

        Each anywhere becomes a lookahead in ``anywheres``. That is None except for a pair's content.
        """
        source, text = "", None
        for before, step, following in zip([None, *steps], steps, [*steps[1:], None], strict=False):
            if isinstance(step, Report | TableStep):
                raise Unsupported
            if isinstance(step, Anywhere) and step.point is not None:
                raise Unsupported
            if isinstance(step, Expect):
                follows_element = before is None or isinstance(before, Seek)
                if not follows_element or (anywheres is None and following is None):
                    raise Unsupported
                text = step.text
            elif isinstance(step, Seek):
                way = self._way_to(step, stops)
                source += f"(?P<{self._group(text)}>{way})" if text else way
                source += self._element(step, stops)
                text = None
            elif text:
                raise Unsupported  # Where a text ends depends on whether the group after it is there.
            elif isinstance(step, Choose):
                source += self._if_present(step, stops, end)
            elif anywheres is None:
                raise Unsupported
            elif isinstance(step, Repeat):
                source += self._rounds(step, following, stops, end)
            else:
                anywheres.append(f"(?={self._if_present(step, stops, end)})")
        return source

    def _rounds(self, repeat: Repeat, following: WrittenStep | None, stops: frozenset[str], end: str) -> str:
        """Write a repeat of one element, which goes on to the end of the pair or to the following element."""
        element, *others = repeat.rounds
        if others or sequence_from(element.next) or element.tag.name == "dd" or element.tag.is_bare_tbody:
            raise Unsupported
        rounds = Rounds(repeat, stops, self._notes_landings)
        uncaptured = _NAMED_GROUP.sub("(?:", Writer(self._nests).one_round(rounds))
        group = self._group(rounds)
        if following is None:
            return f"(?P<{group}>(?:{uncaptured})*)(?={self._way_to(element, stops)}{end})"
        # Where one tag could fit both, only the matcher knows which of them it is left to.
        if not isinstance(following, Seek) or following.tag.name == element.tag.name:
            raise Unsupported
        if following.next_cell or following.stays_in_row:
            raise Unsupported  # It stands for a column.
        stopper = self._halt_at(following)
        is_over = f"{tidy.skip(stops, f'{self._halt_at(element)}|{stopper}')}<{stopper}"
        return f"(?P<{group}>(?:(?!{is_over}){uncaptured})*)(?={is_over})"

    def _if_present(self, group: Choose | Anywhere, stops: frozenset[str], end: str) -> str:
        """Write a group's one alternative, or else the proof that its first element is absent."""
        first, *others = group.alternatives
        steps = sequence_from(first)
        if others or not isinstance(first, Seek) or any(tag.is_bare_tbody for tag in _tags_within(steps)):
            raise Unsupported
        present = self._sequence(steps, stops, end, None)
        return f"(?:{present}|(?={self._way_to(first, stops)}{end}))"

    def _way_to(self, element: Seek, stops: frozenset[str]) -> str:
        """Write what passes over everything up to the first tag that might fit the element."""
        if element.next_cell or element.stays_in_row:
            return tidy.skip(stops | set(row_names(element.tag.name)))
        return tidy.skip(stops, self._halt_at(element), self._most_tags)

    def _halt_at(self, element: Seek) -> str:
        """The same as ``_might_fit``, but it also rules out an element whose text plainly differs."""
        text = element.text
        unless = tidy.other_text(text.literals[0], ()) if text and not text.holder else ""
        return self._might_fit(element.tag) + unless

    def _element(self, element: Seek, stops: frozenset[str], halt: str = "") -> str:
        """Write a tag or a whole pair. In a pair that nests, an inner tag that ``halt`` matches ends it."""
        name = element.tag.name
        # Such an element ends at its own closing tag, never at another opening tag.
        has_certain_end = element.is_pair and not FAMILIES.get(name) and name != "p"
        if (
            element.tag.closing
            or name in RAW_TEXT
            or name == "xmp"
            or (name in stops and not has_certain_end)
        ):
            raise Unsupported
        source = f"(?P<{self._group(None)}>)" if self._notes_landings and element.may_start_record else ""
        source += self._opening_tag(element.tag)
        if not element.is_pair:
            return source
        closing = f"</{caseless(name)}>"
        # A label may have to give way to one inside it, which only the matcher knows.
        if self._nests and not (element.text and element.text.is_label):
            content = self._set_aside(element, tidy.content(name, halt))
        else:
            content = self._content(content_of(element), stops.union(rival_names(name)), f"(?={closing})")
        return f"{source}(?<!/>){content}{closing}"

    def _opening_tag(self, tag: TagSpec) -> str:
        source = f"<{caseless(tag.name)}{BOUNDARY}"
        for attribute in tag.attributes:
            wanted = caseless(attribute.name)
            others = rf"(?:\s+(?!{wanted}[\s/>=])[^\s/<>=]+(?:{tidy.VALUE})?)*"
            source += rf"(?={others}\s+{wanted}{self._value(attribute)})"
        source += REST_OF_TAG
        if tag.name in TEXT_ONLY:  # Whether a "<" in it starts a tag depends on the page.
            source += f"(?=[^<]*</{caseless(tag.name)}>)"
        return source

    def _set_aside(self, pair: Seek, content: str) -> str:
        """Put a pair's content in a group, to be read afterwards."""
        if not (pair.text or pair.inside):
            return content
        return f"(?P<{self._group(pair.text or Content(pair, self._notes_landings))}>{content})"

    def _value(self, attribute: AttributeSpec) -> str:
        """Write an attribute's value. Simple words are tested in the expression, and all else afterwards."""
        words = "".join(map(str, attribute.parts)).split() if attribute.is_plain else []
        if not words or not all(re.fullmatch(r"[\w:./-]+", word) for word in words):
            return _CAPTURED_VALUE % self._group(AttributeTest(attribute))
        spellings = []
        for quote in "\"'":
            has_words = (rf"(?=(?:[^{quote}]*\s)?{re.escape(word)}[\s{quote}])" for word in words)
            spellings.append(quote + "".join(has_words))
        if len(words) == 1:
            spellings.append(rf"{re.escape(words[0])}[\s>]")
        return f"=(?:{'|'.join(spellings)})"

    def _might_fit(self, tag: TagSpec) -> str:
        """Write what matches after the "<" of every tag that fits, and of few others."""
        tests = [f"(?=[^>]*{mark})" for attribute in tag.attributes for mark in _marks(attribute)]
        if self._nests:  # This costs more than it saves, where the first tag is the right one.
            tests += [f"(?=[^>]*?{caseless(each.name)})" for each in tag.attributes if not each.words]
        has_all = f"(?:{''.join(tests)}|(?!{_TAG_WITH_ONE_ANGLE}))" if tests else ""
        return caseless(tag.name) + BOUNDARY + has_all

    def _group(self, action: Action) -> str:
        """Return the name for a new group."""
        self.actions.append(action)
        return f"g{len(self.actions) - 1}"


def _check_size(steps: Sequence[WrittenStep]) -> None:
    if sum(1 for _ in steps_within(steps)) > _MOST_STEPS:
        raise Unsupported


def _check_holds_tags(tag: TagSpec) -> None:
    """No expression may start inside a script, title or the like: the page decides whether it holds tags."""
    if tag.name in TEXT_ONLY:
        raise Unsupported


def _tags_within(steps: Sequence[WrittenStep]) -> list[TagSpec]:
    return [step.tag for step in steps_within(steps) if isinstance(step, Seek)]


def _marks(attribute: AttributeSpec) -> list[str]:
    """Return expressions for what a tag holds if this attribute fits."""
    test = AttributeTest(attribute)
    if test.sure_words:
        return [rf"{word}(?<![a-zA-Z_-]{word})(?![\w-])" for word in test.sure_words]
    # Any other value may be disguised with entities.
    literal = max(re.findall(r"[A-Za-z0-9_]+", " ".join(attribute.words)), key=len, default="")
    return test.needles or ([f"(?:{literal}|&)"] if literal else [])
