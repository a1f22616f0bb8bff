import io
import json
from decimal import Decimal

import pytest

from scrapy_templates.commands.support.terminal import print_records, progress

HOSTILE = "[/b]:cat:\x1b[2J\x9b\r\u202e"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("TERM", "xterm")


@pytest.mark.parametrize("more_fields", [0, 20])
def test_a_table_keeps_hostile_text_inert(more_fields):
    terminal = Terminal()
    print_records([{"title": HOSTILE, **{f"f{n}": n for n in range(more_fields)}}], terminal)
    assert r"[/b]:cat:\x1b[2J\x9b\r\u202e" in terminal.getvalue()
    assert "\x1b[2J" not in terminal.getvalue()


def test_a_pipe_gets_exact_json_lines():
    pipe = io.StringIO()
    print_records([{"title": HOSTILE}, {"price": Decimal("1.10")}], pipe)
    assert list(map(json.loads, pipe.getvalue().splitlines())) == [{"title": HOSTILE}, {"price": "1.10"}]


@pytest.mark.parametrize("kind", [Terminal, io.StringIO])
def test_progress_shows_only_on_a_terminal(kind, monkeypatch):
    monkeypatch.setattr("sys.stderr", stream := kind())
    with progress("Learning") as advance:
        advance(1, 2)
    assert ("Learning" in stream.getvalue()) == (kind is Terminal)
