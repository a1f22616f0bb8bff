"""Puts the report together."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from itertools import chain
from pathlib import Path
from typing import Any

from ..data import data_in, is_json_page
from ..errors import counted
from ..template.syntax.highlighting import Highlight, highlights
from . import styles
from .data_tree import DataTree
from .marks import Marks
from .page_copy import PageCopy
from .trial import Trial

_START = '<!DOCTYPE html>\n<meta charset="utf-8">\n<meta name="generator" content="scrapy-templates">\n'
# The copy of a page has nothing that runs or loads. This policy and the sandbox are a second guard.
_POLICY = (
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n"
)
# The number of each field's colour.
Colours = Mapping[str, int]


def render(name: str, source: str, trials: Sequence[Trial]) -> bytes:
    """Return the report's file. ``name`` and ``source`` are those of the template or frame."""
    marks = [trial.marks() for trial in trials]
    colours = _colours(source, trials, marks)
    sections = ""
    for trial, page_marks in zip(trials, marks, strict=True):
        sections += _section(trial, source, page_marks, colours)
    return (
        f'{_START}{_POLICY}<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>Match report: {escape(name)}</title>\n"
        f"<style>{styles.REPORT}{styles.colours(len(colours))}</style>\n"
        f"<header><h1>Match report</h1> {escape(name)}</header>\n{sections}"
    ).encode(errors="replace")


def is_report(path: Path) -> bool:
    """Whether a file is a report, and so may be overwritten."""
    with path.open("rb") as file:
        return file.read(len(_START)) == _START.encode()


def _colours(source: str, trials: Sequence[Trial], marks: Sequence[Marks]) -> Colours:
    """Number the fields of the records, then any others that are marked on a page or in the source."""
    fields: list[str] = []
    for trial in trials:
        fields += _fields_of(trial.records)
    for page_marks in marks:
        fields += page_marks.fields
    fields += [capture.name for capture in _captures_in(source)]
    return {field: number for number, field in enumerate(dict.fromkeys(fields))}


def _fields_of(records: Sequence[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(records)))


def _captures_in(source: str) -> list[Highlight]:
    return [highlight for highlight in highlights(source) if highlight.kind == "capture"]


def _section(trial: Trial, source: str, marks: Marks, colours: Colours) -> str:
    """Return the part of the report for one page."""
    badges = _badge(len(trial.records), "record", is_good=bool(trial.records))
    if trial.near_misses:
        badges += _badge(trial.near_misses, "near miss", is_good=False)
    remarks = f"<h3>Explanation</h3><pre>{escape(trial.remarks)}</pre>" if trial.remarks else ""
    return (
        f"<section><h2>{escape(trial.name)} {badges}</h2>\n"
        f"<div><h3>Template</h3><pre>{_source(source, colours)}</pre>\n"
        f"{remarks}{_table(trial.records, colours)}</div>\n"
        f"<div>{_views(trial, marks, colours)}</div></section>\n"
    )


def _views(trial: Trial, marks: Marks, colours: Colours) -> str:
    """Return the page's data, its markup or both. The one that has marks is first."""
    if is_json_page(trial.page):
        has_own_markup = marks.markup not in ("", trial.page.text)
        markup = _copy("Markup in the JSON", marks, colours) if has_own_markup else ""
    else:
        markup = _copy("Page", marks, colours)
    # With no record, the data is shown too: it may be where the values are.
    data = _data(trial, marks, colours) if marks.data or not trial.records or not markup else ""
    return data + markup if marks.data else markup + data


def _copy(title: str, marks: Marks, colours: Colours) -> str:
    copy = PageCopy(marks.markup, marks, colours)
    page = f"<!DOCTYPE html>{_POLICY}<style>{styles.PAGE}{styles.colours(len(colours))}</style>{copy}"
    return f'<h3>{title}</h3><iframe sandbox title="The page" srcdoc="{escape(page)}"></iframe>'


def _data(trial: Trial, marks: Marks, colours: Colours) -> str:
    """Return the tree of the sources that have marks or, if none has, of all the page's sources."""
    sources = []
    for source in data_in(trial.page, 0, len(trial.page.text)):
        if source.span in marks.data or not marks.data:
            sources.append((source, marks.data.get(source.span)))
    if not sources:
        return ""
    return f'<h3>Data</h3><div class="data">{DataTree(colours).markup(sources)}</div>'


def _badge(number: int, noun: str, is_good: bool) -> str:
    return f'<span class="{"good" if is_good else "bad"}">{counted(number, noun)}</span>'


def _source(source: str, colours: Colours) -> str:
    """Return the source with numbered lines and coloured captures."""
    marked, done = "", 0
    for capture in _captures_in(source):
        marked += escape(source[done : capture.start])
        marked += _mark(escape(source[capture.start : capture.end]), colours[capture.name])
        done = capture.end
    marked += escape(source[done:].rstrip())
    return "\n".join(f"<i>{number}</i>{line}" for number, line in enumerate(marked.split("\n"), 1))


def _table(records: Sequence[Mapping[str, Any]], colours: Colours) -> str:
    if not records:
        return ""
    fields = _fields_of(records)
    head = "".join(f"<th>{_mark(escape(field), colours[field])}" for field in fields)
    rows = []
    for record in records:
        cells = "".join(f"<td>{_cell(record.get(field))}" for field in fields)
        rows.append(f"<tr>{cells}")
    body = "\n".join(rows)
    return f'<h3>Records</h3><div class="records"><table><tr>{head}\n{body}</table></div>'


def _cell(value: Any) -> str:
    if isinstance(value, list | dict):
        value = json.dumps(value, default=str, ensure_ascii=False)
    return "<i>None</i>" if value is None else escape(str(value))


def _mark(markup: str, colour: int) -> str:
    return f'<mark data-colour="{colour}">{markup}</mark>'
