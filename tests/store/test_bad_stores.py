import sqlite3
import sys
from contextlib import closing

import pytest
from redis import Redis

from scrapy_templates.clues.store import StoreError, open_store
from tests.store.samples import ANN, clue
from tests.support.redis import free_port


def sql(statement):
    def run(file):
        with closing(sqlite3.connect(file, isolation_level=None)) as database:
            database.execute(statement)

    return run


def overwrite_the_end(file):
    file.write_bytes(file.read_bytes()[:-8192] + b"\xff" * 8192)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda file: file.write_text("url,title\n" * 99), "is corrupt: file is not a database"),
        (lambda file: file.write_bytes(file.read_bytes()[:-8192]), "is corrupt"),
        (overwrite_the_end, "is corrupt"),
        (sql("PRAGMA user_version = 2"), "has the newer format 2.*upgrade scrapy-templates"),
        (sql("PRAGMA application_id = 0"), "is some other SQLite database"),
    ],
)
def test_a_bad_file_is_refused_and_left_untouched(tmp_path, spoil, words):
    file = tmp_path / "clues.db"
    with closing(open_store(str(file), "shop")) as store:
        store.add(map(clue, range(500)))
    spoil(file)
    before = file.read_bytes()
    with pytest.raises(StoreError, match=f"clues.db {words}"):
        open_store(str(file), "shop")
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], before)


@pytest.mark.parametrize(("version", "words"), [(b"2", "has the newer format 2"), (b"x", "is corrupt")])
def test_a_bad_redis_store_is_refused_and_left_untouched(redis_url, version, words):
    with Redis.from_url(redis_url) as client:
        client.set("scrapy-templates:format", version)
        with pytest.raises(StoreError, match=words):
            open_store(redis_url, "shop")
        assert [client.get(key) for key in client.scan_iter()] == [version]


@pytest.mark.parametrize(
    ("policy", "warns"), [("allkeys-lru", True), ("volatile-lru", False), ("noeviction", False)]
)
def test_a_redis_that_evicts_clues_is_warned_of(redis_url, caplog, policy, warns):
    with Redis.from_url(redis_url) as client:
        client.config_set("maxmemory-policy", policy)
    open_store(redis_url, "shop").close()
    assert (f"can lose clues: its server has the maxmemory-policy {policy}" in caplog.text) is warns


def test_a_redis_that_hides_its_policy_can_be_used(redis_url):
    with Redis.from_url(redis_url) as client:
        client.execute_command("ACL", "SETUSER", "default", "-info")
    with closing(open_store(redis_url, "shop")) as store:
        assert store.add([clue("a")]) == 1


def test_an_unreadable_clue_is_named_and_kept(store, location):
    store.add([clue("a")])
    if location.startswith("redis:"):
        with Redis.from_url(location) as client:
            client.hset("scrapy-templates:shop:book:clues", clue("a").url, "{")
    else:
        sql("UPDATE clues SET clue = '{'")(location)
    with pytest.raises(StoreError, match="is corrupt: cannot read the clue for https://shop.example/a"):
        store.take(ANN, 1)
    store.release(ANN)
    assert store.counts() == {"book": {"start": 1}}


def test_an_unreachable_server_is_named_without_its_password():
    port = free_port()
    with pytest.raises(StoreError, match=f"redis://127.0.0.1:{port}/0 is unreachable") as caught:
        open_store(f"redis://:secret@127.0.0.1:{port}/0", "shop")
    assert "secret" not in str(caught.value)


def test_other_locations_are_explained(tmp_path, monkeypatch):
    with pytest.raises(StoreError, match="cannot be used: unable to open"):
        open_store(str(tmp_path), "shop")
    with pytest.raises(StoreError, match='a SQLite file or a redis:// URL, got a "mysql://" URL'):
        open_store("mysql://127.0.0.1/clues", "shop")
    monkeypatch.setitem(sys.modules, "scrapy_templates.clues.store.redis", None)
    with pytest.raises(StoreError, match=r'pip install "scrapy-templates\[redis\]"'):
        open_store(f"redis://127.0.0.1:{free_port()}", "shop")
