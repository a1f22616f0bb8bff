"""Stores written in format 1 must stay readable: never rewrite the files beside this one."""

import json
import sqlite3
from contextlib import closing
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path

from redis import Redis

from scrapy_templates.clues import Link
from scrapy_templates.clues.store import open_store
from tests.store.samples import clue, work

HERE = Path(__file__).parent
RECORD = {
    "title": "Café",
    "price": Decimal("9.50"),
    "times": [date(2024, 2, 29), datetime(2024, 2, 29, 8, 30), time(8, 30)],
    "rest": (None, 1.5, {1: b"\xff"}),
}
FORM = Link("https://shop.example/form", "POST", b"page=2", (("Content-Type", "text/plain"),), is_form=True)
CLUES = [clue("done", 1), clue("failed"), clue("held"), clue("form")._replace(link=FORM), clue("new", RECORD)]


def check(location):
    with closing(open_store(location, "shop")) as store:
        assert store.add(CLUES) == 0
        # The lease on "held" ended long ago.
        assert store.counts() == {"book": {"start": 3, "done": 1, "failed": 1}}
        assert work(store) == CLUES[2:]
        store.add([clue("done", 2)])
        store.retry()
        assert work(store) == [clue("done", 2), clue("failed")]


def test_sqlite_format_1(tmp_path):
    with closing(sqlite3.connect(tmp_path / "clues.db")) as database:
        database.executescript((HERE / "format_1.sql").read_text())
    check(str(tmp_path / "clues.db"))


def test_redis_format_1(redis_url):
    with Redis.from_url(redis_url) as client:
        for line in (HERE / "format_1.redis.jsonl").read_text().splitlines():
            client.execute_command(*json.loads(line))
    check(redis_url)
