"""A crawl of two searches that is stopped, and finished by another process."""

from itertools import count

import pytest

from tests.support.processes import run_spider
from tests.support.redis import redis_server, shared_queue
from tests.support.server import Site

SPIDER = """
    import scrapy
    from scrapy_templates import Form, Lookup, Next

    class Board(scrapy.Spider):
        name = "board"
        SEARCH = Form({url!r}, translate={{"words": Lookup("q", {{"any": ["long", "short"]}})}})
        {reading}
"""
READINGS = {
    "template": 'TEMPLATE, CLUES = "<li>${title}</li>", [Next()]',
    "by hand": """def parse(self, response):
            yield from ({"title": title} for title in response.css("li::text").getall())
            yield from response.follow_all(css="a")""",
}


@pytest.fixture(params=["jobdir", "redis"])
def lasting_queue(request):
    if request.param == "jobdir":
        yield {"JOBDIR": "job"}
    else:
        with redis_server() as url:
            yield shared_queue(url)


def board():
    """The long search has a twin on each of six pages. Each run's search has a token of its own."""
    tokens = count()

    def form(visit):
        return f"<form action=/s><input name=q><input type=hidden name=token value={next(tokens)}></form>"

    def page(number):
        link = f"<a rel=next href=/{number + 1}>Next</a>" if number < 6 else ""
        return f"<li>twin</li><li>{number}</li>{link}"

    def results(visit):
        return page(1) if "q=long" in visit.path else "<li>twin</li><li>2</li><li>short</li>"

    return {"/": form, "/s": results} | {f"/{number}": page(number) for number in range(2, 7)}


@pytest.mark.parametrize("reading", READINGS)
def test_equal_records_of_one_search_all_come_out_and_repeats_do_not(tmp_path, lasting_queue, reading):
    with Site(board()) as site:
        source = SPIDER.format(url=site.url(), reading=READINGS[reading])
        options = {"args": {"words": "any"}}
        pause = {"CLOSESPIDER_PAGECOUNT": 5, "CONCURRENT_REQUESTS": 1}
        before = run_spider(tmp_path, source, settings=lasting_queue | pause, **options)
        after = run_spider(tmp_path, source, settings=lasting_queue, **options)
    assert "twin" in before.values("title") and "6" in after.values("title")
    assert sorted(before.values("title") + after.values("title")) == [*"123456", "short", *["twin"] * 6]


def test_a_page_that_is_read_again_under_a_new_token_gives_nothing_again(tmp_path, lasting_queue):
    tokens = count()
    pages = board() | {"/last": "<li>twin</li><li>last</li>"}
    # Its link is all that changes, so the first page has no record to tell that it is a repeat.
    pages["/s"] = lambda visit: f"<a rel=next href=/last?token={next(tokens)}>Next</a>"
    with Site(pages) as site:
        source = SPIDER.format(url=site.url(), reading=READINGS["template"])
        runs = [run_spider(tmp_path, source, settings=lasting_queue, args={"words": "any"}) for _ in range(2)]
    assert sum(path.startswith("/last") for path in site.paths) == 4
    assert [run.values("title") for run in runs] == [["last", "twin"], []]
