"""The one suite that both stores pass."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_templates import TemplatesError
from scrapy_templates.clues import Link
from scrapy_templates.clues.store import Outcome, open_store
from scrapy_templates.clues.store.values import dumps, loads
from tests.store.samples import ANN, BOB, clue, work

SCALARS = st.one_of(
    st.none(), st.booleans(), st.integers(), st.floats(), st.text(), st.binary(),
    st.decimals(), st.dates(), st.datetimes(), st.times(),
)  # fmt: skip
KEYS = st.text() | st.integers() | st.sampled_from(["$date", "$dict"])


@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(KEYS, inner)))
def test_values_keep_their_types(value):
    assert repr(loads(dumps(value))).replace(", fold=1", "") == repr(value).replace(", fold=1", "")


def test_a_clue_goes_from_start_to_done_or_failed(store):
    assert store.add(map(clue, "abcd")) == 4
    assert work(store, count=1) == [clue("a")]
    assert work(store, "failed", count=1) == [clue("b")]
    store.take(ANN, 1)
    assert store.counts() == {"book": {"start": 1, "taken": 1, "done": 1, "failed": 1}}


def test_a_url_is_stored_once_for_each_spider_and_theme(store, location):
    assert store.add([clue("a"), clue("a", theme="author"), clue("a")]) == 2
    work(store)
    assert store.add([clue("a")]) == 0
    with closing(open_store(location, "other")) as other:
        assert other.add([clue("a")]) == 1
        assert other.counts() == {"book": {"start": 1}}
    assert store.counts() == {"author": {"start": 1}, "book": {"done": 1}}


def test_forms_and_odd_text_come_back_whole(store):
    url = "https://shop.example/é 😀"
    links = [Link(url, "POST", body, (("Content-Type", "a/b"),), True) for body in (b"p=1", b"p=\xff")]
    clues = [
        clue("é 😀", {"n": 2**70, "t": "\0\ud800'"})._replace(link=link, meta={"playwright": True})
        for link in links
    ]
    store.add(clues)
    assert work(store) == clues


def test_twin_records_stay_two_and_a_rerun_adds_none(store):
    for _ in range(2):
        store.add([clue("a", {"n": 1}), clue("a", {"n": 1}), clue("b", {"n": 1})])
        store.add([clue("a", {"n": 2})])
    assert work(store) == [clue("a", {"n": 1}, {"n": 1}, {"n": 2}), clue("b", {"n": 1})]
    store.add([clue("a", {"n": 2})])
    assert work(store) == []


def test_a_record_that_moves_to_another_list_page_is_not_doubled(store):
    for page in "12":
        store.add([clue("a", {"source": page, "values": {}})])
    assert work(store) == [clue("a", {"source": "1", "values": {}})]


def test_a_record_for_a_taken_or_done_clue_comes_out_alone(store):
    store.add([clue("a", 1)])
    [(ticket, _)] = store.take(ANN, 1)
    store.add([clue("a", 2)])
    assert work(store, lease=BOB) == []
    store.finish(ANN, [Outcome(ticket, "done")])
    assert work(store) == [clue("a", 2)]
    store.add([clue("a", 3)])
    assert work(store) == [clue("a", 3)]


def test_retry_and_reset(store):
    store.add([clue(number, number) for number in range(2500)])
    work(store, count=2498)
    work(store, "failed", count=1)
    store.take(ANN, 1)
    assert store.retry() == 1
    assert work(store, "failed") == [clue(2498, 2498)]
    assert store.reset() == 2500
    assert sorted(each.merges for each in work(store)) == [[number] for number in range(2500)]


def test_an_ended_lease_frees_its_clues_and_cannot_finish_them(store):
    store.add([clue("a")])
    [(ticket, _)] = store.take(ANN, 1)
    assert store.take(BOB, 1) == []
    assert store.leases("book").keys() == {"ann", "bob"}
    store.renew(ANN._replace(seconds=-1))
    assert store.counts() == {"book": {"start": 1}}
    assert len(store.take(BOB, 1)) == 1
    store.finish(ANN, [Outcome(ticket, "done")])
    assert store.counts() == {"book": {"taken": 1}}
    store.release(BOB)
    assert (store.counts(), store.leases("book")) == ({"book": {"start": 1}}, {})


def test_an_undefined_theme_is_to_recognise(store):
    store.add([clue("a"), clue("b", theme="map")])
    assert store.counts(["book"]) == {"book": {"start": 1}, "map": {"to recognise": 1}}
    assert store.counts(["book", "map"])["map"] == {"start": 1}


def test_workers_that_open_a_new_store_at_once_share_its_clues(location):
    def add_and_drain(name):
        with closing(open_store(location, "shop")) as store:
            store.add(map(clue, range(300)))
            batches = iter(lambda: work(store, count=3, lease=ANN._replace(worker=name)), [])
            return [each.url for batch in batches for each in batch]

    with ThreadPoolExecutor(4) as pool:
        urls = [url for share in pool.map(add_and_drain, "abcd") for url in share]
    assert sorted(urls) == sorted(clue(number).url for number in range(300))


def test_a_value_that_json_cannot_hold_is_refused(store):
    with pytest.raises(TemplatesError, match="cannot hold a complex"):
        store.add([clue("a"), clue("b", 1j)])
    assert store.counts() == {}
