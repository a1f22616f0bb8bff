"""Real crawls: following ``CLUES``."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

from tests.support.processes import run_spider
from tests.support.redis import shared_queue
from tests.support.server import Reply, redirect


def page(name, link=None, attributes=""):
    return f"<li>{name}</li>" + (f'<a rel="next" href="{link}" {attributes}>Next</a>' if link else "")


def spider(site, paths, attributes):
    lines = "; ".join(f"{name} = {value}" for name, value in attributes.items())
    return f"""
        import scrapy
        from scrapy_templates import *

        class Pages(scrapy.Spider):
            name = "pages"
            start_urls = {[site.url(path) for path in paths]}
            allowed_domains = ["127.0.0.1"]
            {lines}
    """


def stops(crawl):
    stats = crawl.theme_stats()
    return {key.partition("/")[2]: n for key, n in stats.items() if key.startswith("paging_stopped/")}


def test_paging_ends_for_each_reason(site, tmp_path):
    sessions, presses = count(), iter("2344")
    form = '<form method="post"><input type="submit" name="go" value="Next"></form>'

    def with_session(visit):
        query = f"?sid={next(sessions)}"
        return page(f"session{query}", f"/session{query}&page=2")

    site.pages = {
        "/off": page("off", "/never", 'class="disabled"'),
        "/same": page("same", "/same"),
        "/loop": page("loop1", "/loop2"),
        "/loop2": page("loop2", "/loop"),
        "/session": with_session,
        "/empty": lambda visit: f'<a rel="next" href="/empty?page={next(sessions) + 2}">Next</a>',
        "/form": lambda visit: page(f"form{next(presses) if visit.method == 'POST' else 1}") + form,
        **{f"/long/{n}": page(f"long{n}", f"/long/{n + 1}") for n in range(1, 9)},
    }
    starts = ["/off", "/same", "/loop", "/loop", "/session?sid=x", "/empty", "/form", "/long/1"]
    attributes = {"TEMPLATE": '"<li>${name}</li>"', "CLUES": "[Next(limit=5)]"}
    crawl = run_spider(tmp_path, spider(site, starts, attributes))
    names = "form1 form2 form3 form4 long1 long2 long3 long4 long5 long6 loop1 loop2 off same session"
    assert [line for line in crawl.complaints if f"No records on {site.url('/empty')}" not in line] == []
    assert [name.partition("?")[0] for name in crawl.values("name")] == names.split()
    assert stops(crawl) == {
        "disabled_link": 1,
        "same_page": 1,
        "seen_page": 1,
        "repeated_records": 3,
        "limit": 1,
    }
    assert site.paths.count("/loop") == 1
    assert f'Paging stops at {site.url("/off")} (theme "default"): the next link is disabled' in crawl.log


def test_a_url_is_fetched_once_for_each_theme(site, tmp_path):
    away = site.url("/x/away").replace("127.0.0.1", "localhost")
    links = ["/", "/x/1", "/x/1#top", "/x/old", "/x/leave", "/x/cookie", "/x/go", "http://["]
    site.pages = {
        "/": "<nav>" + "".join(f'<a href="{link}">in</a>' for link in links) + '</nav><a href="/x/2">Map</a>',
        "/x/1": "<h1>one</h1><h2>uno</h2>" + '<a href="/x/1">Self</a><a href="/x/3">Self</a>',
        "/x/2": "<h2>dos</h2>",
        "/x/3": "<h1>three</h1>",
        "/x/old": redirect("/x/1"),
        "/x/leave": redirect(away),
        "/x/go": redirect("/es/4"),
        "/es/4": "<h1>four</h1><h2>cuatro</h2>",
        "/x/cookie": lambda visit: (
            "<h1>cookie</h1>"
            if visit.headers["Cookie"]
            else Reply(status=302, headers={"Location": "/x/cookie", "Set-Cookie": "a=1"})
        ),
    }
    site.pages["/"] += f'<a href="{away}">Map</a>'
    attributes = {
        "CLUES": '[Pattern("/", within="nav"), Pattern("/x/1", theme="es"), Marker("Map", theme="es")]',
        "THEMES": """{
                "es": Theme("<h2>${es}</h2>", match="/es/"),
                "en": Theme("<h1>${en}</h1>", match="/x/", clues=[Pattern("/x/")]),
            }""",
    }
    crawl = run_spider(tmp_path, spider(site, ["/"], attributes))
    assert crawl.values("en") == ["cookie", "one", "three"]
    assert crawl.values("es") == ["cuatro", "dos", "uno"]
    assert [site.paths.count(path) for path in ("/", "/x/1", "/x/away")] == [1, 2, 0]
    assert crawl.theme_stats()["malformed_links"] == 2
    assert crawl.stats["offsite/filtered"] == 2
    assert crawl.complaints == []


def test_info_follows_the_links_of_good_records_only(site, tmp_path):
    site.pages = {"/": '<a href="/ad">ad</a><a href="/1">one</a>', "/1": "<h1>One</h1>"}
    attributes = {
        "TEMPLATE": """'<a href="${url}">${name}</a>'""",
        "BOGUS": 1,
        "CLUES": '[Info("url", theme="book")]',
        "THEMES": '{"book": Theme("<h1>${title}</h1>")}',
    }
    crawl = run_spider(tmp_path, spider(site, ["/"], attributes))
    assert crawl.items == [{"url": "/1", "name": "one"}, {"title": "One"}]
    assert site.paths == ["/", "/1"]


def test_a_chain_that_gives_less_than_its_count_is_a_warning(site, tmp_path):
    def counted(name, link=None):
        return "<p>Found 2 jobs</p>" + page(name, link)

    site.pages = {
        "/full": counted("a", "/full2"),
        "/full2": page("b"),
        "/cut": counted("c"),
        "/broken": counted("d", "/missing"),
        "/away": counted("e", site.url().replace("127.0.0.1", "localhost")),
        "/stuck": counted("f", "/stuck2"),
        "/stuck2": counted("f", "/stuck3"),
    }
    frame = ["HTML", [["COUNT", r"Found (\d+)"], ["HIT*", [["TAG", "li", "name"]]]]]
    starts = ["/full", "/cut", "/broken", "/away", "/stuck"]
    crawl = run_spider(tmp_path, spider(site, starts, {"FRAME": frame, "CLUES": "[Next()]"}))
    assert crawl.values("name") == list("abcdef")
    assert sorted(line.partition("WARNING: ")[2] for line in crawl.complaints) == [
        f'COUNT promised 2 records, but the pages that end at {site.url(path)} (theme "default") gave 1'
        for path in ("/away", "/broken", "/cut", "/stuck2")
    ]


def test_workers_that_share_a_redis_queue_duplicate_nothing(site, tmp_path, redis_url):
    link = '<a href="/both">Both</a>'
    site.pages = {f"/{n}": page(n, f"/{(n + 1) % 8}") + link for n in range(8)}
    site.pages["/both"] = "<h1>one</h1><h2>uno</h2>"
    attributes = {
        "TEMPLATE": '"<li>${name}</li>"',
        "CLUES": '[Next(), Marker("Both", theme="en"), Marker("Both", theme="es")]',
        "THEMES": '{"en": Theme("<h1>${name}</h1>"), "es": Theme("<h2>${name}</h2>")}',
    }
    settings = shared_queue(redis_url)
    source = spider(site, ["/0"], attributes)
    with ThreadPoolExecutor() as pool:
        crawls = list(pool.map(lambda name: run_spider(tmp_path / name, source, settings=settings), "ab"))
    assert sorted(name for crawl in crawls for name in crawl.values("name")) == [*"01234567", "one", "uno"]
    assert [site.paths.count(path) for path in ("/1", "/7", "/both")] == [1, 1, 2]
