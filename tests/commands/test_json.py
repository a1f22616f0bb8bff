"""JSON responses and JSON templates in the commands."""

import json
from types import SimpleNamespace

import pytest
from scrapy.http import JsonResponse

from scrapy_templates import Template
from scrapy_templates.saving.fixtures import read_fixtures
from tests.commands.downloads import answer_with, caller
from tests.support.processes import run_spider, write_files
from tests.support.server import Reply, Site

URL = "http://shop.test/api"
TEMPLATE = '{"results": [{"name": ${name}, "price": ${price}}]}'
RECORDS = [{"name": "Café desk", "price": 120.5}, {"name": "Stool", "price": 35}]
BODY = json.dumps({"results": RECORDS}, ensure_ascii=False)
LINK = '<http://shop.test/api?page=2>; rel="next"'
FILES = {
    "api.json": TEMPLATE,
    "saved/1.json": BODY,
    "api.py": """
        import scrapy

        class Api(scrapy.Spider):
            name = "api"
            TEMPLATE = "api.json"
    """,
}


@pytest.fixture
def api(monkeypatch):
    api = SimpleNamespace(body=BODY)

    headers = {"Content-Type": "application/json", "Link": LINK, "Set-Cookie": "sid=1"}
    answer_with(
        monkeypatch, lambda request: JsonResponse(request.url, headers=headers, body=api.body.encode())
    )
    return api


@pytest.fixture
def call(tmp_path, monkeypatch, capsys, api):
    write_files(tmp_path, FILES)
    return caller(tmp_path, monkeypatch, capsys)


@pytest.mark.parametrize("template", ["api.json", f"'{TEMPLATE}'"])
@pytest.mark.parametrize("page", ["saved/1.json", "saved", URL])
def test_try_reads_json_from_anywhere(call, template, page):
    status, out, err = call(f"try {template} {page} --report report.html")
    assert (status, list(map(json.loads, out.splitlines()))) == (0, RECORDS), err


def test_a_json_file_is_a_frame_if_it_can_be_one(call, tmp_path):
    files = {
        "frame.json": '["HTML", [["REGEX", "[${]+([A-Za-z]+)", "name"]]]',
        "template.json": '[{"name": "${name}"}]',
        "broken.json": '{"name":\n ${name} "price": 1}',
        "page.html": "<p>${Desk}</p>",
    }
    write_files(tmp_path, files)
    assert json.loads(call("try frame.json page.html")[1])["name"] == "Desk"
    assert call("try template.json saved")[1].splitlines()[1] == '{"name": "Stool"}'
    status, _, err = call("try broken.json saved")
    assert (status, "broken.json, line 2" in err) == (2, True), err


def test_a_json_fixture_keeps_its_type_and_shows_a_change(call, api, tmp_path):
    assert call(f"check --save api.py {URL}")[0] == 0
    (fixture,) = read_fixtures(tmp_path / "fixtures/api")
    assert (type(fixture.page), fixture.records) == (JsonResponse, RECORDS)
    assert dict(fixture.page.headers.items()) == {
        b"Content-Type": [b"application/json"],
        b"Link": [LINK.encode()],
    }
    assert call("check api.py")[0] == 0

    api.body = BODY.replace("35", '"35"')
    status, out, _ = call("check api.py --live")
    assert status == 1
    assert '-{"name": "Stool", "price": 35}\n+{"name": "Stool", "price": "35"}' in out

    api.body = BODY.replace("price", "cost")
    status, _, err = call("check api.py --live")
    assert (status, '"price"' in err) == (1, True), err
    assert call("repair api.py --write")[0] == 0
    assert list(map(json.loads, call(f"try api.json {URL}")[1].splitlines())) == RECORDS


@pytest.mark.parametrize("line", [f"learn {URL} --examples rows.csv", f"infer {URL} --records"])
@pytest.mark.parametrize("form", ["{}", ")]}}'\n{}", "show({});"])
def test_a_template_is_learned_from_json(call, api, tmp_path, line, form):
    (tmp_path / "rows.csv").write_text("name,price\nCafé desk,120.5\nStool,35\n", "utf-8")
    api.body = form.format(BODY)
    status, out, err = call(line)
    assert status == 0, err
    assert [record["name"] for record in Template(out).extract(BODY.replace("Stool", "Rug"))] == [
        "Café desk",
        "Rug",
    ]


def test_a_login_lasts_through_the_pages_of_a_post_api(tmp_path):
    def answer(visit):
        sent = json.loads(visit.body)
        if (visit.headers["Authorization"], sent["token"]) != ("Bearer header1Secret", "body2Secret"):
            return Reply("No", 401)
        return Reply(
            json.dumps({"results": RECORDS[sent["page"] - 1 :][:1]}), content_type="application/json"
        )

    with Site({"/api": answer}) as site:
        source = f"""
            from scrapy_templates import Increment
            from scrapy_templates import LoginSpider, PageRequest

            class Api(LoginSpider):
                name = "api"
                REQUEST = PageRequest(
                    "{site.url("/api")}",
                    method="POST",
                    headers={{"Content-Type": "application/json", "Authorization": "${{env:API_AUTH}}"}},
                    body='{{"page": 1, "token": "${{env:API_TOKEN}}"}}',
                )
                TEMPLATE = '{TEMPLATE}'
                CLUES = [Increment("page")]
        """
        env = {"API_AUTH": "Bearer header1Secret", "API_TOKEN": "body2Secret"}
        crawled = run_spider(tmp_path, source, env=env)
    assert crawled.items == RECORDS, crawled.log
