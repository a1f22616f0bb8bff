"""Real crawls that are stopped or killed, and resumed from JOBDIR."""

from tests.support.processes import run_spider


def shop(site, extra=""):
    return f"""
        import os
        import scrapy
        from scrapy_templates import Next

        class Shop(scrapy.Spider):
            name = "shop"
            start_urls = [{site.url()!r}]
            TEMPLATE = "<li><b>${{name}}</b><i>${{price}}</i></li>"
            CLUES = [Next()]
            {extra}
    """


def page(rows, link=None):
    items = "".join(f"<li><b>{row[0]}</b><i>{row[1:]}</i></li>" for row in rows.split())
    return items + (f'<a rel="next" href="{link}">Next</a>' if link else "")


def rows(crawl):
    return sorted(item["name"] + item["price"] for item in crawl.items)


def test_a_changed_start_page_gives_only_its_new_records(site, tmp_path):
    site.pages = {"/": page("a1 b1 c1 c1", "/2"), "/2": page("y1", "/3"), "/3": page("z1")}
    settings = {"JOBDIR": tmp_path / "job"}
    before = run_spider(tmp_path, shop(site), settings=settings | {"CLOSESPIDER_PAGECOUNT": 1})
    site.pages["/"] = page("a2 b1 c1 c1", "/2")
    after = run_spider(tmp_path, shop(site), settings=settings)
    assert "z1" in rows(after)
    assert sorted(rows(before) + rows(after)) == ["a1", "b1", "c1", "c1", "y1", "z1"]
    assert (after.theme_stats()["repeated_pages"], after.complaints) == (1, [])

    site.pages["/"] = page("n1 c7 a3 b1 c1 c1", "/2")
    assert rows(run_spider(tmp_path, shop(site), settings=settings)) == ["c7", "n1"]


def test_start_requests_that_differ_in_a_header_are_different_pages(site, tmp_path):
    site.pages = {"/": lambda visit: page("a" + visit.headers["X-Shop"])}
    start = """async def start(self):
                for number in "12":
                    yield scrapy.Request(self.start_urls[0], headers={"X-Shop": number}, dont_filter=True)"""
    assert rows(run_spider(tmp_path, shop(site, start), settings={"JOBDIR": "job"})) == ["a1", "a2"]


def test_resuming_after_a_kill_warns(site, tmp_path):
    site.pages = {f"/{n or ''}": page(f"a{n}", f"/{n + 1}") for n in range(5)} | {"/5": page("z1")}
    parse = """def parse(self, response):
                if response.url.endswith(getattr(self, "die_at", "never")):
                    os.kill(os.getpid(), 9)"""
    source, settings = shop(site, parse), {"JOBDIR": tmp_path / "job"}
    assert run_spider(tmp_path, source, settings=settings | {"CLOSESPIDER_PAGECOUNT": 1}).complaints == []
    killed = run_spider(tmp_path, source, settings=settings, args={"die_at": "/4"})
    assert killed.status != 0 and killed.complaints == []
    resumed = run_spider(tmp_path, source, settings=settings)
    assert "was killed or crashed, so records may be missing" in resumed.complaints[0]
    assert "use the clue store" in resumed.complaints[-1]
    assert resumed.stats["templates/jobdir/killed"] == 1
