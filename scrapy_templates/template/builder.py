"""Turns the log of a match into a record."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..filters import Chain, Refusals
from ..markup import Fragment, Page, Verbatim, collapse, text_of
from .log import BEGIN, END, TEXT, VALUE, Entry
from .pattern import TextPattern
from .reader import source_of
from .shapes import RepeatShape, Shape

Record = dict[str, Any]


def build(entries: Iterator[Entry], shape: Shape, page: Page, refusals: Refusals) -> Record:
    """Read entries up to the end of the round that they are in, or to their end."""
    record: Record = dict.fromkeys(shape)
    repeats: dict[int, tuple[RepeatShape, list[Record]]] = {}
    for entry in entries:
        kind, subject = entry[0], entry[1]
        if kind == TEXT or kind == VALUE:  # noqa: SIM109 (faster than a tuple)
            if (field := subject.plain_field) and (kind == VALUE or entry[4] is None):
                if record[field] is None:
                    text = collapse(entry[2]) if kind == VALUE else text_of(page.text[entry[2] : entry[3]])
                    record[field] = text or None
            elif subject.chains:
                source = source_of(page.text, *entry[1:]) if kind == TEXT else Verbatim(entry[2])
                for chain, part in _captures(subject, source):
                    if _is_empty(record[chain.field]):
                        record[chain.field] = chain.apply(part, page, refusals)
        elif kind == BEGIN and subject:
            round_ = build(entries, subject.shape, page, refusals)
            repeats.setdefault(subject.offset, (subject, []))[1].append(round_)
        elif kind == END and subject:
            break
    if True in shape.values():
        _add_lists(record, shape, repeats.values())
    return record


def _captures(pattern: TextPattern, source: Fragment) -> list[tuple[Chain, Fragment]]:
    """What each capture takes. One among other words keeps its tags if its filter minds how text looks."""
    captures = pattern.captures(source)
    if pattern.lone or "<" not in source.markup or isinstance(source, Verbatim):
        return captures
    if not any(chain.reads_looks for chain in pattern.chains):
        return captures
    text = pattern.text_in(source)
    spans = [span for gap, span in zip(pattern.gaps, pattern.spans(text) or (), strict=True) if gap.chain]
    for index, (start, end) in enumerate(spans):
        chain = captures[index][0]
        if chain.reads_looks and start < end:
            before, length = len("".join(text[:start].split())), len("".join(text[start:end].split()))
            captures[index] = (chain, source.part_in_its_tags(before, length))
    return captures


def _add_lists(record: Record, shape: Shape, repeats: Iterable[tuple[RepeatShape, list[Record]]]) -> None:
    for repeat, rounds in repeats:
        in_step = len(repeat.shape) > 1
        for name in (repeat.field,) if repeat.field else repeat.shape:
            if not _is_empty(record[name]):
                continue
            if repeat.field:
                record[name] = rounds
            else:
                record[name] = [each[name] for each in rounds if in_step or not _is_empty(each[name])]
    for name, is_list in shape.items():
        if is_list and record[name] is None:
            record[name] = []


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, list) and not value)
