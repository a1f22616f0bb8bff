"""Reads a corpus of labelled pages. docs/accuracy.md describes its folders."""

import gzip
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

# The sites that nobody reads or tunes on: every third one, in the order of the SHA-256 of their names.
HELD_OUT = json.loads(Path(__file__).with_name("held_out.json").read_text("utf-8"))


@dataclass
class LabelledPage:
    """A page with its truth: ``fields`` if it holds one record, and ``records`` if it holds a list."""

    path: Path
    fields: dict
    records: list

    @cached_property
    def html(self):
        return gzip.decompress(self.path.read_bytes()).decode()


@dataclass
class Site:
    kind: str
    name: str
    pages: list
    # The fields that have several values. For any other field, the truth lists spellings of one value.
    list_fields: list

    @property
    def is_held_out(self):
        return self.name in HELD_OUT.get(self.kind, ())


def read_site(folder):
    truth = json.loads((folder / "truth.json").read_text("utf-8"))
    pages = [
        LabelledPage(folder / name, labels.get("fields", {}), labels.get("records", []))
        for name, labels in truth["pages"].items()
    ]
    return Site(folder.parent.name, folder.name, pages, truth.get("list_fields", []))


def read_sites(corpus, kind):
    """Yield the sites of one kind, ``detail``, ``pairs`` or ``lists``, in the order of their names."""
    for folder in sorted(Path(corpus, kind).iterdir()):
        yield read_site(folder)
