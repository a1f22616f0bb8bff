"""Reads the labelled real pages, which are not part of the project."""

import gzip
import json
from pathlib import Path

import pytest

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the corpus of real pages is not here")


def pages_of(site):
    """Each page's text with its truth."""
    truth = json.loads((CORPUS / site / "truth.json").read_text(encoding="utf-8"))["pages"]
    return [(gzip.decompress((CORPUS / site / name).read_bytes()).decode(), truth[name]) for name in truth]
