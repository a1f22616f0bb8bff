"""Real crawls of JSON responses, with JSON templates."""

import json
from urllib.parse import parse_qs, urlsplit

from tests.support.processes import run_spider, write_files
from tests.support.server import Reply


def reply(data, content_type="application/json", **options):
    return Reply(json.dumps(data, ensure_ascii=False), content_type=content_type, **options)


def spider(site, paths, body):
    return f"""
        import scrapy
        from scrapy_templates import *

        class Api(scrapy.Spider):
            name = "api"

            async def start(self):
                for url in {[site.url(path) for path in paths]}:
                    yield scrapy.Request(url, headers={{"X-Key": "k"}})
            {body}
    """


def test_a_list_merges_with_its_details_whatever_the_content_type(site, tmp_path):
    def row(name):
        return {"name": name, "url": f"/p/{name}"}

    advert = {"name": "Advert", "url": None}
    site.pages = {
        "/api": reply({"rows": [advert, row("a"), {"odd": 1}], "next": "/api2"}, "application/vnd.api+json"),
        "/api2": reply({"rows": [advert, row("b")]}, "text/html", headers={"Link": "</api3>; rel=next"}),
        "/api3": reply({"rows": [advert, row("c"), row("gone")], "next": None}, "application/octet-stream"),
        "/p/a": reply({"product": {"price": 1.5, "colour": "grün"}}, "application/ld+json"),
        "/p/b": Reply('show({"price": 2, "colour": null});', content_type="application/javascript"),
        "/p/c": '<script type="application/ld+json">{"price": "3", "colour": "red"}</script>',
        "/p/gone": reply({"error": "No such product"}),
    }
    files = {
        "list.json": '\ufeff{"rows": [\r\n  {"name": ${name}, "url": ${url}}\r\n]}\r\n'.encode(),
        "detail.json": '{"price": ${price}, "colour": ${colour}}',
    }
    write_files(tmp_path, files)
    body = """TEMPLATE, BOGUS = "list.json", 1
            CLUES = [Next(), Info("url", theme="p", merge=True)]
            THEMES = {"p": Theme(template="detail.json")}"""
    crawl = run_spider(
        tmp_path, spider(site, ["/api"], body), settings={"TEMPLATE_FAILED_PAGES_DIR": "failed"}
    )
    assert {item["name"]: (item["price"], item["colour"]) for item in crawl.items} == {
        "a": (1.5, "grün"),
        "b": (2, None),
        "c": ("3", "red"),
        "gone": (None, None),
    }, crawl.log
    stats = crawl.theme_stats()
    assert [stats[key] for key in ("records", "near_misses", "merged", "unmerged")] == [4, 1, 3, 1]
    assert crawl.theme_stats("p")["filled/colour"] == 2
    assert {visit.headers["X-Key"] for visit in site.visits if visit.path.startswith("/api")} == {"k"}
    [saved] = (tmp_path / "failed").iterdir()
    assert (saved.suffix, json.loads(saved.read_text())) == (".json", {"error": "No such product"})


def feed(visit):
    after = int(parse_qs(urlsplit(visit.path).query).get("after", ["c0"])[0][1:])
    nodes = [{"name": f"n{after + 1}", "likes": {"pageInfo": {"endCursor": "x", "hasNextPage": True}}}]
    info = {"endCursor": f"c{after + 1}", "hasNextPage": after < 2}
    return reply({"data": {"feed": {"pageInfo": info, "nodes": nodes}}})


def test_the_clue_that_the_log_names_reads_the_whole_list(site, tmp_path):
    site.pages = {"/feed": feed, "/other": feed}
    body = """TEMPLATE = '{"nodes": [{"name": ${name}}]}'; CLUES = [CLUE]"""
    stuck = run_spider(tmp_path, spider(site, ["/feed", "/other"], body.replace("CLUE]", "Next()]")))
    [warning] = stuck.complaints
    clue = warning.partition(": use ")[2].partition(", if that is")[0]
    assert clue.startswith("Cursor('after', ")
    crawl = run_spider(tmp_path, spider(site, ["/feed"], body.replace("CLUE]", f"{clue}]")))
    assert (crawl.values("name"), crawl.complaints) == (["n1", "n2", "n3"], [])
    assert crawl.theme_stats()["paging_stopped/no_cursor"] == 1


def test_a_changed_api_is_drift_and_a_deep_answer_costs_only_its_page(site, tmp_path):
    site.pages = {"/api": reply({"rows": [{"title": "Pen"}]}), "/deep": '{"name": ' + "[" * 100_000}
    body = """TEMPLATE = '{"rows": [{"name": ${name}}]}'; CLUES = [Increment("page")]"""
    settings = {"TEMPLATE_MAX_UNMATCHED": 1}
    crawl = run_spider(tmp_path, spider(site, ["/deep", "/api"], body), settings=settings)
    assert crawl.stats["finish_reason"] == "template_drift"
    assert (crawl.theme_stats()["errors"], crawl.theme_stats()["unmatched_pages"]) == (1, 1)
    assert "Traceback" not in crawl.log and len(site.paths) == 2


def test_given_and_default_values_hide_neither_a_repeated_page_nor_a_lost_key(site, tmp_path):
    site.pages = {"/api": reply({"rows": [{"name": "Pen"}, {"name": "Ink"}]})}
    body = """TEMPLATE = '${link=url}{"rows": [{"name": ${name}, "stock"?: ${stock|default:0}}]}${n=position}'
            CLUES = [Increment("page", limit=5)]"""
    crawl = run_spider(tmp_path, spider(site, ["/api"], body))
    link = site.url("/api")
    assert crawl.items == [
        {"link": link, "name": "Pen", "stock": 0, "n": 1},
        {"link": link, "name": "Ink", "stock": 0, "n": 2},
    ]
    stats = crawl.theme_stats()
    assert (stats["paging_stopped/repeated_records"], stats["filled/stock"]) == (1, 0)
    assert 'never filled "stock"' in crawl.complaints[0]


def test_an_emoji_that_is_cut_in_half_loses_no_record_and_no_link(site, tmp_path):
    def cut_short(markup):
        return Reply(json.dumps({"html": markup}), content_type="application/json")

    pager = '<nav><a rel="next" href="/2">More \ud83d</a></nav>'
    site.pages = {"/1": cut_short(f"<p>Nice \ud83d<b>ad</b></p>{pager}"), "/2": cut_short("<p>😀</p>")}
    body = """TEMPLATE = "<p>${text|without:b}</p>"
            CLUES = [Next(within="nav")]"""
    crawl = run_spider(tmp_path, spider(site, ["/1"], body), settings={"FEED_EXPORT_ENCODING": "utf-8"})
    assert (crawl.values("text"), crawl.complaints) == (["Nice \ufffd", "😀"], [])
