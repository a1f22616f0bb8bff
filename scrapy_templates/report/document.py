"""Puts the report together."""

import json
import re
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from ..errors import counted
from . import styles
from .page_copy import PageCopy
from .trial import Trial

_START = '<!DOCTYPE html>\n<meta charset="utf-8">\n<meta name="generator" content="scrapy-templates">\n'
# The copy of a page has nothing that runs or loads. This policy and the sandbox are a second guard.
_POLICY = (
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n"
)
# A capture in either spelling. "$<b class=x>" and "$<br/>" are a currency sign before a tag.
_CAPTURE = re.compile(
    r"(?<!\\)\$(?:\{\s*(\w[\w.-]*)(?:\\}|[^{}\n])*\}|<\s*(\w[\w.-]*)\s*\*?\s*(?:\|[^<>\n]*)?>)"
)
Colours = Mapping[str, int]


def render(name: str, source: str, trials: Sequence[Trial]) -> bytes:
    """``name`` and ``source`` are those of the template or frame."""
    marks = [trial.marks() for trial in trials]
    fields = [
        *(field for trial in trials for record in trial.records for field in record),
        *(text[2] for each in marks for text in sorted(each.texts)),
        *(field for each in marks for labels in each.labels.values() for field in labels),
        *(found[1] or found[2] for found in _CAPTURE.finditer(source)),
    ]
    colours = {field: number for number, field in enumerate(dict.fromkeys(fields))}
    sections = "".join(
        _section(trial, source, PageCopy(trial.page.text, each, colours), colours)
        for trial, each in zip(trials, marks, strict=True)
    )
    return (
        f'{_START}{_POLICY}<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>Match report: {escape(name)}</title>\n"
        f"<style>{styles.REPORT}{styles.colours(len(colours))}</style>\n"
        f"<header><h1>Match report</h1> {escape(name)}</header>\n{sections}"
    ).encode(errors="replace")


def is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_START)) == _START.encode()


def _section(trial: Trial, source: str, copy: PageCopy, colours: Colours) -> str:
    page = f"<!DOCTYPE html>{_POLICY}<style>{styles.PAGE}{styles.colours(len(colours))}</style>{copy}"
    badges = _badge(len(trial.records), "record", is_good=bool(trial.records))
    badges += _badge(trial.near_misses, "near miss", is_good=False) if trial.near_misses else ""
    remarks = f"<h3>Explanation</h3><pre>{escape(trial.remarks)}</pre>" if trial.remarks else ""
    return (
        f"<section><h2>{escape(trial.name)} {badges}</h2>\n"
        f"<div><h3>Template</h3><pre>{_source(source, colours)}</pre>\n"
        f"{remarks}{_table(trial.records, colours)}</div>\n"
        f'<div><h3>Page</h3><iframe sandbox title="The page" srcdoc="{escape(page)}"></iframe></div>'
        "</section>\n"
    )


def _badge(number: int, noun: str, is_good: bool) -> str:
    return f'<span class="{"good" if is_good else "bad"}">{counted(number, noun)}</span>'


def _source(source: str, colours: Colours) -> str:
    marked, done = "", 0
    for found in _CAPTURE.finditer(source):
        marked += escape(source[done : found.start()]) + _mark(
            escape(found[0]), colours[found[1] or found[2]]
        )
        done = found.end()
    marked += escape(source[done:].rstrip())
    return "\n".join(f"<i>{number}</i>{line}" for number, line in enumerate(marked.split("\n"), 1))


def _table(records: Sequence[Mapping[str, Any]], colours: Colours) -> str:
    if not records:
        return ""
    fields = list(dict.fromkeys(field for record in records for field in record))
    head = "".join(f"<th>{_mark(escape(field), colours[field])}" for field in fields)
    rows = "\n".join(
        "<tr>" + "".join(f"<td>{_cell(record.get(field))}" for field in fields) for record in records
    )
    return f'<h3>Records</h3><div class="records"><table><tr>{head}\n{rows}</table></div>'


def _cell(value: Any) -> str:
    if isinstance(value, list | dict):
        value = json.dumps(value, default=str, ensure_ascii=False)
    return "<i>None</i>" if value is None else escape(str(value))


def _mark(markup: str, colour: int) -> str:
    return f'<mark data-colour="{colour}">{markup}</mark>'
