"""Real crawls that store clues, and real workers that take them."""

import threading
import time

import pytest

from scrapy_templates.clues import Link
from scrapy_templates.clues.store import StoredClue
from tests.store.shop import TAKE, Shop, wait_until
from tests.support.redis import redis_server
from tests.support.server import redirect

TITLES = [f"{number:02}" for number in range(40)]
sqlite_only = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


@pytest.fixture
def shop(tmp_path, site, location):
    return Shop(tmp_path, site, location)


def stock(shop, page):
    shop.site.pages["/book"] = page
    assert shop.list_books({title: f"/book?{title}" for title in TITLES}).complaints == []
    shop.site.visits.clear()


def test_every_way_for_a_clue_to_end(shop, site, store):
    site.pages |= {f"/{text}": f"<p>{text}</p>" for text in ("good", "drop", "raise", "unwritable", "fuss")}
    site.pages |= {"/cut": None, "/moved": redirect("/good"), "/blank": "<br>"}
    names = ("good", "moved", "blank", "drop", "raise", "unwritable", "fuss", "cut", "404")
    links = {name: f"/{name}" for name in names} | {
        "twin": "/good",
        "away": site.url("/good").replace("127.0.0.1", "localhost"),
    }
    assert shop.list_books(links).items == shop.list_books({"new": "/good", **links}).items == []
    assert (site.paths, store.counts()) == (["/", "/"], {"book": {"start": 10}})

    taken = shop.run(**TAKE, JOBDIR="job")
    assert sorted((item["title"], item["text"]) for item in taken.items) == [
        ("404", None), ("away", None), ("blank", None), ("cut", None), ("fuss", None),
        ("good", "good"), ("moved", "good"), ("new", "good"), ("twin", "good"),
    ]  # fmt: skip
    assert site.paths.count("/") == 2
    assert store.counts() == {"book": {"done": 4, "failed": 6}}

    site.pages["/404"] = "<p>back</p>"
    store.retry()
    assert "back" in [item["text"] for item in shop.run(**TAKE, JOBDIR="job").items]
    assert store.counts() == {"book": {"done": 5, "failed": 5}}


@pytest.mark.parametrize(
    ("location", "feed"),
    [("sqlite", "a.jsonl"), ("redis", "a.jsonl"), ("sqlite", "a.json")],
    indirect=["location"],
)
def test_a_killed_worker_loses_nothing(shop, site, store, feed):
    killed = threading.Event()

    def page(visit):
        if not killed.is_set():
            time.sleep(0.2)
        if len(site.visits) > 24:
            killed.wait(60)
        return "<p>text</p>"

    stock(shop, page)
    with shop.worker(feed):
        wait_until(lambda: len(site.visits) > 24)
    killed.set()
    counts = store.counts()["book"]
    if feed == "a.json":  # Without its closing bracket, the file is of no use.
        assert "done" not in counts
    else:
        assert 0 < counts["done"] <= len(shop.titles(feed))
    assert counts["taken"]

    survivors = [] if feed == "a.json" else shop.titles(feed)
    assert sorted({*survivors, *shop.run(**TAKE).values("title")}) == TITLES
    assert store.counts() == {"book": {"done": 40}}


def test_two_workers_never_take_the_same_clue(shop, site, store):
    def page(visit):
        wait_until(lambda: len({each.headers["User-Agent"] for each in site.visits}) == 2)
        return "<p>text</p>"

    stock(shop, page)
    with shop.worker("a.jsonl", USER_AGENT="a") as first, shop.worker("b.jsonl", USER_AGENT="b") as second:
        assert first.wait(60) == second.wait(60) == 0
    assert shop.titles("a.jsonl") and shop.titles("b.jsonl")
    assert sorted(shop.titles("a.jsonl") + shop.titles("b.jsonl")) == TITLES
    assert (len(site.visits), store.counts()) == (40, {"book": {"done": 40}})


@sqlite_only
def test_stopping_early_repeats_nothing_and_half_a_line_spoils_nothing(shop, store):
    stock(shop, "<p>text</p>")
    first = shop.stop_after_five_items(books_at_once=5, CONCURRENT_REQUESTS=4)
    assert store.counts() == {"book": {"done": len(first), "start": 40 - len(first)}}
    (shop.folder / "a.jsonl").write_text('{"title": "torn"}')
    with shop.worker("a.jsonl") as worker:
        worker.wait(60)
    assert sorted(first + shop.titles("a.jsonl")) == [*TITLES, "torn"]


@sqlite_only
def test_stopping_early_repeats_no_off_site_or_forbidden_clue(shop, site, store):
    site.pages |= {"/book": "<p>text</p>", "/robots.txt": "User-agent: *\nDisallow: /private"}
    places = ["/book", site.url("/book").replace("127.0.0.1", "localhost"), "/private"]
    shop.list_books({title: f"{places[int(title) % 3]}?{title}" for title in TITLES})
    settings = {"ROBOTSTXT_OBEY": True, "CONCURRENT_REQUESTS": 8}
    first = shop.stop_after_five_items(books_at_once=0, **settings)
    assert store.counts()["book"]["start"] == 40 - len(first)
    assert sorted(first + shop.run(**TAKE, **settings).values("title")) == TITLES


@sqlite_only
def test_a_feed_that_cannot_be_stored_fails_its_clues(shop, store):
    stock(shop, "<p>text</p>")
    (shop.folder / "upload.py").write_text(
        "from scrapy.extensions.feedexport import BlockingFeedStorage\n"
        "class Refused(BlockingFeedStorage):\n"
        "    def __init__(self, uri, feed_options=None): pass\n"
        "    def _store_in_thread(self, file): raise OSError('refused')\n"
    )
    with shop.worker("upload://books.jsonl", FEED_STORAGES='{"upload": "upload.Refused"}') as worker:
        worker.wait(60)
    assert store.counts() == {"book": {"failed": 40}}


@sqlite_only
def test_a_clue_answers_for_the_pages_that_it_leads_to(shop, site, store):
    for name in "ab":
        site.pages[f"/{name}"] = f'<p>{name}</p><a rel="next" href="/{name}2">Next</a>'
        store.add([StoredClue(site.url(f"/{name}"), "shelf", site.url(), Link(site.url(f"/{name}")), [])])
    site.pages["/a2"] = '<p>a2</p><a rel="next" href="/a">Next</a>'
    assert shop.run(TEMPLATE_TAKE_CLUES="shelf").values("text") == ["a", "a2", "b"]
    assert store.counts() == {"shelf": {"done": 1, "failed": 1}}


@sqlite_only
def test_a_list_record_of_format_1_is_completed(shop, site, store):
    site.pages |= {"/a": "<p>first</p>", "/b": "<p>second</p>"}
    ahead = {
        "url": site.url("/b"),
        "theme": "book",
        "later": False,
        "by_match": False,
        "clue": "",
        "times": 1,
    }
    state = {"theme": "default", "shape": None, "source": site.url(), "values": {"title": "A"}, "planned": []}
    url = site.url("/a")
    store.add([StoredClue(url, "book", site.url(), Link(url), [{**state, "ahead": [ahead]}])])
    assert shop.run(**TAKE).items == [{"title": "A", "text": "second"}]


def test_mistakes_stop_the_crawl_before_its_first_request(tmp_path, site):
    shop = Shop(tmp_path, site, "notes.txt")
    (tmp_path / "notes.txt").write_text("Not a database. " * 99)
    assert "TEMPLATE_CLUE_STORE: the clue store notes.txt is corrupt" in shop.run().log
    assert "TEMPLATE_CLUE_STORE: there is no project folder" in shop.run(TEMPLATE_CLUE_STORE="").log
    log = shop.run(TEMPLATE_TAKE_CLUES="boko", TEMPLATE_CLUE_STORE="clues.db").log
    assert 'TEMPLATE_TAKE_CLUES: unknown theme "boko"; did you mean "book"?' in log
    assert site.visits == []


def test_the_default_store_is_in_the_project(tmp_path, site):
    (tmp_path / "scrapy.cfg").touch()
    Shop(tmp_path, site, "").list_books({"a": "/a"})
    assert [file.name for file in (tmp_path / ".scrapy").iterdir()] == ["clues.sqlite"]


@pytest.mark.parametrize("settings", [{}, TAKE], ids=["storing", "taking"])
def test_a_store_that_goes_away_stops_the_crawl(tmp_path, site, settings):
    server = redis_server()
    shop = Shop(tmp_path, site, server.__enter__())
    once = threading.Lock()

    def stop_server(visit=None):
        if once.acquire(blocking=False):
            server.__exit__(None, None, None)
        return '<p>text</p><li><a href="/new">New</a><b>1</b></li>'

    try:
        stock(shop, stop_server)
        site.pages["/"] = stop_server
        crawl = shop.run(**settings, CONCURRENT_REQUESTS=2)
    finally:
        stop_server()
    assert crawl.stats["finish_reason"] == "clue_store_failed"
    assert f"Stopping the crawl: the clue store {shop.location} is unreachable" in crawl.log
    assert len(site.visits) < 40


def test_a_shared_scheduler_is_set_aside_while_taking(tmp_path, site, redis_url):
    shop = Shop(tmp_path, site, redis_url)
    stock(shop, "<p>text</p>")
    shared = {
        "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
        "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
    }
    crawl = shop.run(**TAKE, **shared, REDIS_URL=redis_url)
    assert crawl.values("title") == TITLES
    assert crawl.stats["scheduler/enqueued/memory"] == 40
