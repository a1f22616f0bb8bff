"""Offers ways to bring what a click has taught into a template that the user has edited."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from scrapy_templates.filters import UserFilters
from scrapy_templates.template.syntax.lexer import Tag
from scrapy_templates.template.syntax.parser import placed_tokens

_MOST_INSERTIONS = 8
# Outside a tag: a capture, white space, a word or any other character.
_TOKEN = re.compile(r"\$\{(?:\\\}|[^{}\n])*\}|\s+|\w+|.")


class _Change(NamedTuple):
    """The tokens from ``start`` to ``end`` of the original give way to ``tokens``."""

    start: int
    end: int
    tokens: tuple[str, ...]


def three_way_merge(original: str, edited: str, relearned: str, filters: UserFilters | None) -> str | None:
    """The original with the changes of both the others; None where they change the same tag or text."""
    tokens, ours, theirs = (_tokens(source, filters) for source in (original, edited, relearned))
    # The learner's layout may change for no better reason than a line's length, and the user's comes first.
    learned = [
        change
        for change in _changes(tokens, theirs)
        if "".join([*tokens[change.start : change.end], *change.tokens]).strip()
    ]
    changes = sorted({*_changes(tokens, ours), *learned})
    if any(later.start < earlier.end for earlier, later in pairwise(changes)):
        return None
    for change in reversed(changes):
        tokens[change.start : change.end] = change.tokens
    return "".join(tokens)


def _tokens(source: str, filters: UserFilters | None) -> list[str]:
    """The source cut into its tags, and the captures and words of all else."""
    tokens, done = [], 0
    for token, end in placed_tokens(source, filters):
        if isinstance(token, Tag):
            tokens += [*_TOKEN.findall(source[done : token.offset]), source[token.offset : end]]
            done = end
    return [*tokens, *_TOKEN.findall(source[done:])]


def _changes(original: Sequence[str], changed: Sequence[str]) -> list[_Change]:
    steps = SequenceMatcher(None, original, changed, autojunk=False).get_opcodes()
    return [
        _Change(start, end, tuple(changed[first:last]))
        for kind, start, end, first, last in steps
        if kind != "equal"
    ]


def with_piece(source: str, piece: str, filters: UserFilters | None) -> Iterator[str]:
    """The source with a group added at each place where it may belong.

    At the end of a record, it fills a field that was left empty. At the start, it wins over a wrong value.
    """
    tags = [each for each in placed_tokens(source, filters) if isinstance(each.token, Tag)]
    ends = [token.offset for token, _ in reversed(tags) if isinstance(token, Tag) and token.closing]
    starts = [end for token, end in tags if isinstance(token, Tag) and not token.closing]
    yield f"{source.rstrip()}\n{piece}\n"
    yield f"{piece}\n{source}"
    for offset in ends[:_MOST_INSERTIONS]:
        before, indent = source[:offset], _indent_at(source, offset)
        is_on_its_line = before.endswith(f"\n{indent}")
        yield before + (f"  {piece}\n{indent}" if is_on_its_line else piece) + source[offset:]
    for offset in starts[:_MOST_INSERTIONS]:
        ends_its_line = source.startswith("\n", offset)
        lead = f"\n{_indent_at(source, offset)}  " if ends_its_line else ""
        yield source[:offset] + lead + piece + source[offset:]


def _indent_at(source: str, offset: int) -> str:
    line = source[source.rfind("\n", 0, offset) + 1 :]
    return line[: len(line) - len(line.lstrip(" \t"))]
