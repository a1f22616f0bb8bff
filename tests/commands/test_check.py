"""check, repair and new in this process, with the downloads replaced; test_new.py has the real ones."""

import json

import pytest
from scrapy.http import HtmlResponse

from tests.commands.downloads import answer_with, caller
from tests.support.processes import write_files

URL = "http://shop.test/desk"
PAGE = '<h1>Café desk</h1><p class="price">12.50</p>'
SPIDER = """\
import scrapy

class Desk(scrapy.Spider):
    name = "desk"
    TEMPLATE = '<h1>${name}</h1><p class="price">${price|price}</p>'
"""
# Users commit this format, so it may never change under its version.
VERSION_1 = """\
{
  "version": 1,
  "url": "http://shop.test/desk",
  "response_url": "http://shop.test/desk",
  "encoding": "cp1252",
  "theme": "default",
  "records": [
    {
      "name": "Café desk",
      "price": "12.50"
    }
  ]
}
"""


@pytest.fixture
def site(monkeypatch):
    pages = {URL: PAGE}

    def answer(request):
        status, body = 200 if request.url in pages else 404, pages.get(request.url, "")
        return HtmlResponse(request.url, status=status, body=body, encoding="cp1252")

    answer_with(monkeypatch, answer)
    return pages


@pytest.fixture
def call(tmp_path, monkeypatch, capsys, site):
    write_files(tmp_path, {"desk.py": SPIDER})
    return caller(tmp_path, monkeypatch, capsys)


@pytest.fixture
def saved(call, tmp_path):
    assert call(f"check --save desk.py {URL}")[0] == 0
    return next(tmp_path.glob("fixtures/desk/desk-*.json"))


def test_a_fixture_repeats_its_post_with_secrets_from_the_call_or_the_environment(
    call, tmp_path, monkeypatch
):
    curl = f"--curl 'curl {URL} -b sid=cookie1Secret -d q=1&token=body2Secret'"
    assert call(f"check --save desk.py {curl}")[0] == 0
    assert call(f"check --save desk.py --curl 'curl {URL} -d q=2'")[0] == 0
    assert len(list(tmp_path.glob("fixtures/desk/*.json"))) == 2
    assert call("check desk.py")[0] == 0
    status, _, err = call("check desk.py --live")
    assert (status, err.count("ok, 1 record")) == (1, 1)
    assert "DESK_COOKIE (the Cookie header), DESK_TOKEN (its value as written in the body)" in err
    assert call(f"check desk.py --live {curl}")[0] == 0
    monkeypatch.setenv("DESK_TOKEN", "body2Secret")
    assert call("check desk.py --live -b sid=cookie1Secret")[0] == 0


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"try '<p>${{a}}</p>' {URL} http://other.test/ -b a=1", "for one site"),
        (f"try '<p>${{a}}</p>' {URL} --curl 'curl http://other.test/'", "another scheme, host or port"),
        ("try '<p>${a}</p>' desk.py -b a=1", "there is none to fetch"),
        ("try '<p>${a}</p>'", "name a PAGE"),
        ("try '<p>${a}</p>' - --curl -", "not both"),
        ("check desk.py -b a=1", "go with --live"),
        ("new shop", "name the URL"),
        ("new shop http://ann:hunter22@shop.test/gone?pwd=x", "fetch http://shop.test/gone?pwd=REDACTED:"),
    ],
)
def test_a_login_that_cannot_be_used_is_a_mistake(call, line, words):
    status, _, err = call(line)
    assert (status, words in err) == (2, True), err


def test_version_1_is_what_is_written_and_read(call, saved):
    assert saved.read_bytes() == VERSION_1.encode()
    assert saved.with_suffix(".html").read_bytes() == PAGE.encode("cp1252")
    assert call("check desk.py") == (0, "", f"desk, {URL}: ok, 1 record\n")
    saved.write_bytes(VERSION_1.replace("\n", "\r\n").encode("utf-8-sig"))
    assert call("check desk.py")[0] == 0


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2', "its version is 2"),
        ('"default"', '"defualt"', 'did you mean "default"'),
        ("cp1252", "nonsense", "unknown encoding"),
        ('"records"', '"rows"', 'expected a list as "records"'),
        ("]", "", "cannot read the fixture"),
    ],
)
def test_a_bad_fixture_is_named(call, saved, old, new, words):
    saved.write_bytes(VERSION_1.replace(old, new).encode())
    status, _, said = call("check desk.py")
    assert (status, words in said, saved.name in said) == (2, True, True)


def test_a_changed_value_fails_until_it_is_accepted(call, saved, site):
    site[URL] = PAGE.replace("12.50", "14.00")
    assert call("check desk.py")[0] == 0
    status, diff, _ = call("check desk.py --live")
    assert (status, diff.splitlines()[-1]) == (1, '+{"name": "Café desk", "price": "14.00"}')
    assert "only values changed" in call("repair desk.py --write")[2]
    assert (saved.parents[2] / "desk.py").read_text() == SPIDER
    assert call("check desk.py --live --update")[0] == 0
    assert json.loads(saved.read_bytes())["records"][0]["price"] == "14.00"
    assert call("check desk.py")[0] == 0


def test_a_fixture_is_never_lost(call, saved, site):
    assert "add --update" in call(f"check --save desk.py {URL}")[2]
    site[URL] = "<p>Closed</p>"
    assert call("check desk.py --live --update")[0] == 1
    assert call(f"check --save desk.py {URL} --update")[0] == 1
    assert call("repair desk.py --write")[0] == 1
    del site[URL]
    status, _, said = call("check desk.py --live --update")
    assert (status, "status 404" in said) == (1, True)
    assert saved.read_bytes() == VERSION_1.encode()


def test_repair_changes_an_inline_template_only_when_asked(call, saved, site, tmp_path):
    assert "nothing to repair" in call("repair desk.py --write")[2]
    site[URL] = '<div><b class="cost">12.50</b><h2 class="name">Café desk</h2></div>'
    status, diff, _ = call("repair desk.py")
    assert (status, "cost" in diff, (tmp_path / "desk.py").read_text()) == (0, True, SPIDER)
    assert call("repair desk.py --write")[0] == 0
    assert call("check desk.py --live")[0] == 0
    assert saved.read_bytes() == VERSION_1.encode()


def test_repair_mends_what_it_can_and_the_loss_stays_loud(call, saved, site, tmp_path):
    site[URL] = '<div><b class="cost">99.00</b><h2 class="name">Café desk</h2></div>'
    status, _, said = call("repair desk.py --write")
    assert (status, 'cannot place "price"' in said) == (1, True), said
    assert "<h2" in (tmp_path / "desk.py").read_text()
    assert (call("check desk.py")[0], call("repair desk.py")[0]) == (1, 1)
    assert (call("check desk.py --update")[0], call("check desk.py")[0]) == (0, 0)


def test_repair_does_not_drop_a_field_that_a_clue_follows(call, saved, site, tmp_path):
    spider = f'from scrapy_templates import Info\n{SPIDER}    CLUES = [Info("name")]\n'
    (tmp_path / "desk.py").write_text(spider)
    site[URL] = '<div><b class="cost">12.50</b><h2>Renamed</h2></div>'
    status, _, said = call("repair desk.py --write")
    assert (status, 'needs "name"' in said, (tmp_path / "desk.py").read_text()) == (1, True, spider), said


def test_new_works_outside_a_project(call, tmp_path):
    status, _, said = call(f"new my-shop {URL} 'name=Café desk' price=12.50")
    assert (status, "scrapy runspider my_shop.py" in said) == (0, True)
    assert '"ADDONS"' in (tmp_path / "my_shop.py").read_text()
    assert call("check my_shop.py")[2] == f"my-shop, {URL}: ok, 1 record\n"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"new desk {URL} price=12.50", "desk.py exists"),
        (f"new ../up {URL}", "cannot name a spider"),
        ("new shop shop.test", "starts with http"),
        (f"new shop {URL} name=Café desk", "in quotes"),
        (f"new shop {URL} name=Sofa", "is on no page"),
        (f"new shop {URL}/gone", "status 404"),
        ("check", "no spider here"),
        ("check nobody", 'no spider is named "nobody"'),
        ("repair desk.py", "has no fixture"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(call, tmp_path, line, words):
    status, _, said = call(line)
    assert (status, words in said, said.count("\n")) == (2, True, 1)
    assert [path.name for path in tmp_path.iterdir()] == ["desk.py"]
