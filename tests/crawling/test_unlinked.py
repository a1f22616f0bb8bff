"""Real crawls: paging with Increment and Cursor."""

import json
import sqlite3
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.processes import run_spider
from tests.support.redis import shared_queue
from tests.support.server import Reply, redirect

IMPORTS = """
    import json, re
    import scrapy
    from scrapy_templates import Cursor, Form, Increment, Info, Next, Pattern, Theme

    ROW = "<li>${name}</li>"
    CURSOR = '<i data-next="${c}">'
"""


def asked(visit, name, default):
    return parse_qs(urlsplit(visit.path).query).get(name, [default])[0]


def rows(prefix, page):
    return f"<li>{prefix}{page}a</li><li>{prefix}{page}b</li>"


def numbered(prefix, last, after_last):
    """A list of ``last`` pages, and what the site gives for any later one."""

    def answer(visit):
        page = int(asked(visit, "page", 1))
        return rows(prefix, page) if page <= last else after_last

    return answer


def names(prefix, last):
    return [f"{prefix}{page}{row}" for page in range(1, last + 1) for row in "ab"]


def stops(crawl, theme="default"):
    stats = crawl.theme_stats(theme)
    return {key.partition("/")[2]: n for key, n in stats.items() if key.startswith("paging_stopped/")}


def spider(site, paths, clues='Increment("page")', extra=""):
    return f"""{IMPORTS}
    class Pages(scrapy.Spider):
        name = "pages"
        start_urls = {[site.url(path) for path in paths]}
        TEMPLATE = ROW
        CLUES = [{clues}]
        {extra}
    """


def test_every_end_is_quiet_and_counted(site, tmp_path):
    site.pages = {
        "/empty": numbered("e", 3, "<p>Nothing here</p>"),
        "/gone": numbered("g", 2, Reply("No", 404)),
        "/clamped": numbered("c", 2, rows("c", 2)),
        "/wrapped": numbered("w", 2, rows("w", 1)),
        "/back": numbered("b", 2, redirect("/back")),
        "/pretty": lambda visit: redirect(f"/pretty/{asked(visit, 'page', 1)}"),
        **{f"/pretty/{page}": rows("p", page) for page in (1, 2, 3)},
    }
    paths = ["/empty", "/gone", "/clamped", "/wrapped", "/back", "/pretty?page=1"]
    settings = {"TEMPLATE_MAX_UNMATCHED": 1, "TEMPLATE_FAILED_PAGES_DIR": "failed"}
    crawl = run_spider(tmp_path, spider(site, paths), settings=settings)
    lasts = {"b": 2, "c": 2, "e": 3, "g": 2, "p": 3, "w": 2}
    assert crawl.values("name") == [name for each in lasts.items() for name in names(*each)], crawl.log
    assert stops(crawl) == {"no_records": 1, "not_found": 2, "repeated_records": 2, "seen_page": 1}
    assert crawl.complaints == [] and "Ignoring response" not in crawl.log
    assert (crawl.stats["finish_reason"], crawl.theme_stats()["unmatched_pages"]) == ("finished", 0)
    assert not list((tmp_path / "failed").iterdir())


def test_an_empty_first_page_is_drift(site, tmp_path):
    site.pages = {"/": "<p>Redesigned</p>"}
    crawl = run_spider(tmp_path, spider(site, ["/?page=4"]), settings={"TEMPLATE_MAX_UNMATCHED": 1})
    assert crawl.stats["finish_reason"] == "template_drift"
    assert "No records on" in crawl.complaints[0] and site.paths == ["/?page=4"]


def graphql(visit):
    after = json.loads(visit.body)["variables"].get("after")
    page, cursor = {None: (1, "x=1"), "x=1": (2, "x=2"), "x=2": (3, "x=1")}[after]
    return rows("q", page) + f'<i data-next="{cursor}">'


POST = """async def start(self):
            body = '{"query": "q", "variables": {"min": 1.10}}'
            headers = {"Content-Type": "application/json", "X-Key": "k"}
            yield scrapy.Request(self.start_urls[0], method="POST", body=body, headers=headers)"""


def check_posts(site):
    posts = [visit for visit in site.visits if visit.path == "/graphql"]
    assert posts[-1].body == b'{"query": "q", "variables": {"min": 1.10,"after":"x=2"}}'
    sent = {(each.method, each.headers["X-Key"], each.headers["Content-Type"]) for each in posts}
    assert sent == {("POST", "k", "application/json")}


def test_a_post_keeps_its_headers_and_body_across_a_pause(site, tmp_path):
    site.pages = {"/graphql": graphql}
    source, settings = spider(site, ["/graphql"], 'Cursor("after", CURSOR)', POST), {"JOBDIR": "job"}
    before = run_spider(tmp_path, source, settings=settings | {"CLOSESPIDER_PAGECOUNT": 1})
    after = run_spider(tmp_path, source, settings=settings)
    assert before.items and after.items
    assert sorted(before.values("name") + after.values("name")) == names("q", 3)
    assert (stops(after), after.complaints) == ({"seen_page": 1}, [])  # The cursors go round in a circle.
    check_posts(site)


def test_a_shared_redis_queue_carries_the_chain(site, tmp_path, redis_url):
    site.pages = {"/graphql": graphql}
    settings = shared_queue(redis_url)
    source = spider(site, ["/graphql"], 'Cursor("after", CURSOR)', POST)
    first = run_spider(tmp_path, source, settings=settings | {"CLOSESPIDER_PAGECOUNT": 1})
    second = run_spider(tmp_path, source, settings=settings)
    assert first.items and second.items
    assert sorted(first.values("name") + second.values("name")) == names("q", 3)
    check_posts(site)


def endless(visit):
    offset = int(asked(visit, "offset", 0))
    data = {"rows": [{"n": offset}, {"n": offset + 1}], "end": offset + 2}
    return Reply(json.dumps(data), content_type="application/json")


@pytest.mark.parametrize("queue", ["jobdir", "redis"])
def test_a_limit_counts_the_pages_before_a_pause(site, tmp_path, queue, request):
    site.pages = {"/counted": endless, "/marked": endless}
    themes = """ROWS = '{"rows": [{"n": ${n}}]}${link=url}'
        THEMES = {
            "counted": Theme(template=ROWS, clues=[Increment("offset", by="records", limit=4)]),
            "marked": Theme(template=ROWS, clues=[Cursor("offset", '{"end": ${c}}', limit=4)]),
        }"""
    site.pages["/"] = '<li>Start</li><a href="/counted">a</a><a href="/marked">b</a>'
    clues = 'Pattern("/counted", theme="counted"), Pattern("/marked", theme="marked")'
    source = spider(site, ["/"], clues, themes)
    settings = {"JOBDIR": "job"} if queue == "jobdir" else shared_queue(request.getfixturevalue("redis_url"))
    before = run_spider(tmp_path, source, settings=settings | {"CLOSESPIDER_PAGECOUNT": 4})
    after = run_spider(tmp_path, source, settings=settings)
    assert len(before.items) > 1 and after.items, before.log
    read = [(urlsplit(each["link"]).path, each["n"]) for each in before.items + after.items if "n" in each]
    assert sorted(read) == [(path, n) for path in ("/counted", "/marked") for n in range(10)]
    for theme in ("counted", "marked"):
        assert [*stops(before, theme), *stops(after, theme)] == ["limit"]


def test_stored_chains_end_as_others_do(site, tmp_path):
    site.pages = {
        "/empty": numbered("e", 2, ""),
        "/gone": numbered("g", 2, Reply("No", 404)),
        "/clamped": numbered("c", 2, rows("c", 2)),
        "/long": numbered("l", 99, ""),
    }
    start = """async def start(self):
            for url in self.start_urls:
                yield scrapy.Request(url, headers={"X-Key": "k"}, cookies={"session": "hush"})"""
    source = spider(site, list(site.pages), 'Increment("page", later=True, limit=3)', start)
    settings = {"TEMPLATE_CLUE_STORE": tmp_path / "clues.sqlite"}
    first = run_spider(tmp_path, source, settings=settings)
    assert len(first.items) == 8
    assert b"hush" not in b"".join(file.read_bytes() for file in tmp_path.glob("clues.sqlite*"))
    rest = run_spider(tmp_path, source, settings=settings | {"TEMPLATE_TAKE_CLUES": "default"})
    wanted = names("c", 2) + names("e", 2) + names("g", 2) + names("l", 4)
    assert sorted(first.values("name") + rest.values("name")) == wanted
    assert stops(rest) == {"no_records": 1, "not_found": 1, "repeated_records": 1, "limit": 1}
    assert rest.complaints == []
    with closing(sqlite3.connect(tmp_path / "clues.sqlite")) as store:
        assert store.execute("SELECT DISTINCT status FROM clues").fetchall() == [("done",)]
    assert {visit.headers["X-Key"] for visit in site.visits} == {"k"}


def test_a_search_pages_through_its_form(site, tmp_path):
    def results(visit):
        fields = parse_qs(visit.body.decode())
        offset = int(fields.get("offset", [0])[0])
        return rows(fields["q"][0], offset // 2 + 1) if offset < 6 else Reply("No", 404)

    site.pages = {"/": '<form method="post" action="/find"><input name="q"></form>', "/find": results}
    search = f"SEARCH = Form({site.url()!r}, translate=dict(q='q'))"
    source = spider(site, [], 'Increment("offset", by="records")', search)
    crawl = run_spider(tmp_path, source, args={"q": "pen"})
    assert crawl.values("name") == names("pen", 3), crawl.log
    assert (stops(crawl), crawl.complaints) == ({"not_found": 1}, [])
    assert crawl.stats["templates/search/failures"] == 0


def test_pages_that_are_read_for_their_links_end_with_those(site, tmp_path):
    def listing(menu):
        def answer(visit):
            page = int(asked(visit, "page", 1))
            return f"<h1>Page {page}</h1>{menu}" + (f'<a href="/p/{page}">Pen</a>' if page < 3 else "")

        return answer

    site.pages = {"/bare": listing(""), "/menu": listing('<a href="/p/0">Offer</a>')}
    site.pages |= {f"/p/{n}": f"<li>{n}</li>" for n in range(3)}
    extra = 'TEMPLATE = None; THEMES = {"p": Theme(template=ROW)}'
    source = spider(site, ["/bare", "/menu"], 'Increment("page"), Pattern("/p/", theme="p")', extra)
    crawl = run_spider(tmp_path, source)
    assert (crawl.values("name"), crawl.complaints) == (["0", "1", "2"], [])
    assert stops(crawl) == {"no_records": 1, "repeated_records": 1}

    refused = run_spider(tmp_path, spider(site, ["/bare"], extra="TEMPLATE = None"))
    assert "nothing tells its last page" in refused.log and not refused.stats.get("downloader/request_count")
