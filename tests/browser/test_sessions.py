"""The browser uses the request's proxy and cookies. The proxies here are sites that answer for themselves."""

from base64 import b64encode
from urllib.parse import urlsplit

import pytest

from tests.browser.lists import QUIET, REPLACE, TEMPLATE, js_list, names, open_pages
from tests.support.processes import run_spider
from tests.support.server import Reply, Site

pytestmark = pytest.mark.usefixtures("chromium")

LOGIN = "Basic " + b64encode(b"me:p@ss:word").decode()


def crawl(folder, body, env=None, **settings):
    source = f"""
        import scrapy
        from scrapy_templates import *

        class Lists(scrapy.Spider):
            name = "lists"
            TEMPLATE = {TEMPLATE!r}
            CLUES = [Click(".go", limit=1)]
            {body}
    """
    settings = {"PLAYWRIGHT_LAUNCH_OPTIONS": {"args": QUIET}, **settings}
    return run_spider(folder, source, settings=settings, env=env)


def starting(*requests):
    return f"async def start(self):\n{' ' * 16}for request in [{', '.join(requests)}]: yield request"


def behind_login(page):
    challenge = Reply(status=407, headers={"Proxy-Authenticate": 'Basic realm="proxy"'})
    return lambda visit: page if visit.headers["Proxy-Authorization"] == LOGIN else challenge


def cookies_at(site, path):
    visits = [visit for visit in site.visits if urlsplit(visit.path).path == path]
    return sorted(sorted((visit.headers["Cookie"] or "").split("; ")) for visit in visits)


def test_pages_clicks_and_clues_all_go_through_the_requests_proxy(tmp_path, site):
    def pages(first, second):
        details = {f"/item/{name}": f"<h1>{name.upper()}</h1>" for name in (first, second)}
        listing = js_list([first, second], f"await fetch('/more'); {REPLACE}")
        return {f"/{first}": listing, "/more": "", **details}

    guarded = {path: behind_login(page) for path, page in pages("c", "d").items()}
    with Site(pages("a", "b")) as plain, Site(guarded) as locked:
        with_login = locked.url("").replace("//", "//me:p%40ss%3Aword@")
        start = starting(
            f"scrapy.Request({site.url('/a')!r}, meta={{'proxy': {plain.url('')!r}}})",
            f"scrapy.Request({site.url('/c')!r}, meta={{'proxy': {with_login!r}}})",
        )
        body = f"""{start}
            CLUES = [*CLUES, Info("url", theme="item", merge=True)]
            THEMES = {{"item": Theme(template="<h1>${{title}}</h1>")}}
        """
        result = crawl(tmp_path, body, PLAYWRIGHT_MAX_CONTEXTS=1)

    assert site.paths == []
    assert result.values("title") == list("ABCD")
    assert site.url("/more") in plain.paths
    assert site.url("/more") in locked.paths
    assert result.complaints == []
    assert open_pages(result) == 0


def test_a_proxy_from_the_environment_gets_its_password(tmp_path, site):
    with Site({"/": behind_login(js_list(["a", "b"]))}) as proxy:
        env = {"http_proxy": proxy.url("").replace("//", "//me:p%40ss%3Aword@"), "no_proxy": ""}
        result = crawl(tmp_path, f"start_urls = [{site.url()!r}]", env)

    assert (names(result), site.paths) == ("ab", [])


def test_a_proxy_that_the_browser_cannot_use_is_refused_before_any_request(tmp_path, site):
    with Site() as proxy:
        meta = {"proxy": proxy.url("")}
        persistent = {**meta, "playwright_context_kwargs": {"user_data_dir": str(tmp_path / "profile")}}
        body = starting(
            f"scrapy.Request({site.url('/a')!r}, meta={meta}, headers={{'Proxy-Authorization': 'Bearer x'}})",
            f"scrapy.Request({site.url('/b')!r}, meta={persistent | {'playwright_context': 'kept'}})",
        )
        result = crawl(tmp_path, body)

    assert site.paths == proxy.paths == []
    assert "can only send a Proxy-Authorization header of the Basic kind" in result.log
    assert 'put "proxy" beside "user_data_dir"' in result.log


def test_each_search_keeps_the_cookies_of_its_own_form(tmp_path, site):
    numbers = iter("12")

    def form(visit):
        number = next(numbers)
        markup = f"<form method=post action=/s><input name=q><input type=hidden name=n value={number}></form>"
        return Reply(markup, headers={"Set-Cookie": f"session={number}; HttpOnly"})

    def results(visit):
        word, number = (pair[-1] for pair in sorted(visit.body.decode().split("&"), reverse=True))
        if visit.headers["Cookie"] != f"session={number}":
            return Reply(status=403)
        return js_list([word, word.upper()], f"await fetch('/more/{number}'); {REPLACE}")

    site.pages = {"/": form, "/s": results, "/more/1": "", "/more/2": ""}
    search = f'Form({site.url()!r}, translate={{"words": Lookup("q", {{"both": ["a", "b"]}})}})'

    result = crawl(tmp_path, f'SEARCH, words = {search}, "both"')

    assert names(result) == "ABab"
    assert (cookies_at(site, "/more/1"), cookies_at(site, "/more/2")) == ([["session=1"]], [["session=2"]])
    assert result.complaints == []


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_cookies_pass_from_scrapy_to_the_browser_and_back(tmp_path, site, host):
    script = "<script>document.cookie = 'token=new'; document.cookie = 'gone=; max-age=0'</script>"
    site.pages = {
        "/": Reply(js_list(["a", "b"], before=script), headers={"Set-Cookie": "token=old"}),
        "/plain": "",
        "/typed": js_list(["c", "d"]),
    }
    url = site.url().replace("127.0.0.1", host)
    first = f"scrapy.Request({url!r}, cookies={{'mine': '1', 'gone': '1'}})"
    typed = (
        f"scrapy.Request('{url}typed', headers={{'Cookie': 'x=1; y=2'}}, meta={{'dont_merge_cookies': 1}})"
    )
    body = f"""{starting(first, typed)}
            def parse(self, response):
                if "typed" not in response.url: yield response.follow("/plain", self.ignore)
            def ignore(self, response): pass
    """

    result = crawl(tmp_path, body)

    assert names(result) == "abcd"
    assert cookies_at(site, "/") == [["gone=1", "mine=1"]]
    assert cookies_at(site, "/typed") == [["x=1", "y=2"]]
    assert cookies_at(site, "/plain") == [["mine=1", "token=new"]]
