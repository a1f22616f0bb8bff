"""Real crawls. The spiders of a test share one process."""

import json
import subprocess
import sys
from textwrap import dedent
from urllib.parse import parse_qs, urlsplit

from tests.support.processes import ADDONS, ROOT, SETTINGS
from tests.support.server import Reply, Site

WORDS = 'c++ & café "x"'
SCRIPT = """
import json, scrapy
from scrapy.crawler import CrawlerProcess
from scrapy_templates import *

process, crawlers, items = CrawlerProcess({settings}), {{}}, {{}}

def keep(item, spider):
    items[spider.name].append(item["title"])

def run(name, search, **attributes):
    attributes = {{"name": name, "SEARCH": search, "TEMPLATE": "<li>${{title}}</li>", **attributes}}
    crawlers[name], items[name] = process.create_crawler(type("S", (scrapy.Spider,), attributes)), []
    crawlers[name].signals.connect(keep, scrapy.signals.item_scraped)
    process.crawl(crawlers[name], words={words!r})

SITE = {site!r}
{runs}
process.start()
keys = "templates/search/result_pages", "templates/search/failures", "finish_reason"
results = {{name: [sorted(items[name]), *map(c.stats.get_value, keys)] for name, c in crawlers.items()}}
print(json.dumps(results))
"""


def crawls(site, runs):
    """Return each spider's titles, results pages, failures and finish reason, and the log."""
    settings = {**SETTINGS, "EXTENSIONS": {}, "ADDONS": ADDONS}
    script = SCRIPT.format(settings=settings, site=site.url(""), words=WORDS, runs=dedent(runs))
    command = [sys.executable, "-X", "utf8", "-c", script]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=120)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout), process.stderr


def test_the_site_gets_the_words_intact():
    cases = [(method, charset) for method in ("GET", "POST") for charset in ("utf-8", "windows-1252")]
    with Site() as site:
        for method, charset in cases:
            form = f"<form method={method} action=/form/{charset}><input name=q></form>"
            site.pages[f"/{method}/{charset}"] = Reply(form, content_type=f"text/html; charset={charset}")
        runs = f"""
            for method, charset in {cases}:
                options = dict(translate=dict(words="q"))
                query = Query(SITE + "/query/" + charset, method, charset=charset, **options)
                run("query" + method + charset, query)
                run("form" + method + charset, Form(SITE + "/" + method + "/" + charset, **options))
        """
        crawls(site, runs)

    received = {}
    for visit in site.visits:
        url = urlsplit(visit.path)
        _, kind, charset = url.path.split("/")
        if kind in ("query", "form"):
            data = visit.body.decode("ascii") if visit.method == "POST" else url.query
            received[kind, visit.method, charset] = parse_qs(data, encoding=charset, errors="strict")
    assert received == {(kind, *case): {"q": [WORDS]} for kind in ("query", "form") for case in cases}


def test_repeats_come_out_once_and_a_failure_is_no_empty_result():
    pages = {
        "/s?a=1": "<li>both</li><li>twin</li><li>twin</li><a rel=next href=/one>Next</a>",
        "/s?a=2": "<li>both</li><li>twin</li><li>twin</li><a rel=next href=/two>Next</a>",
        "/one": "<li>one</li>",
        "/two": "<li>two</li>",
        "/empty": "<p>Nothing found",
        "/cut": "<li>first</li><a rel=next href=/down>Next</a>",
        "/down": Reply(status=500),
        "/hang-up": None,
        "/form": "<form action=/s><input name=other></form>",
    }
    runs = """
        def parse(self, response):
            yield from ({"title": title} for title in response.css("li::text").getall())
            yield from response.follow_all(css="a")

        two = Query(SITE + "/s", translate={"words": Lookup("a", {'c++ & café "x"': [1, 2]})})
        run("two", two, CLUES=[Next()])
        run("by_hand", two, TEMPLATE=None, parse=parse)
        for path in ("empty", "cut", "down", "hang-up"):
            run(path, Query(SITE + "/" + path), CLUES=[Next()])
        run("no_field", Form(SITE + "/form", translate={"words": "q"}))
        run("no_page", Form(SITE + "/gone"))
        run("too_long", Form(SITE + "/form", defaults={"other": "x" * 3000}))
    """
    with Site(pages) as site:
        results, log = crawls(site, runs)

    titles = ["both", "one", "twin", "twin", "two"]
    assert results == {
        "two": [titles, 4, 0, "finished"],
        "by_hand": [titles, 2, 0, "finished"],
        "empty": [[], 1, 0, "finished"],
        "cut": [["first"], 1, 1, "finished"],
        **{
            name: [[], 0, 1, "search_failed"]
            for name in ("down", "hang-up", "no_field", "no_page", "too_long")
        },
    }
    assert f'"no_field" failed: {site.url("/form")}: the form has no field "q"; it has: other' in log
    assert f'"down" failed: {site.url("/down")} gave HTTP status 500' in log
