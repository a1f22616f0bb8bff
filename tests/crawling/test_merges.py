"""Real crawls: list records completed by their detail pages."""

import socket
import time

import pytest

from tests.support.processes import run_spider
from tests.support.server import Reply, redirect

ROW = '<li><b>${name}</b><optional><a href="${url}"></a></optional></li>'
BOOK = '<h1>${title}</h1><optional><a href="${by|url}"></a></optional>'


def rows(**links):
    return "".join(
        f"<li><b>{name}</b>" + (f'<a href="{link}"></a>' if link else "") + "</li>"
        for name, link in links.items()
    )


def book(title, by=None):
    return f"<h1>{title}</h1>" + (f'<a href="{by}"></a>' if by else "")


def shop(site, extra=""):
    return f"""
        import scrapy
        from scrapy_templates import Info, Next, Theme

        class Shop(scrapy.Spider):
            name = "shop"
            start_urls = [{site.url()!r}]
            allowed_domains = ["127.0.0.1"]
            TEMPLATE = {ROW!r}
            CLUES = [Next(), Info("url", theme="book", merge=True)]
            THEMES = {{
                "book": Theme({BOOK!r}, clues=[Info("by", theme="author", merge=True)]),
                "author": Theme("<h2>${{author}}</h2>"),
            }}
            {extra}
    """


def by_name(crawl, *fields):
    found = {item["name"]: tuple(item[field] for field in fields) for item in crawl.items}
    assert len(found) == len(crawl.items), "a record came out twice"
    return found


@pytest.fixture
def refusing_url():
    with socket.socket() as bound:  # Bound and not listening, so nobody else can take the port.
        bound.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{bound.getsockname()[1]}/"


def test_every_list_record_comes_out_once_whatever_its_detail_page_does(site, tmp_path, refusing_url):
    away = site.url("/away").replace("127.0.0.1", "localhost")
    failing = {
        "missing": "/missing",
        "handled": "/handled",
        "slow": "/slow",
        "refused": refusing_url,
        "dropped": "/dropped",
        "offsite": away,
        "led_offsite": "/leave",
        "led_offsite_too": "/leave?too",
        "forbidden": "/private",
        "long": "/" + "x" * 300,
        "endless": "/endless",
        "unmatched": "/unmatched",
        "binary": "/binary",
    }
    no_link = {"bare": None, "malformed": "http://[", "file": "file:///book.html"}
    site.pages = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/": rows(**failing, **no_link, a="/shared", b="/shared", d="/old1", e="/old2", f="/orphan")
        + '<a rel="next" href="/2">Next</a>',
        "/2": rows(c="/shared", home="/"),
        "/shared": book("Shared", "/ann") + book("Advertised"),
        "/old1": redirect("/new"),
        "/old2": redirect("/new"),
        "/new": book("New"),
        "/orphan": book("Orphan", refusing_url),
        "/ann": "<h2>Ann</h2>",
        "/handled": Reply(book("Error"), 500),
        "/slow": lambda visit: time.sleep(3),
        "/dropped": None,
        "/leave": redirect(away),
        "/endless": redirect("/endless"),
        "/unmatched": "<p>Sold out</p>",
        "/binary": Reply(b"\x00\x01\x02", content_type="application/pdf"),
        "/away": book("Away"),
        "/private": book("Private"),
    }
    settings = {"ROBOTSTXT_OBEY": True, "DOWNLOAD_TIMEOUT": 2, "URLLENGTH_LIMIT": 200}
    crawl = run_spider(tmp_path, shop(site, "handle_httpstatus_list = [500]"), settings=settings)
    assert by_name(crawl, "title", "author") == {
        **dict.fromkeys([*failing, *no_link, "home"], (None, None)),
        **dict.fromkeys("abc", ("Shared", "Ann")),
        **dict.fromkeys("de", ("New", None)),
        "f": ("Orphan", None),
    }
    assert {tuple(item) for item in crawl.items} == {("name", "url", "title", "by", "author")}
    assert not {"/away", "/private", failing["long"]} & set(site.paths)
    stats = crawl.theme_stats()
    assert (stats["merged"], stats["unmerged"], stats["malformed_links"]) == (9, len(failing) + 2, 1)
    missing = f'goes without its detail page {site.url("/missing")} (theme "book"): HTTP status 404'
    assert f"WARNING: A record from {site.url()} {missing}" in crawl.log
    assert "it is off-site" in crawl.log
    assert "spider_exceptions/count" not in crawl.stats
    assert next(visit for visit in site.visits if visit.path == "/orphan").headers["Referer"] == site.url()


def test_a_redirect_to_a_page_of_several_records_is_not_merged(site, tmp_path):
    site.pages = {"/": rows(a="/a"), "/a": redirect("/all"), "/all": book("X") + book("Y")}
    crawl = run_spider(tmp_path, shop(site))
    assert by_name(crawl, "title") == {"a": (None,)}
    assert f"it redirects to {site.url('/all')}, which does not seem to be" in crawl.complaints[0]


def test_a_merge_stops_at_the_depth_limit(site, tmp_path):
    site.pages = {
        "/": rows(a="/a") + '<a rel="next" href="/2">Next</a>',
        "/2": rows(b="/b"),
        "/a": book("A", "/ann"),
    }
    crawl = run_spider(tmp_path, shop(site), settings={"DEPTH_LIMIT": 1})
    assert by_name(crawl, "title", "author") == {"a": ("A", None), "b": (None, None)}
    assert sorted(site.paths) == ["/", "/2", "/a"]
    assert crawl.log.count("it is deeper than DEPTH_LIMIT") == 2


def test_several_merges_make_one_item_of_the_list_s_class(site, tmp_path, refusing_url):
    row = '<li><b>{}</b><a href="{}"></a><a href="{}"></a></li>'
    site.pages = {
        "/": row.format("a", "/book/1", "/shop/1")
        + row.format("b", refusing_url, "/shop/1")
        + row.format("c", "/book/2", "/missing"),
        "/book/1": "<h1>renamed</h1>",
        "/book/2": '<h1></h1><a href="/book/3"></a>',
        "/book/3": '<h1></h1><a href="/book/2"></a>',
        "/shop/1": "<h2>corner</h2>",
    }
    source = f"""
        from dataclasses import dataclass
        import scrapy
        from itemloaders import ItemLoader
        from itemloaders.processors import MapCompose, TakeFirst
        from scrapy_templates import Info, Theme

        @dataclass(frozen=True)
        class Offer:
            name: str
            url: str
            at: str
            more: str
            shop: str

        class Exclaiming(ItemLoader):
            default_output_processor = TakeFirst()
            name_in = shop_in = MapCompose(lambda text: text + "!")

        class Asking(Exclaiming):
            shop_in = MapCompose(lambda text: text + "?")

        class Shop(scrapy.Spider):
            name = "shop"
            start_urls = [{site.url()!r}]
            TEMPLATE = '<li><b>${{name}}</b><a href="${{url}}"></a><a href="${{at}}"></a></li>'
            ITEM, LOADER = Offer, Exclaiming
            CLUES = [Info("url", theme="book", merge=True), Info("at", merge=True)]
            THEMES = {{
                "book": Theme(
                    '<h1>${{name}}</h1><optional><a href="${{more}}"></a></optional>',
                    clues=[Info("more", theme="book", merge=True)],
                ),
                "shop": Theme("<h2>${{shop}}</h2>", loader=Asking, match="/shop/"),
            }}

            def parse(self, response):
                if "/shop/" in response.url:
                    raise KeyError
    """
    crawl = run_spider(tmp_path, source)
    assert by_name(crawl, "shop", "more") == {
        "renamed!": ("corner?", None),
        "b!": ("corner?", None),
        "c!": (None, "/book/2"),
    }
    assert crawl.classes == ["Offer"] * 3
    assert site.paths.count("/book/2") == 1


def test_merges_resume_from_jobdir(site, tmp_path):
    names = [f"{page}-{row}" for page in range(4) for row in range(4)]
    site.pages = {f"/{name}": book(name, "/ann") for name in names[1:]} | {"/ann": "<h2>Ann</h2>"}
    paths = ["/", "/?page=2", "/?page=3", "/?page=4", "/"]
    for page in range(4):
        links = {name: f"/{name}" for name in names[page * 4 : page * 4 + 4]}
        site.pages[paths[page]] = rows(**links) + f'<a rel="next" href="{paths[page + 1]}">Next</a>'
    settings = {"JOBDIR": tmp_path / "job", "CONCURRENT_REQUESTS": 1}
    before = run_spider(tmp_path, shop(site), settings=settings | {"CLOSESPIDER_PAGECOUNT": 4})
    after = run_spider(tmp_path, shop(site), settings=settings)
    assert len(before.items) < len(after.items)
    after.items += before.items
    assert by_name(after, "title", "author") == {name: (name, "Ann") for name in names} | {
        "0-0": (None, None)
    }
    assert "scheduler/unserializable" not in before.stats
