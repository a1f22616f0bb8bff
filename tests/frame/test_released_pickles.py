"""Frames that the first release pickled."""

import base64
import json
import pickle
from pathlib import Path

import pytest

PICKLES = json.loads((Path(__file__).parent.parent / "cases" / "released_frame_pickles.json").read_text())


@pytest.mark.parametrize("name", PICKLES)
def test_it_loads_and_runs(name):
    frame = pickle.loads(base64.b64decode(PICKLES[name]))
    [record] = frame.extract(b"<li><a href=/1>Pen</a></li>", "https://a.example/")
    assert (record["url"], record["title"]) == ("https://a.example/1", "Pen")
