"""The styles, fonts and images of a page: which are fetched, how they are served, and their limits."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from scrapy_templates.picker.fetching.downloader import MAX_RESOURCE_SIZE
from scrapy_templates.picker.server.resources import MOST_BYTES, MOST_RESOURCES
from tests.picker.running import picking
from tests.picker.server.steps import PICTURE, add_page, resources_in, style_sheet
from tests.support.server import Reply, Site, redirect

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def site():
    with Site({"/": "<h1>Desk</h1>", "/a.png": PICTURE}) as site:
        yield site


@pytest.fixture(scope="module")
def picker(site, tmp_path_factory):
    headers = json.dumps({"X-Project": "key"})
    settings = ["-s", "USER_AGENT=shopper", "-s", f"DEFAULT_REQUEST_HEADERS={headers}"]
    with picking(site.url(), *settings, cwd=tmp_path_factory.mktemp("picker")) as picker:
        yield picker


def test_a_resource_is_fetched_with_the_projects_settings(picker, site):
    (url,) = add_page(picker, site, "/settings?page=2", '<img src="a.png">')
    answer = picker.get(url, {"Sec-Fetch-Dest": "image"})
    assert (answer.body, answer.headers["Content-Type"]) == (PICTURE.body, "image/png")
    sent = site.visits[-1].headers
    assert (sent["User-Agent"], sent["X-Project"], sent["Referer"]) == ("shopper", "key", site.url())


def test_the_projects_own_headers_stay_with_the_pages_site(picker, site):
    with Site({"/b.png": PICTURE}) as other:
        (url,) = add_page(picker, site, "/other", f'<img src="{other.url("/b.png")}">')
        assert picker.get(url).body == PICTURE.body
    assert "X-Project" not in other.visits[0].headers


def test_a_style_sheet_names_more_resources_from_where_it_was_found(picker, site):
    site.pages["/old.css"] = redirect("/styles/new.css")
    site.pages["/styles/new.css"] = Reply(
        '@import "more.css"; p::after { content: "é" }'.encode("latin-1"),
        content_type="text/css; charset=latin-1",
    )
    site.pages["/styles/more.css"] = style_sheet("p { background: url(../a.png) }")
    (url,) = add_page(picker, site, "/styled", '<link rel="stylesheet" href="old.css">')
    sheet = picker.get(url, {"Sec-Fetch-Dest": "style"})
    assert '"é"' in sheet.text
    (imported,) = resources_in(sheet)
    (picture,) = resources_in(picker.get(imported))
    assert picker.get(picture).body == PICTURE.body


def test_only_what_a_page_names_on_the_web_is_fetched(picker, site, tmp_path):
    file = tmp_path / "secret.png"
    file.write_text("secret")
    site.pages["/to-file.png"] = redirect(file.as_uri())
    (url,) = add_page(picker, site, "/schemes", f'<img src="{file.as_uri()}"><img src="to-file.png">')
    assert picker.get(url).body == b""
    folder = url.rsplit("/", 1)[0]
    for name in ("0", "a.png", site.url("/unnamed.png")):
        assert picker.get(f"{folder}/{name}").status == 404
    assert "/unnamed.png" not in site.paths


@pytest.mark.parametrize(
    ("given", "served"),
    [
        ("text/html", "application/octet-stream"),
        ("application/xhtml+xml", "application/octet-stream"),
        ("text/javascript", "application/octet-stream"),
        ("application/pdf", "application/octet-stream"),
        ("image/png, text/html", "application/octet-stream"),
        ("image/x+xml", "application/octet-stream"),
        ("image/svg+xml", "image/svg+xml"),
    ],
)
def test_a_resource_is_never_an_active_document(picker, site, given, served):
    site.pages["/active"] = Reply(SCRIPT, content_type=given, headers={"Set-Cookie": "a=b", "Refresh": "0"})
    (url,) = add_page(picker, site, "/with-active", '<img src="active">')
    headers = picker.get(url).headers
    assert headers["Content-Type"] == served
    assert headers["Content-Disposition"] == "attachment"
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Content-Security-Policy"].startswith("default-src 'none';")
    assert headers["Content-Security-Policy"].endswith("; sandbox")
    assert "Set-Cookie" not in headers and "Refresh" not in headers
    for use in ("document", "iframe", "object", "embed", "script", "worker"):
        assert picker.get(url, {"Sec-Fetch-Dest": use}).status == 403


def test_a_resource_that_fails_or_is_too_large_is_empty(picker, site):
    large = b"x" * (MAX_RESOURCE_SIZE + 1)
    site.pages["/dropped"] = None
    site.pages["/large"] = Reply(large, content_type="image/png")
    site.pages["/packed"] = Reply(gzip.compress(large), 200, "image/png", {"Content-Encoding": "gzip"})
    markup = '<img src="missing"><img src="dropped"><img src="large"><img src="packed">'
    answers = [picker.get(url) for url in add_page(picker, site, "/failing", markup)]
    assert [(answer.status, answer.body) for answer in answers] == [(200, b"")] * 4


def test_a_page_has_a_limit_on_the_count_of_its_resources(picker, site):
    markup = "".join(f'<img src="a.png?{number}">' for number in range(MOST_RESOURCES + 1))
    *_, last, one_more = add_page(picker, site, "/many", markup)
    assert (picker.get(last).body, picker.get(one_more).body) == (PICTURE.body, b"")


def test_a_page_has_a_limit_on_the_bytes_of_its_resources(picker, site):
    site.pages["/heavy.png"] = Reply(b"x" * MAX_RESOURCE_SIZE, content_type="image/png")
    (url,) = add_page(picker, site, "/heavy", '<img src="heavy.png">')
    allowed = MOST_BYTES // MAX_RESOURCE_SIZE
    assert [len(picker.get(url).body) for _ in range(allowed + 1)] == [MAX_RESOURCE_SIZE] * allowed + [0]


def test_resources_are_served_while_the_session_is_busy(picker, site):
    (url,) = add_page(picker, site, "/busy", '<img src="a.png">')
    asked, released = Event(), Event()

    def slow_page(visit):
        asked.set()
        released.wait(30)
        return "<h1>Late</h1>"

    site.pages["/slow"] = slow_page
    with ThreadPoolExecutor() as pool:
        adding = pool.submit(picker.post, "api/add_url", {"url": site.url("/slow")})
        assert asked.wait(30)
        assert picker.get(url).body == PICTURE.body
        assert picker.get("").status == 200
        assert not adding.done()
        released.set()
    assert adding.result().json()["state"]["page"]["url"] == site.url("/slow")
