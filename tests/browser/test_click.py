"""Real crawls with a real Chromium."""

import time

import pytest

from demo_site import serve
from tests.browser.lists import APPEND, REPLACE, crawl_lists, js_list, names, open_pages, stops
from tests.support.processes import ROOT, run_spider
from tests.support.server import Reply
from tests.test_example_project import NAMED_BLOCK, PROJECT, by_name, expected, items_of, python

pytestmark = pytest.mark.usefixtures("chromium")

ENDLESS = js_list(["a"], "list.innerHTML = rows(String.fromCharCode(0x4e00 + ++at))", end="")


def test_each_record_comes_out_once_from_any_kind_of_list(tmp_path, site):
    cover = '<div style="position: fixed; inset: 0; z-index: 9"></div>'
    site.pages = {
        "/next": js_list(["ab", "cd", "e"], end="button.disabled = true"),
        "/more-with-twins": js_list(["ff", "gf", "h"], APPEND, end="button.hidden = true"),
        "/spinner": js_list(["i", "j"], f"list.innerHTML = 'Wait'; await fetch('/slow'); {REPLACE}"),
        "/overlap": js_list(["kl", "lm", "kn"], end="button.parentElement.className = 'disabled'"),
        "/circle": js_list(["o", "p"], end="at = -1"),
        "/covered": js_list(["q", "r"], before=cover),
        "/navigates": js_list(["s", ""], "location = '/last'"),
        "/late": js_list(
            ["u", "v"], end="setTimeout(() => list.innerHTML += rows('w'), 1000); button.remove()"
        ),
        "/last": "<li><a href=/item/t>t</a></li>",
        "/slow": lambda visit: time.sleep(4) or "",
    }

    result = crawl_lists(tmp_path, site, list(site.pages)[:8], 'Click(".go")')

    assert names(result) == "abcdefffghijklmnopqrstuvw"
    assert result.complaints == []
    assert stops(result) == {"no_button": 7, "repeated_records": 1}
    assert (result.theme_stats()["records"], result.theme_stats()["unmatched_pages"]) == (25, 0)
    assert site.paths.count("/next") == 1
    assert open_pages(result) == 0


def test_clues_keep_rendering_and_one_browser_page_is_enough(tmp_path, site):
    late = "<script>setTimeout(() => document.body.innerHTML = `<h1>${location.pathname}</h1>`, 300)</script>"
    decoy = '<button class="go">Not this one</button>'
    site.pages = {f"/item/{name}": f"<body>{late}" for name in "abcde"}
    site.pages["/one"] = js_list(["a", "b", "x"], APPEND, before=decoy)
    site.pages["/two"] = js_list(["c", "d", "y"], before=decoy)

    result = crawl_lists(
        tmp_path,
        site,
        ["/one", "/missing", "/two"],
        'Click("//button", within="nav", limit=1), Info("url", theme="item", merge=True)',
        'THEMES = {"item": Theme(template="<h1>${title}</h1>")}',
        PLAYWRIGHT_MAX_PAGES_PER_CONTEXT=1,
        CONCURRENT_REQUESTS=2,
    )

    assert by_name(result.items) == [
        {"url": f"/item/{name}", "name": name, "title": f"/item/{name}"} for name in "abcd"
    ]
    assert stops(result) == {"limit": 2}
    assert open_pages(result) == 0


def test_failures_are_reported_and_cost_no_other_page(tmp_path, site):
    site.pages = {
        "/broken": js_list(["a", "x"], "await fetch('/error')"),
        "/error": Reply(status=500),
        "/dropped": None,
        "/fine": js_list(["b", "c", "d", "y"]),
    }
    parse = "def parse(self, response): raise KeyError('mistake')"

    result = crawl_lists(
        tmp_path, site, ["/broken", "/dropped", "/fine"], 'Click(".go")', parse, DEPTH_LIMIT=2
    )

    assert names(result) == "abcd"
    assert stops(result) == {"click_failed": 1, "too_deep": 1}
    assert f"no new records came, and {site.url('/error')} answered 500" in result.log
    assert result.stats["spider_exceptions/KeyError"] == 4
    assert open_pages(result) == 0


def test_a_frame_is_held_to_its_count_and_to_the_allowed_domains(tmp_path, site):
    elsewhere = site.url("/elsewhere").replace("127.0.0.1", "localhost")
    site.pages = {
        "/whole": js_list(["a", "b"], APPEND, before="2 found"),
        "/short": js_list(["c", ""], f"location = '{elsewhere}'", before="3 found"),
        "/elsewhere": "<a href=/item/x>x</a>",
    }
    frame = ["HTML", [["COUNT", r"(\d+) found"], ["HIT*", [["A", "url", "name"]]]]]
    more = f'TEMPLATE, FRAME, allowed_domains = None, {frame}, ["127.0.0.1"]'

    result = crawl_lists(tmp_path, site, ["/whole", "/short"], 'Click(".go")', more)

    assert names(result) == "abc"
    assert stops(result) == {"no_button": 1, "offsite": 1}
    assert len(result.complaints) == 1
    assert "COUNT promised 3 records" in result.complaints[0]


def test_an_endless_list_can_be_paused_and_resumed(tmp_path, site):
    site.pages["/"] = ENDLESS
    settings = {"JOBDIR": tmp_path / "job", "CLOSESPIDER_ITEMCOUNT": 3}

    first = crawl_lists(tmp_path, site, ["/"], 'Click(".go")', **settings)
    second = crawl_lists(tmp_path, site, ["/"], 'Click(".go")', **settings)

    found = names(first) + names(second)
    assert len(found) >= 6
    assert sorted(found) == ["a", *(chr(0x4E00 + number) for number in range(1, len(found)))]
    assert first.complaints == second.complaints == []
    assert open_pages(first) == open_pages(second) == 0


def test_the_example_spider_loads_the_whole_showroom(tmp_path):
    items = items_of(python(PROJECT / "demo.py", "showroom", cwd=tmp_path))

    assert by_name(items) == expected("name", "price")


def test_the_spider_in_the_docs_pages_through_the_showroom(tmp_path):
    source = dict(NAMED_BLOCK.findall((ROOT / "docs/javascript.md").read_text("utf-8")))["showroom.py"]

    with serve() as url:
        result = run_spider(tmp_path, source.replace("http://127.0.0.1:8000", url))

    assert by_name(result.items) == expected("name", "price")


def test_a_stored_clue_can_lead_to_a_list_that_is_clicked_through(tmp_path, site):
    site.pages = {"/": '<a href="/list">List</a>', "/list": js_list(["a", "b", "c"], APPEND)}
    clues = 'Pattern("/list", theme="list", later=True)'
    themes = 'THEMES = {"list": Theme(template=TEMPLATE, clues=[Click(".go")])}'
    store = {"TEMPLATE_CLUE_STORE": tmp_path / "clues.sqlite"}

    storing = crawl_lists(tmp_path, site, ["/"], clues, themes, **store)
    taking = crawl_lists(tmp_path, site, ["/"], clues, themes, **store, TEMPLATE_TAKE_CLUES="list")

    assert (names(storing), names(taking)) == ("", "abc")
    assert taking.complaints == []
    assert open_pages(taking) == 0
