import csv
import io
import json

import pytest
from scrapy.http import HtmlResponse

from scrapy_templates import PageRequest, TemplatesError
from scrapy_templates.saving import FetchedPage
from tests.picker.session.user import GOODS, User, listing, row
from tests.support.processes import crawl, scrapy

NAME = '<span class="name">'


def test_a_saved_spider_crawls_the_list_with_its_details(user, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    user.pick_list_with_details()
    assert user.state["spider"] == {"name": "site", "exists": False, "unsaved": True}
    preview = user.ask("preview_save", name="shop")["files"]
    assert list(tmp_path.iterdir()) == []
    result = user.ask("save", name="shop")
    assert result["files"] == [each["path"] for each in preview]
    assert result["command"] == "scrapy runspider shop.py -O shop.jsonl"
    assert user.state["spider"] == {"name": "shop", "exists": True, "unsaved": False}
    items = crawl("runspider", "shop.py", cwd=tmp_path).items
    assert {item["name"]: item["weight"] for item in items} == {
        name: f"{number}0 g" for number, name in enumerate(GOODS, 1)
    }
    assert scrapy("templates", "check", "shop.py", cwd=tmp_path).returncode == 0


def test_a_name_that_is_taken_or_bad_gets_a_message(site, tmp_path):
    user = User(tmp_path, site.url(), in_project=True, spider_names=["shop"], has_addon=False)
    assert "no field yet" in user.refused("save", name="new")
    user.click(NAME)
    (tmp_path / "mine.py").write_text("# mine")
    assert 'a spider named "shop" exists' in user.refused("save", name="shop")
    assert "mine.py exists" in user.refused("save", name="mine")
    assert "cannot name a spider" in user.refused("save", name="../up")
    assert "a name" in user.refused("save", name=" ")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]
    result = user.ask("save", name="new")
    assert result["command"] == "scrapy crawl new -O new.jsonl"
    assert "ADDONS" in result["notes"][0]


def test_a_second_save_shows_a_diff_and_keeps_code_written_in_between(user, tmp_path):
    user.click(NAME)
    user.do("save", name="shop")
    spider = tmp_path / "shop.py"
    spider.write_text(spider.read_text() + "    download_delay = 0  # mine\n")
    user.do("set_next", place=user.at('<a href="/archive"'))
    assert "diff" in user.refused("save", name="shop")
    (file,) = user.ask("preview_save", name="shop")["files"]
    assert '+    CLUES = [Marker("Archive", exact=True)]' in file["diff"]
    user.do("save", name="shop")
    assert "# mine" in spider.read_text()
    assert crawl("runspider", spider, cwd=tmp_path).values("name") == sorted(GOODS[:4] + GOODS[6:])


def test_a_spider_of_rendered_pages_renders(site, tmp_path):
    user = User(tmp_path, site.url(), render=True)
    user.click(NAME)
    code = user.ask("preview_save", name="shop")["files"][0]["diff"]
    assert 'request.meta["playwright"] = True' in code and "ScrapyPlaywrightDownloadHandler" in code


def test_a_spider_can_start_at_a_file(tmp_path):
    file = tmp_path / "list.html"
    file.write_text(listing(map(row, GOODS)), encoding="utf-8")
    user = User(tmp_path)
    response = HtmlResponse(file.as_uri(), body=file.read_bytes(), encoding="utf-8")
    user.session.add_page(FetchedPage(PageRequest(file.as_uri()), response))
    user.click(NAME)
    assert "starts at a file" in user.ask("save", name=user.state["spider"]["name"])["notes"][0]
    assert crawl("runspider", "list.py", cwd=tmp_path).values("name") == sorted(GOODS)


def test_the_json_download_has_all_pages_with_the_details_that_are_open(user):
    with pytest.raises(TemplatesError, match="no records yet"):
        user.session.download("json")
    user.pick_list_with_details()
    user.do("show_page", page=0)
    user.do("fetch_next")
    records = json.loads(user.session.download("json").body)
    assert [record["name"] for record in records] == GOODS
    assert [record["weight"] for record in records[:4]] == ["10 g", "20 g", "30 g", None]
    assert "2 pages open here, and the values of 3 detail pages" in user.state["downloadNote"]


def test_page_text_stays_text_in_a_spreadsheet(user_at):
    names = ["=1+1", "@home", "Café, noir", "-5"]
    user = user_at(listing(f"<li>{NAME}{name}</span></li>" for name in names))
    user.click(NAME)
    download = user.session.download("csv")
    assert download.filename == "other.csv"
    assert download.body.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(download.body.decode("utf-8-sig"))))
    assert rows == [["name"], ["'=1+1"], ["'@home"], ["Café, noir"], ["-5"]]
