"""Scrapy's own fetch, view, shell, parse and check, on spiders that have a template or a search."""

import pytest

from tests.support.processes import ADDONS, SETTINGS, scrapy, write_files
from tests.support.server import Site

SPIDERS = '''
from dataclasses import make_dataclass

import scrapy
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

from scrapy_templates import *

LIST = '<li><a href="${url}">${name}</a></li>'


class Searcher(scrapy.Spider):
    name = "searcher"
    SEARCH = Query("SITE/search", request=make_dataclass("Ask", ["words"]), translate={"words": "q"})
    TEMPLATE = LIST
    CLUES = [Next(), Pattern("/item/", later=True)]

    def parse(self, response):
        """
        @url SITE/list
        @returns items 2 2
        @returns requests 1 1
        @scrapes name url
        """

    def other(self, response):
        yield {"by": "hand"}


class Failing(scrapy.Spider):
    name = "failing"
    SEARCH = Query("SITE/search")
    TEMPLATE = LIST

    def parse(self, response):
        """
        @url SITE/list
        @returns items 3
        """


class Merging(scrapy.Spider):
    name = "merging"
    TEMPLATE = LIST
    CLUES = [Next(), Info("url", theme="item", merge=True)]
    THEMES = {"item": Theme(template="<h1>${title}</h1>")}


class Ruled(CrawlSpider):
    name = "ruled"
    TEMPLATE = LIST
    rules = [Rule(LinkExtractor("/list"), "parse")]

    async def parse(self, response):
        yield {"by": "hand"}
'''
PAGES = {
    "/list": '<li><a href="/item/1">one</a></li><li><a href="/item/2">two</a></li>'
    "<a rel=next href=/more>Next</a>",
    "/more": '<li><a href="/item/3">three</a></li>',
    **{f"/item/{number}": f"<h1>Title {number}</h1>" for number in (1, 2, 3)},
}


@pytest.fixture
def site():
    with Site(PAGES) as site:
        yield site


@pytest.fixture
def run(tmp_path, site):
    settings = {**SETTINGS, "EXTENSIONS": {}, "ADDONS": ADDONS, "SPIDER_MODULES": ["spiders"]}
    settings["TEMPLATE_CLUE_STORE"] = "clues.sqlite"
    files = {
        "scrapy.cfg": "[settings]\ndefault = settings\n",
        "settings.py": "".join(f"{name} = {value!r}\n" for name, value in settings.items()),
        "spiders.py": SPIDERS.replace("SITE", site.url("")),
    }
    write_files(tmp_path, files)
    return lambda *args, **options: scrapy(*args, cwd=tmp_path, **options)


def test_fetch_view_and_shell_get_the_url_and_send_no_search(run, site):
    target = ["--spider", "failing", site.url("/more")]

    fetched = run("fetch", "--spider", "searcher", site.url("/more"))
    viewed = run("view", *target, env={"BROWSER": "echo"})
    shell = run("shell", *target, "-c", "response.text")

    assert fetched.stdout.strip() == shell.stdout.strip() == PAGES["/more"]
    assert viewed.stdout.startswith("file://")
    assert "WARNING" not in fetched.stderr
    assert site.paths == ["/more"] * 3


def test_parse_shows_the_templates_items_and_the_clues_requests(run, site, tmp_path):
    shown = run("parse", "--nocolour", "--spider", "searcher", site.url("/list")).stdout

    assert "'name': 'one'" in shown
    assert "'name': 'two'" in shown
    assert f"<GET {site.url('/more')}>" in shown
    assert site.paths == ["/list"]
    assert not list(tmp_path.rglob("clues.sqlite"))


def test_parse_follows_and_merges_down_to_its_depth(run, site):
    result = run("parse", "--nocolour", "--spider", "merging", "-d", 3, site.url("/list"))

    assert [result.stdout.count(f"'Title {number}'") for number in (1, 2, 3)] == [1, 1, 1]
    assert "ERROR" not in result.stderr


def test_parse_applies_the_template_only_where_a_crawl_would(run, site):
    other = run("parse", "--nocolour", "--spider", "searcher", "-c", "other", site.url("/list")).stdout
    ruled = run("parse", "--nocolour", "--spider", "ruled", "--rules", site.url("/list")).stdout

    assert ("'hand'" in other, "'one'" in other) == (True, False)
    assert ("'hand'" in ruled, "'one'" in ruled) == (True, True)


def test_contracts_count_the_templates_items_and_a_failure_sets_the_status(run, site):
    failing, passing = run("check", "failing"), run("check", "searcher")

    assert failing.returncode == 1
    assert "Returned 2 items, expected 3..inf" in failing.stderr
    assert passing.returncode == 0, passing.stderr
    assert "Ran 3 contracts" in passing.stderr
    assert site.paths == ["/list"] * 2
