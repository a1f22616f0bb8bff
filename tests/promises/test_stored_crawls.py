"""Crawls that a release began are finished, with every item once."""

import json
from types import SimpleNamespace

import pytest
from redis import Redis
from scrapy.dupefilters import RFPDupeFilter

from tests.promises.shop import ITEMS, JOB, SHARED_QUEUE, SPIDER, pages, run_shop
from tests.support.processes import scrapy, write_files
from tests.support.redis import redis_server
from tests.support.server import Site

TAKE = {"later": True, "TEMPLATE_TAKE_CLUES": "book"}


@pytest.fixture
def finish(release):
    def run(name, **options):
        given = json.loads((release / "items-given.json").read_text())[name]
        with Site(pages()) as site:
            crawl = run_shop(release, site, **options)
        assert given and crawl.items
        assert sorted(given + crawl.items, key=lambda item: item["url"]) == ITEMS
        assert [line for line in crawl.complaints if "[scrapy_templates" in line or "ERROR" in line] == []

    return run


def fill(url, file):
    with Redis.from_url(url) as client:
        for command in json.loads(file.read_text()):
            client.execute_command(*(part.encode("latin-1") for part in command))


def convert_seen_requests(job):
    """Scrapy 2.13 wrote this file of its own as text, which its newer versions cannot read."""
    fingerprints = (job / "requests.seen").read_text().split()
    (job / "requests.seen").unlink()
    seen = RFPDupeFilter(str(job), fingerprinter=SimpleNamespace(fingerprint=bytes.fromhex))
    for fingerprint in fingerprints:
        seen.request_seen(fingerprint)
    seen.close("finished")


def test_a_paused_job_with_waiting_merges(finish, release):
    convert_seen_requests(release / "job")
    finish("job", **JOB)


def test_requests_queued_in_redis(finish, release):
    with redis_server() as url:
        fill(url, release / "queue.redis.json")
        finish("queue", REDIS_URL=url, **SHARED_QUEUE)


def test_a_sqlite_clue_store(finish):
    finish("sqlite", TEMPLATE_CLUE_STORE="clues.sqlite", **TAKE)


def test_a_redis_clue_store(finish, release):
    with redis_server() as url:
        fill(url, release / "clues.redis.json")
        finish("redis", TEMPLATE_CLUE_STORE=url, **TAKE)


def test_a_fixture(release):
    write_files(release, {"spider.py": SPIDER})
    assert scrapy("templates", "check", "spider.py", cwd=release).returncode == 0
    write_files(release, {"spider.py": SPIDER.replace("${price|price}", "${price}")})
    assert scrapy("templates", "check", "spider.py", cwd=release).returncode == 1
