"""``scrapy templates pick``: its pages, its mistakes, and how it starts and stops."""

import gzip
import socket
import sys
from threading import Event

import pytest

from tests.picker.running import picking
from tests.picker.server.steps import add_page, shown_copy, state_of
from tests.support.processes import scrapy, write_files
from tests.support.server import Reply, Site

TEMPLATE = "<h1>${name}</h1>"
FAILURES = {
    "/dropped": "cannot fetch",
    "/missing": "the server answered with status 404",
    "/binary": "is binary, not a page",
}
NO_RETRIES = ["-s", "RETRY_ENABLED=False"]


@pytest.fixture
def site():
    binary = Reply(b"%PDF-1.4\0", content_type="application/pdf")
    with Site({"/": "<h1>Desk</h1>", "/dropped": None, "/binary": binary}) as site:
        yield site


def mistake(*arguments, cwd):
    done = scrapy("templates", "pick", "--no-browser", *NO_RETRIES, *arguments, cwd=cwd)
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    return line


@pytest.mark.parametrize("path", FAILURES)
def test_a_first_page_that_fails_is_one_line(site, tmp_path, path):
    assert FAILURES[path] in mistake(site.url(path), cwd=tmp_path)


def test_a_later_page_that_fails_loses_no_work(site, tmp_path):
    with picking(site.url("/missing"), site.url(), *NO_RETRIES, cwd=tmp_path) as picker:
        assert "warning: cannot fetch" in picker.log
        before = picker.post("api/edit", {"text": TEMPLATE}).json()["state"]
        for path, message in FAILURES.items():
            assert message in picker.post("api/add_url", {"url": site.url(path)}).json()["error"]
        for url in (__file__, f"file://{__file__}", "http://[", "http://"):
            assert "failed with" not in picker.post("api/add_url", {"url": url}).json()["error"]
        assert state_of(picker) == before


def test_a_port_in_use_is_one_line_and_costs_no_download(site, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in mistake(site.url(), "--port", port, cwd=tmp_path)
    assert site.paths == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "name a URL"), (["a.png"], "is binary"), (["a.png", "--port", "70000"], "up to 65535")],
)
def test_a_wrong_call_is_one_line(tmp_path, arguments, message):
    write_files(tmp_path, {"a.png": b"\x89PNG\0"})
    assert message in mistake(*arguments, cwd=tmp_path)


def test_files_are_opened_as_what_they_hold(tmp_path):
    page = '<meta charset="latin-1"><h1>Café</h1>'.encode("latin-1")
    write_files(tmp_path, {"a.html.gz": gzip.compress(page), "b.json": '{"name": "Desk"}'})
    with picking("a.html.gz", "b.json", cwd=tmp_path) as picker:
        markup, data = state_of(picker)["pages"]
        assert picker.post("api/show_page", {"page": data["id"]}).json()["state"]["page"]["isJson"]
        picker.post("api/show_page", {"page": markup["id"]})
        assert "Café</h1>" in shown_copy(picker).text


def test_a_saved_spider_is_reopened_by_its_name(site, tmp_path):
    with picking(site.url(), "--spider", "shop", cwd=tmp_path) as picker:
        assert picker.post("api/edit", {"text": TEMPLATE}).json()["state"]["spider"]["name"] == "shop"
        assert picker.get("download/json").json() == [{"name": "Desk"}]
        assert "error" not in picker.post("api/save", {"name": "shop"}).json()
        picker.stop()
        assert "not saved" not in picker.log
    with picking("--spider", "shop", cwd=tmp_path) as picker:
        state = state_of(picker)
    assert state["spider"]["exists"]
    assert state["template"]["text"].strip() == TEMPLATE


@pytest.mark.parametrize(
    "setting",
    [
        "TWISTED_REACTOR=twisted.internet.selectreactor.SelectReactor",
        "TWISTED_REACTOR_ENABLED=False",
        "CLOSESPIDER_PAGECOUNT=1",
    ],
)
def test_it_lasts_under_a_projects_settings(site, tmp_path, setting):
    also = ["-s", "FORCE_CRAWLER_PROCESS=True"] if "Select" in setting else []
    with picking(site.url(), "-s", setting, *also, cwd=tmp_path) as picker:
        add_page(picker, site, "/second", "")
        assert picker.stop() == 0


def test_ctrl_c_stops_it_and_prints_a_template_that_was_not_saved(site, tmp_path):
    with picking(site.url(), cwd=tmp_path) as picker:
        picker.post("api/edit", {"text": TEMPLATE})
        assert picker.stop() == 0
        assert picker.log.splitlines()[1:] == ["Stopped. This template was not saved:", TEMPLATE]


def test_ctrl_c_does_not_wait_for_a_site_that_hangs(site, tmp_path):
    asked, released = Event(), Event()
    site.pages["/hanging"] = lambda visit: (asked.set(), released.wait(60), None)[-1]
    with picking(site.url("/hanging"), cwd=tmp_path, wait=False) as picker:
        assert asked.wait(60)
        assert (picker.stop(), picker.log) == (0, "")
    released.set()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
def test_the_users_browser_is_given_the_url(site, tmp_path):
    write_files(tmp_path, {"browser": '#!/bin/sh\necho "$1" > opened\nkill -INT $PPID\n'})
    (tmp_path / "browser").chmod(0o700)
    done = scrapy("templates", "pick", site.url(), cwd=tmp_path, env={"BROWSER": str(tmp_path / "browser")})
    assert (done.returncode, (tmp_path / "opened").read_text()) == (0, done.stdout)


@pytest.mark.parametrize("command", [["version"], ["templates", "--help"], ["templates", "new", "--help"]])
def test_other_commands_import_none_of_it(tmp_path, command):
    imported = scrapy(*command, cwd=tmp_path, env={"PYTHONVERBOSE": "1"}).stderr
    assert "import 'scrapy_templates.commands'" in imported
    assert "scrapy_templates.picker" not in imported
