"""Real crawls: what a changed site does to the log, the stats and the crawl."""

import os

import pytest
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse

from scrapy_templates import Template
from scrapy_templates.crawling.monitoring.failed_pages import FailedPages
from scrapy_templates.crawling.monitoring.health import Health
from scrapy_templates.errors import TemplatesError
from tests.support.processes import run_spider
from tests.support.server import Reply

GOOD = '<li class="book"><b>Oak</b><i>0</i></li>'
CHANGED = '<li class="book"><strong>Café</strong></li>'
TEMPLATE = '<li class="book"><b>${name}</b><i>${n|int}</i><optional><s>${was}</s></optional></li>'
# One page after another, so that "in a row" means something.
SPIDER = """
    import scrapy
    from scrapy_templates import Theme

    class Books(scrapy.Spider):
        name = "books"
        start_urls = ["{url}"]
        TEMPLATE = {template!r}
        THEMES = {{"odd": Theme("<h1>${{title}}</h1>", match="/0$"), "idle": Theme("<h2>${{title}}</h2>")}}

        def parse(self, response):
            yield response.follow(str(int(response.url.rpartition("/")[2]) + 1))
"""


def crawl_of(site, folder, pages, **settings):
    site.pages = {f"/{n}": page for n, page in enumerate(pages)}
    return run_spider(folder, SPIDER.format(url=site.url("/0"), template=TEMPLATE), settings=settings)


def test_unmatched_pages_are_explained_saved_and_summed_up(site, tmp_path):
    latin = Reply(CHANGED.encode("cp1252"), content_type="text/html; charset=windows-1252")
    pages = ["<p>Home</p>", GOOD + CHANGED, *[latin] * 12]
    crawl = crawl_of(site, tmp_path, pages, TEMPLATE_FAILED_PAGES_DIR="failed/pages")
    assert crawl.stats["finish_reason"] == "finished"
    assert (crawl.theme_stats()["near_misses"], crawl.theme_stats()["unmatched_pages"]) == (13, 12)
    assert [line.partition("WARNING: ")[2] for line in crawl.complaints] == [
        f'No records on {site.url("/0")} (theme "odd"):',
        *(f'No records on {site.url(f"/{n}")} (theme "default"):' for n in (2, 3, 4)),
        'Theme "default" never filled "was" (records: 1)',
        'Theme "odd" never matched (pages: 1)',
        'Theme "idle" never matched: no page got this theme',
    ]
    assert crawl.log.count(Template(TEMPLATE).explain(CHANGED)) == 3
    folder = tmp_path / "failed/pages"
    assert [file.read_text() for file in folder.glob("books-odd-*")] == ["<p>Home</p>"]
    saved = [file.read_bytes() for file in folder.glob("books-default-*")]
    assert [Template("<strong>${name}</strong>").first(page) for page in saved] == [{"name": "Café"}] * 10


def test_only_a_run_of_unmatched_pages_of_one_theme_closes_the_spider(site, tmp_path):
    pages = [CHANGED, CHANGED, CHANGED, GOOD, CHANGED, CHANGED, GOOD, *[CHANGED] * 20]
    crawl = crawl_of(site, tmp_path, pages, TEMPLATE_MAX_UNMATCHED=3)
    assert crawl.stats["finish_reason"] == "template_drift"
    assert crawl.values("name") == ["Oak", "Oak"]
    assert f"TEMPLATE_MAX_UNMATCHED (3 unmatched in a row) at {site.url('/9')}" in crawl.log
    assert len(site.paths) <= 11


def test_later_crawls_replace_the_oldest_saved_pages_and_no_other_file(tmp_path):
    (tmp_path / "a_b-___x-notes.html").write_text("mine")
    files = []
    for n in range(13):
        files.append(FailedPages(tmp_path, "a/b").save("../x", HtmlResponse(f"http://shop.example/{n}")))
        os.utime(files[-1], (n, n))
    assert set(tmp_path.iterdir()) == {*files[3:], tmp_path / "a_b-___x-notes.html"}


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("TEMPLATE_MAX_UNMATCHED", "many", "expected a whole number of pages"),
        ("TEMPLATE_MAX_UNMATCHED", -1, "expected a whole number of pages"),
        ("TEMPLATE_FAILED_PAGES_DIR", True, "expected the name of a folder"),
        ("TEMPLATE_FAILED_PAGES_DIR", __file__, "cannot make the folder"),
    ],
)
def test_a_bad_setting_is_named(name, value, words):
    crawler = Crawler(Spider, {name: value})
    crawler.spider = Spider("books")
    with pytest.raises(TemplatesError, match=f"{name}: {words}"):
        Health(crawler)
