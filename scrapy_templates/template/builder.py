"""Turns the log of a match into a record."""

from collections.abc import Iterator
from typing import Any

from ..filters import Refusals
from ..markup import Page, Verbatim, text_of
from .log import BEGIN, END, TEXT, VALUE, Entry
from .reader import source_of
from .shapes import Repeat, Shape

Record = dict[str, Any]


def build(entries: Iterator[Entry], shape: Shape, page: Page, refusals: Refusals) -> Record:
    """Read entries up to the end of the round that they are in, or to their end."""
    record: Record = dict.fromkeys(shape)
    repeats: dict[int, tuple[Repeat, list[Record]]] = {}
    for entry in entries:
        kind, subject = entry[0], entry[1]
        if kind == TEXT or kind == VALUE:  # noqa: SIM109 (faster than a tuple)
            field = subject.plain_field
            if field and (kind == VALUE or entry[4] is None):
                if record[field] is None:
                    text = (
                        " ".join(entry[2].split())
                        if kind == VALUE
                        else text_of(page.text[entry[2] : entry[3]])
                    )
                    record[field] = text or None
            elif subject.chains:
                source = source_of(page.text, *entry[1:]) if kind == TEXT else Verbatim(entry[2])
                for chain, part in subject.captures(source):
                    if _is_empty(record[chain.field]):
                        record[chain.field] = chain.apply(part, page, refusals)
        elif kind == BEGIN and subject:
            round_ = build(entries, subject.shape, page, refusals)
            repeats.setdefault(subject.offset, (subject, []))[1].append(round_)
        elif kind == END and subject:
            break
    for rounds, found in repeats.values():
        record.update((name, values) for name, values in _lists(rounds, found) if _is_empty(record[name]))
    if True in shape.values():
        record.update((name, []) for name, is_list in shape.items() if is_list and record[name] is None)
    return record


def _lists(rounds: Repeat, found: list[Record]) -> Iterator[tuple[str, list[Any]]]:
    if rounds.field:
        yield rounds.field, found
        return
    in_step = len(rounds.shape) > 1
    for name in rounds.shape:
        yield name, [each[name] for each in found if in_step or not _is_empty(each[name])]


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, list) and not value)
