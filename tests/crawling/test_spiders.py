"""Real crawls: each kind of spider, callback and page."""

import re

from tests.support.processes import run_spider
from tests.support.server import Reply, redirect


def listing(*names, links=()):
    return "".join([*(f"<li>{name}</li>" for name in names), *(f'<a href="{link}">go</a>' for link in links)])


def test_a_spider_without_parse_gives_items_and_stats(site, tmp_path):
    site.pages = {
        "/": '<li><a href="/a">Oak</a><b>0</b></li><li><a href="/b">Elm</a><b>ask</b></li>',
        "/moved": redirect("/new"),
        "/new": '<li><a href="/c">Ash</a><b>soon</b></li>',
        "/other": "<p>Nothing here</p>",
    }
    source = f"""
        import scrapy

        class Trees(scrapy.Spider):
            name = "trees"
            start_urls = {[site.url(path) for path in ("/", "/moved", "/other")]}
    """
    template = (
        '<li><a href="${url|url}">${name|shout}</a><b>${n|int}</b><optional><i>${note}</i></optional></li>'
    )
    settings = {"TEMPLATE_FILTERS": {"shout": "string.capwords"}}
    crawl = run_spider(tmp_path, source, args={"TEMPLATE": template}, settings=settings)
    assert sorted(crawl.items, key=lambda item: item["url"]) == [
        {"url": site.url("/a"), "name": "Oak", "n": 0, "note": None},
        {"url": site.url("/b"), "name": "Elm", "n": None, "note": None},
        {"url": site.url("/c"), "name": "Ash", "n": None, "note": None},
    ]
    assert crawl.theme_stats() == {
        "pages": 3,
        "records": 3,
        "unmatched_pages": 1,
        "near_misses": 0,
        "errors": 0,
        "filled/url": 3,
        "filled/name": 3,
        "filled/n": 1,
        "filled/note": 0,
        "unreadable/n": 2,
    }
    [refused, unmatched, unfilled] = sorted(crawl.complaints, key=lambda line: line.partition("WARNING")[2])
    assert 'Field "n" is None' in refused
    assert f"No records on {site.url('/other')}" in unmatched
    assert 'never filled "note"' in unfilled
    assert crawl.status == 0


def test_themes_are_chosen_by_meta_then_callback_then_url(site, tmp_path):
    paths = ["/", "/book/1", "/book/out", "/book/own", "/named", "/explicit", "/typo"]
    site.pages = {path: f"<li>{path}</li><h1>{path}</h1><h2>{path}</h2>" for path in paths}
    source = f"""
        import re
        import scrapy
        from scrapy_templates import Theme

        class Shop(scrapy.Spider):
            name = "shop"
            start_urls = [{site.url()!r}]
            TEMPLATE = "<li>${{row}}</li>"
            THEMES = {{
                "book": Theme(template="<h1>${{book}}</h1>", match=r"/book/"),
                "late": Theme(template="<h2>${{late}}</h2>", match=re.compile("/book/1")),
            }}

            async def parse(self, response):
                if response.url != self.start_urls[0]:
                    return
                yield {{"own": "parse"}}
                yield response.follow("/book/1")
                yield response.follow("/book/out", meta={{"template_theme": None}})
                yield response.follow("/book/own", self.other)
                yield response.follow("/named", self.other, meta={{"template_theme": "late"}})
                yield response.follow("/explicit", self.parse)
                yield response.follow("/typo", meta={{"template_theme": "bok"}})

            def other(self, response):
                return [{{"own": "other"}}]
    """
    crawl = run_spider(tmp_path, source)
    assert crawl.values("row") == ["/", "/explicit"]
    assert crawl.values("book") == ["/book/1"]
    assert crawl.values("late") == ["/named"]
    assert crawl.values("own") == ["other", "other", "parse"]
    [complaint] = crawl.complaints
    assert site.url("/typo") in complaint
    assert 'unknown theme "bok"; did you mean "book"?' in complaint


def test_bad_pages_and_failing_callbacks_cost_nothing_else(site, tmp_path):
    site.pages = {
        "/empty": "",
        "/binary": Reply(bytes(range(256)) * 50, content_type="image/png"),
        "/truncated": '<li>truncated</li><li class="',
        "/mislabelled": Reply(listing("mislabelled"), content_type="application/pdf"),
        "/deep": "<div>" * 100_000 + listing("deep"),
        "/huge": listing("huge") + " " * (65 * 2**20),
        "/missing": Reply(listing("missing"), 404),
        "/allowed": Reply(listing("allowed"), 503),
        "/dropped": None,
        "/raises": listing("raises"),
        "/raises-later": listing("raises-later"),
    }
    source = f"""
        import scrapy

        class Rough(scrapy.Spider):
            name = "rough"
            handle_httpstatus_list = [503]
            TEMPLATE = "<li>${{name}}</li>"

            async def start(self):
                for url in {[site.url(path) for path in site.pages]}:
                    yield scrapy.Request(url, errback=self.failed, cb_kwargs={{"last": url.split("/")[-1]}})

            def parse(self, response, last):
                if last == "raises":
                    raise KeyError(last)
                if last == "raises-later":
                    return (1 / 0 for _ in "x")

            def failed(self, failure):
                yield {{"failed": failure.request.cb_kwargs["last"]}}
    """
    crawl = run_spider(tmp_path, source)
    assert crawl.values("name") == ["deep", "mislabelled", "raises", "raises-later", "truncated"]
    assert crawl.values("failed") == ["dropped", "missing"]
    assert crawl.theme_stats() == {
        "pages": 8,
        "records": 5,
        "unmatched_pages": 2,
        "near_misses": 0,
        "errors": 1,
        "filled/name": 5,
    }
    assert any(
        f"Cannot extract from {site.url('/huge')}" in line and "64 MB" in line for line in crawl.complaints
    )
    assert (
        crawl.stats["spider_exceptions/KeyError"] == crawl.stats["spider_exceptions/ZeroDivisionError"] == 1
    )


def test_crawl_spider_rules_without_a_callback_are_extracted(site, tmp_path):
    site.pages = {
        "/": listing("start", links=["/list/1", "/own/1", "/stock/1"]),
        "/list/1": listing("one", links=["/list/2"]),
        "/list/2": listing("two"),
        "/own/1": listing("own"),
        "/stock/1": listing("stock"),
    }
    source = f"""
        from scrapy.linkextractors import LinkExtractor
        from scrapy.spiders import CrawlSpider, Rule

        class Walker(CrawlSpider):
            name = "walker"
            start_urls = [{site.url()!r}]
            TEMPLATE = "<li>${{name}}</li>"
            rules = [
                Rule(LinkExtractor("/list/")),
                Rule(LinkExtractor("/own/"), callback="own"),
                Rule(LinkExtractor("/stock/"), callback="parse"),
            ]

            async def own(self, response):
                return [{{"own": response.css("li::text").get()}}]
    """
    crawl = run_spider(tmp_path, source)
    assert crawl.values("name") == ["one", "start", "stock", "two"]
    assert crawl.values("own") == ["own"]
    assert crawl.complaints == []


def test_sitemap_spider_resumes_from_jobdir_and_skips_its_sitemap(site, tmp_path):
    names = [f"page{number}" for number in range(8)]
    urls = "".join(f"<url><loc>{site.url(f'/{name}')}</loc></url>" for name in names)
    site.pages = {f"/{name}": listing(name) for name in names}
    site.pages["/map.xml"] = Reply(f"<urlset>{urls}<li>sitemap</li></urlset>", content_type="text/xml")
    source = f"""
        from scrapy.spiders import SitemapSpider

        class Mapped(SitemapSpider):
            name = "mapped"
            sitemap_urls = [{site.url("/map.xml")!r}]
            TEMPLATE = "<li>${{name}}</li>"
    """
    settings = {"JOBDIR": tmp_path / "job", "CONCURRENT_REQUESTS": 1}
    pause = {"CLOSESPIDER_ITEMCOUNT": 1, "DOWNLOAD_DELAY": 0.2}
    before = run_spider(tmp_path, source, settings=settings | pause)
    after = run_spider(tmp_path, source, settings=settings)
    assert before.items
    assert after.items
    assert sorted(before.values("name") + after.values("name")) == names
    assert before.complaints == after.complaints == []
    assert "scheduler/unserializable" not in before.stats


def test_a_spider_without_templates_is_left_alone(site, tmp_path):
    site.pages = {"/": listing("one")}
    source = f"""
        import scrapy

        class Plain(scrapy.Spider):
            name = "plain"
            start_urls = [{site.url()!r}]
            ITEM = "teapot"
            LOADER = 3
            BOGUS = "yes"

            async def start(self):
                yield {{"_bogus": True}}
                yield scrapy.Request(self.start_urls[0])
    """
    crawl = run_spider(tmp_path, source, settings={"TEMPLATE_FILTERS": {"bad": "no.such"}})
    assert crawl.stats["spider_exceptions/NotImplementedError"] == 1
    assert crawl.theme_stats() == {}
    assert crawl.items == [{"_bogus": True}]
    assert not re.search("TemplateMiddleware|ClueMiddleware|BogusPipeline", crawl.log)


def test_a_record_that_cannot_become_an_item_is_logged_and_costs_no_other(site, tmp_path):
    site.pages = {"/": listing("1", "two", "3")}
    source = f"""
        import pydantic
        import scrapy

        class Count(pydantic.BaseModel):
            n: int

        class Counts(scrapy.Spider):
            name = "counts"
            start_urls = [{site.url()!r}]
            TEMPLATE = "<li>${{n}}</li>"
            ITEM = Count
    """
    crawl = run_spider(tmp_path, source)
    assert crawl.items == [{"n": 1}, {"n": 3}]
    assert crawl.classes == ["Count", "Count"]
    assert crawl.theme_stats()["errors"] == 1
    [complaint] = crawl.complaints
    assert f"Cannot make an item of {{'n': 'two'}} from {site.url()}" in complaint
