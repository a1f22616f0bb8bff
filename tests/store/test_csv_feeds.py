"""Workers that append to one CSV file."""

import csv
import json
import threading
import time

import pytest

from tests.store.shop import Shop, wait_until

TITLES = [f"{number:02}" for number in range(30)]


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
@pytest.mark.parametrize("feed_format", ["csv", "safe-csv"])
def test_a_killed_worker_keeps_its_rows_and_the_next_adds_no_header(
    tmp_path, site, location, store, feed_format
):
    killed = threading.Event()

    def page(visit):
        if not killed.is_set():
            time.sleep(0.2)
        if len(site.visits) > 24:
            killed.wait(60)
        return "<p>text</p>"

    shop = Shop(tmp_path, site, location)
    site.pages["/book"] = page
    shop.list_books({title: f"/book?{title}" for title in TITLES})
    exporters = {"FEED_EXPORTERS": json.dumps({"safe-csv": "scrapy_templates.exporters.SafeCsvItemExporter"})}
    with shop.worker(f"a.csv:{feed_format}", **exporters):
        wait_until(lambda: len(site.visits) > 24)
    killed.set()
    assert store.counts()["book"]["done"] > 0

    with (tmp_path / "a.csv").open("a") as file:
        file.write('/torn,torn,1,"cut, sho')
    with shop.worker(f"a.csv:{feed_format}", **exporters) as worker:
        worker.wait(60)
    with (tmp_path / "a.csv").open(newline="") as file:
        assert sorted({row["title"] for row in csv.DictReader(file)}) == [*TITLES, "torn"]
