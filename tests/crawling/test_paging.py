"""Real crawls: following a frame's NEXT."""

from itertools import count

from tests.support.processes import run_spider
from tests.support.server import Reply, redirect

FRAME = ["HTML", [["NEXT", "Next"], ["HIT*", [["TAG", "li", "name"]]]]]


def page(name, link=None):
    return f"<li>{name}</li>" + (f'<a href="{link}">Next</a>' if link else "")


def spider(*start_urls):
    return f"""
        import scrapy

        class Pages(scrapy.Spider):
            name = "pages"
            start_urls = {list(start_urls)}
            allowed_domains = ["127.0.0.1"]
            FRAME = {FRAME}
    """


def test_paging_ends_and_duplicates_nothing(site, tmp_path):
    secret, sessions = tmp_path / "secret.html", count()
    secret.write_text(page("secret"))
    chains = [
        {"/loop": page("loop1", "/loop2"), "/loop2": page("loop2", "/loop#top")},
        {"/same": page("same", "/same#top")},
        {"/moved": redirect("/new"), "/new": page("new1", "/new2"), "/new2": page("new2", "/new")},
        {"/back": page("back1", "/b2"), "/b2": page("back2", "/b3"), "/b3": redirect("/back")},
        {"/alias": page("alias1", "/alias2"), "/alias2": page("alias2", "/alias?page=1")},
        {"/first": page("first", "/last"), "/last": lambda visit: page("last", f"?sid={next(sessions)}")},
        {"/file": page("file", secret.as_uri())},
        {"/base": f'<base href="{tmp_path.as_uri()}/">' + page("base", secret.name)},
        {"/port": page("port", "http://127.0.0.1:port/")},
        {"/away": page("away", site.url("/offsite").replace("127.0.0.1", "localhost"))},
        {"/gap": page("gap1", "/gap2"), "/gap2": '<a href="/gap3">Next</a>', "/gap3": page("gap3")},
    ]
    site.pages = {path: reply for chain in chains for path, reply in chain.items()}
    crawl = run_spider(tmp_path, spider(*(site.url(next(iter(chain))) for chain in chains)))
    names = "alias1 alias2 away back1 back2 base file first gap1 gap3 last loop1 loop2 new1 new2 port same"
    assert crawl.values("name") == names.split()
    stats = crawl.theme_stats()
    assert {key.partition("/")[2]: n for key, n in stats.items() if key.startswith("paging_stopped/")} == {
        "same_page": 1,
        "seen_page": 3,
        "repeated_records": 2,
        "bad_link": 1,
    }
    assert stats["records"] == len(crawl.items)
    assert [site.paths.count(path) for path in ("/loop", "/new", "/same", "/offsite")] == [1, 1, 1, 0]
    assert sum("No records on" not in line for line in crawl.complaints) == 1
    assert "cannot follow 'http://127.0.0.1:port/': Port could not be cast to integer" in crawl.log


def test_the_next_page_keeps_the_theme_callback_and_session(site, tmp_path):
    site.pages = {
        "/1": Reply(
            page("one", "/2?q=é").encode("latin-1"),
            content_type="text/html; charset=latin-1",
            headers={"Set-Cookie": "id=7"},
        ),
        "/2": page("two", "/3"),
        "/3": page("three", "/missing"),
    }
    source = f"""
        import scrapy
        from scrapy_templates import Theme

        class Pages(scrapy.Spider):
            name = "pages"
            THEMES = {{"list": Theme(frame={FRAME}), "other": Theme("<li>${{wrong}}</li>", match="/2")}}

            async def start(self):
                proxy = {site.url("").replace("//", "//me:pw@")!r}
                meta = {{"template_theme": "list", "cookiejar": 4, "proxy": proxy, "private": 1}}
                yield scrapy.Request(
                    {site.url("/1")!r}, self.own, errback=self.failed, meta=meta, cb_kwargs={{"tag": "x"}}
                )

            def own(self, response, tag):
                if "/2" in response.url:
                    raise KeyError(tag)
                return [{{"own": [response.meta.get("depth", 0), tag, "private" in response.meta]}}]

            def failed(self, failure):
                yield {{"failed": failure.value.response.status}}
    """
    crawl = run_spider(tmp_path, source, env={"no_proxy": ""})
    assert crawl.values("name") == ["one", "three", "two"]
    assert crawl.values("own") == [[0, "x", True], [2, "x", False]]
    assert crawl.values("failed") == [404]
    assert crawl.stats["spider_exceptions/KeyError"] == 1
    second = site.visits[1]
    assert second.path == site.url("/2?q=%E9")  # Only a proxy is sent the whole URL.
    assert second.headers["Proxy-Authorization"] == "Basic bWU6cHc="
    assert second.headers["Cookie"] == "id=7"
    assert second.headers["Referer"] == site.url("/1")


def test_a_crawl_spider_pages_within_its_rule_and_the_depth_limit(site, tmp_path):
    site.pages = {f"/{n}": page(n, f"/{n + 1}") for n in range(1, 9)} | {"/": '<a href="/1">Jobs</a>'}
    source = f"""
        from scrapy.linkextractors import LinkExtractor
        from scrapy.spiders import CrawlSpider, Rule

        class Pages(CrawlSpider):
            name = "pages"
            start_urls = [{site.url()!r}]
            rules = [Rule(LinkExtractor("/1$"))]
            FRAME = {FRAME}
    """
    crawl = run_spider(tmp_path, source, settings={"DEPTH_LIMIT": 3})
    assert crawl.values("name") == ["1", "2", "3"]
    [complaint] = crawl.complaints
    assert f"No records on {site.url()} " in complaint


def test_a_start_url_that_paging_reached_first_is_read_once(site, tmp_path):
    site.pages = {"/1": page(1, "/2"), "/2": page(2)}
    source = f"""{spider()}
            async def start(self):
                yield scrapy.Request({site.url("/1")!r}, dont_filter=True)
                await self.crawler.signals.wait_for("second page read")
                yield scrapy.Request({site.url("/2")!r}, dont_filter=True)

            def parse(self, response):
                if response.url.endswith("/2"):
                    self.crawler.signals.send_catch_log("second page read")
    """
    assert run_spider(tmp_path, source).values("name") == ["1", "2"]
    assert site.paths == ["/1", "/2"]


def test_paging_resumes_from_jobdir(site, tmp_path):
    site.pages = {f"/{n}": page(n, f"/{(n + 1) % 6}") for n in range(6)}
    settings = {"JOBDIR": tmp_path / "job"}
    pause = {"CLOSESPIDER_ITEMCOUNT": 2, "DOWNLOAD_DELAY": 0.2}
    before = run_spider(tmp_path, spider(site.url("/0")), settings=settings | pause)
    after = run_spider(tmp_path, spider(site.url("/0")), settings=settings)
    assert "5" in after.values("name")
    assert sorted(before.values("name") + after.values("name")) == list("012345")
    assert "scheduler/unserializable" not in before.stats
