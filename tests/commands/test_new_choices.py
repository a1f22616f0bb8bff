"""What ``new`` fetches and chooses, with the downloads replaced; test_new.py has the real ones."""

import json
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from scrapy.http import HtmlResponse

from scrapy_templates import PageRequest, Template
from scrapy_templates.exploring.sisters import similar_links
from scrapy_templates.saving import FetchedPage
from tests.commands.downloads import answer_with, caller
from tests.commands.shop import listing, product

SITE = "http://shop.test"
NAMES = ["Pen", "Ink", "Paper", "Glue", "Tape", "Clip", "Ruler", "Rope", "Twine"]


@pytest.fixture
def site(monkeypatch):
    """Its ``pages`` are texts, or functions of the query, by path."""
    site = SimpleNamespace(pages={}, asked=[])

    def answer(request):
        site.asked.append(request.url.removeprefix(SITE))
        url = urlsplit(request.url)
        page = site.pages.get(url.path)
        body = page(dict(parse_qsl(url.query))) if callable(page) else page
        return HtmlResponse(request.url, status=200 if body else 404, body=body or "", encoding="utf-8")

    answer_with(monkeypatch, answer)
    return site


@pytest.fixture
def call(tmp_path, monkeypatch, capsys, site):
    return caller(tmp_path, monkeypatch, capsys)


def template(name="shop"):
    (path,) = Path("templates").glob(f"{name}.*")
    return Template(path.read_text("utf-8"))


def api(first_row, **envelope):
    def page(query):
        names = NAMES[first_row(query) :][:3]
        return json.dumps({**envelope, "items": [{"name": name, "code": name[::-1]} for name in names]})

    return page


@pytest.mark.parametrize(
    ("page", "clue"),
    [
        (api(lambda query: 3 * int(query.get("page", 1)) - 3, total=9), 'Increment("page")'),
        (api(lambda query: 3 * int(query.get("page", 0)), total=9), 'Increment("page", start=0)'),
        (api(lambda query: int(query.get("offset", 0)), total=9), 'Increment("offset", by="records")'),
        (api(lambda query: 3 * ("after" in query), next_cursor="x"), 'Cursor("after", '),
        (api(lambda query: 3 * ("p" in query), next=f"{SITE}/api?p=2"), "Next()"),
    ],
)
def test_the_paging_clue_is_one_that_gave_new_records(call, site, page, clue):
    site.pages["/api"] = page
    status, _, said = call(f"new shop {SITE}/api name=Pen code=neP")
    assert (status, "which gave a second page" in said) == (0, True), said
    assert f"CLUES = [{clue}" in Path("shop.py").read_text()


def test_more_records_that_no_parameter_gives_are_a_warning(call, site):
    site.pages["/api"] = api(lambda query: 0, total=9)
    _, _, said = call(f"new shop {SITE}/api name=Pen")
    assert 'warning: the page shows "total"' in said
    assert "CLUES = [Next()]" in Path("shop.py").read_text()


def test_a_field_that_cannot_be_learned_is_named_and_the_others_are_written(call, site):
    site.pages["/"] = listing(*NAMES)
    status, _, said = call(f"new shop {SITE}/ name=Pen code=neP8")
    assert (status, template().fields) == (1, ("name",))
    assert 'not in the template: "code"' in said and "neP7" in said
    assert len(template().extract(listing("Aa", "Bb"))) == 2


def test_a_page_with_no_list_and_no_values_asks_for_values(call, site):
    site.pages["/about"] = "<h1>About us</h1>"
    status, _, said = call(f"new shop {SITE}/about")
    assert status == 2
    assert "found no repeated record" in said and "FIELD=VALUE" in said


def test_a_few_sister_pages_are_fetched_and_one_that_fails_does_no_harm(call, site):
    links = "".join(f'<a href="{path}">More</a>' for path in ["/about", *(f"/p/{n}" for n in range(2, 9))])
    site.pages["/p/1"] = product("Oak desk", "120", "wood") + links
    site.pages["/p/2"] = product("Stool", "", "bar") + links
    site.pages["/p/3"] = "<form><h2>Are you a robot?</h2></form>"
    status, _, said = call(f"new shop {SITE}/p/1 'title=Oak desk' price=120")
    assert (status, site.asked) == (0, ["/p/1", "/p/2", "/p/3", "/p/4"]), said
    assert '"price" is empty in 1 of 2 records' in said


@pytest.mark.parametrize(
    ("path", "headers", "expected"),
    [
        ("/p/oak-desk", {}, ["/p/elm-stool", "/p/sale"]),
        ("/p/oak-desk", {"Cookie": "a=b"}, []),
        ("/order?id=1", {"Cookie": "a=b"}, ["/order?id=2"]),
        ("/order/1/view", {"Cookie": "a=b"}, ["/order/2/view"]),
    ],
)
def test_only_harmless_links_of_the_same_form_are_sisters(path, headers, expected):
    paths = "/p/sale /p/elm-stool /p/log-out /de/oak-desk /p/a/b http://other.test/p/a-b /order?id=2"
    paths += " /order?id=2&do=pay /order/2/view /order/2/pay"
    body = "".join(f'<a href="{each}">Go</a>' for each in paths.split())
    response = HtmlResponse(SITE + path, body=body, encoding="utf-8")
    page = FetchedPage(PageRequest(SITE + path, headers=headers), response)
    assert similar_links(page) == [SITE + each for each in expected]


@pytest.fixture
def linked(site):
    rows = ""
    for number, name in enumerate(NAMES[:5]):
        rows += f'<li class="row"><a href="/p/{name}">{name}</a><i class="price">{number}.50</i></li>'
        site.pages[f"/p/{name}"] = product(f"Fine {name}", f"{number}9.00", f"Tag{name}")
    site.pages["/"] = f"<body><ul>{rows}</ul></body>"
    return site.pages["/"]


@pytest.mark.parametrize(
    "arguments",
    [
        "name=Ink url=/p/Ink --detail url gross=19.00",
        "name=Ink gross=19.00 --detail url",
        "--detail url name=Ink url=/p/Ink gross=19.00",
    ],
)
def test_the_detail_page_is_that_of_the_shown_row(call, linked, arguments):
    status, _, said = call(f"new shop {SITE}/ {arguments}")
    assert (status, set(template().fields)) == (0, {"name", "url"}), said
    assert template("shop-detail").extract(product("Saw", "7.25", "x")) == [{"gross": "7.25"}]
    assert call("check shop.py")[2].count(": ok") == 2


def test_the_link_of_an_inferred_list_takes_the_given_name(call, linked):
    assert call(f"new shop {SITE}/ --detail more gross=09.00")[0] == 0
    assert template().first(linked)["more"] == "/p/Pen"


def test_an_inferred_detail_replaces_no_value_of_the_list(call, linked):
    assert call(f"new shop {SITE}/ name=Pen price=0.50 --detail url")[0] == 0
    record = template("shop-detail").first(product("Saw", "7.25", "x"))
    assert (str(record["detail_price"]), "price" in record) == ("7.25", False)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("price=0.50 --detail url", "show it as url=URL"),
        ("name=Pen --detail name", 'takes "name" for a link, but cannot fetch'),
        ("name=Pen url=/p/Pin --detail url", 'has no field "url"; its fields are'),
        ("name=Pen --detail url=/p/Pen", "the name of the link's field first"),
        ("name=Pen --detail url gross=77.70", "is on no page"),
    ],
)
def test_a_detail_that_cannot_be_had_writes_nothing(call, linked, tmp_path, arguments, words):
    status, _, said = call(f"new shop {SITE}/ {arguments}")
    assert (status, words in said, list(tmp_path.iterdir())) == (2, True, []), said
