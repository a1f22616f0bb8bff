import runpy
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy.http import HtmlResponse

from scrapy_templates import PageRequest, TemplatesError
from scrapy_templates.saving import ClueCall, FetchedPage, SpiderPlan, ThemePlan, save_spider
from scrapy_templates.saving.fixtures import read_fixtures

URL = "http://shop.test/"
TOKEN = "k9Zr2mQx7Lw4Tn8b"
LOGIN = PageRequest(f"{URL}?token={TOKEN}", headers={"Cookie": "sid=cookie1Secret"})


def theme(*clues, template="<h1>${name}</h1>", request=None, body="<h1>Desk</h1>"):
    request = request or PageRequest(URL)
    return ThemePlan(template, [FetchedPage(request, HtmlResponse(request.url, body=body.encode()))], clues)


PLAN = SpiderPlan(
    "my-shop", PageRequest(URL), theme(ClueCall("Pattern", ["/p/"], {"theme": "item"})), {"item": theme()}
)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_dry_run_gives_what_a_real_one_writes(tmp_path):
    files = save_spider(PLAN, tmp_path, dry_run=True)
    assert files_in(tmp_path) == {}
    assert save_spider(PLAN, tmp_path) == files == files_in(tmp_path)
    spider = runpy.run_path(str(tmp_path / "my_shop.py"))["MyShopSpider"]
    assert (tmp_path / spider.THEMES["item"].template).read_text() == "<h1>${name}</h1>\n"
    fixtures = read_fixtures(tmp_path / "fixtures/my-shop")
    assert {each.theme: each.records for each in fixtures} == dict.fromkeys(
        ["default", "item"], [{"name": "Desk"}]
    )


def test_files_are_replaced_only_when_asked(tmp_path):
    before = save_spider(PLAN, tmp_path)
    changed = replace(PLAN, start=theme(template="<h1>${title}</h1>"))
    with pytest.raises(TemplatesError, match=r"my_shop\.py exists"):
        save_spider(changed, tmp_path)
    assert files_in(tmp_path) == before
    assert save_spider(changed, tmp_path, replace=True) == files_in(tmp_path) != before


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"name": "../up"}, "cannot name a spider"),
        ({"name": "shop\n"}, "cannot name a spider"),
        ({"themes": {"a/../../b": theme()}}, "cannot name a theme"),
        ({"themes": {"Default": theme()}}, "another theme"),
        ({"themes": {}}, 'leads to the theme "item"'),
        ({"start": theme(ClueCall("print", ["a"]))}, 'no clue is named "print"'),
        ({"start": theme(ClueCall("Next", [], {"a=1, b": 2}))}, "unexpected keyword"),
        ({"start": theme(ClueCall("Marker", [object()]))}, "expected text"),
        ({"start": theme(template="<h2>${name}</h2>")}, "gives no record"),
        ({"request": LOGIN, "start": ThemePlan(f'<a id="{TOKEN}">${{a}}</a>')}, "depend on a secret"),
        ({"request": LOGIN, "start": theme(ClueCall("Pattern", [f"/{TOKEN}/"]))}, "hold a secret"),
    ],
)
def test_a_mistake_writes_nothing(tmp_path, changes, words):
    with pytest.raises(TemplatesError, match=words):
        save_spider(replace(PLAN, **changes), tmp_path / "spiders")
    assert files_in(tmp_path) == {}


def test_a_template_may_use_the_projects_filters(tmp_path):
    start = theme(template="<h1>${name|up}</h1>")
    save_spider(SpiderPlan("shop", PageRequest(URL), start, filters={"up": str.upper}), tmp_path)
    assert read_fixtures(tmp_path / "fixtures/shop")[0].records == [{"name": "DESK"}]


def test_no_secret_is_written(tmp_path):
    start = theme(request=LOGIN, body=f"<h1>Desk {TOKEN}</h1><p>cookie1Secret</p>")
    for path, content in save_spider(SpiderPlan("shop", LOGIN, start), tmp_path).items():
        assert TOKEN not in f"{path} {content}" and b"cookie1Secret" not in content


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(st.sampled_from("\"'\\\n\r\0{}#é\u2028\ud800a"), max_size=12))
def test_a_pages_text_stays_text_in_the_code(tmp_path_factory, text):
    text = f"a{text}"
    plan = SpiderPlan(
        "shop", PageRequest(URL + text), ThemePlan("<b>${a}</b>", [], [ClueCall("Marker", [text])])
    )
    code, *_ = save_spider(plan, tmp_path_factory.getbasetemp(), dry_run=True).values()
    names = {}
    exec(code, names)
    assert (names["ShopSpider"].start_urls, names["ShopSpider"].CLUES[0].text) == ([URL + text], text)
