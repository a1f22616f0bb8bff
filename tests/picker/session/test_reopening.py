import sys

import pytest
from scrapy.settings import Settings

from scrapy_templates import TemplatesError
from scrapy_templates.commands.support.spiders import _from_file
from scrapy_templates.commands.support.themes import required_themes
from tests.picker.session.user import GOODS, User
from tests.support.processes import crawl, scrapy

PRICE = '<b class="price">'
OWN = '''\
import scrapy

from scrapy_templates import Next

LATER = [Next()]


class Mine(scrapy.Spider):
    """Café"""

    name = "mine"
    start_urls = ["URL"]
    custom_settings = {"ADDONS": {"scrapy_templates.Addon": 500}}
    TEMPLATE = '<li class="item"><a href="${url|url}">${name}</a></li>'
    CLUES = [
        Next(limit=5),  # enough
    ]

    def parse(self, response):
        yield {"seen": response.url}
'''


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    """Loading a spider adds its folder to the path."""
    monkeypatch.setattr("sys.path", [*sys.path])


def reopened(file, *urls):
    user = User(file.parent, *urls)
    user.session.reopen(required_themes(_from_file(file), [], Settings()))
    return user


@pytest.fixture
def own(site, tmp_path):
    """Writes a spider by hand, with some of its text replaced."""

    def write(old="", new=""):
        file = tmp_path / "mine.py"
        file.write_text(OWN.replace("URL", site.url()).replace(old, new), encoding="utf-8")
        return file

    return write


def saved(user):
    user.do("preview_save")
    return user.ask("save")


def test_a_saved_spider_opens_on_its_fixtures_and_is_changed_after_a_diff(user, site, tmp_path):
    user.pick_list_with_details()
    user.do("save", name="shop")
    code, visits = (tmp_path / "shop.py").read_bytes(), len(site.visits)
    user = reopened(tmp_path / "shop.py")
    state = user.state
    assert len(site.visits) == visits
    assert [(theme["label"], theme["fields"]) for theme in state["themes"]] == [("List", 2), ("Detail", 1)]
    assert (state["links"]["next"]["status"], state["canUndo"], state["spider"]["unsaved"]) == (
        "kept",
        False,
        False,
    )
    assert user.ask("preview_save")["files"] == []
    user.click(PRICE)
    assert "diff" in user.refused("save")
    template, fixture = user.ask("preview_save")["files"]
    assert "${price|price}" in template["diff"] and '+      "price": "1.50"' in fixture["diff"]
    user.do("save")
    assert (tmp_path / "shop.py").read_bytes() == code
    assert scrapy("templates", "check", "shop.py", cwd=tmp_path).returncode == 0


def test_the_users_own_code_is_kept(own, tmp_path):
    file = own()
    user = reopened(file)
    user.click(PRICE)
    user.do("open_detail", field="url")
    user.click("<td>10 g")
    saved(user)
    code = file.read_text(encoding="utf-8")
    assert "from scrapy_templates import Info, Next, Theme\n" in code
    assert '        Next(limit=5),  # enough\n        Info("url", theme="detail", merge=True),\n    ]' in code
    assert code.endswith(OWN[OWN.index("\n    def parse") :])
    user.do("show_theme", theme="default")
    user.do("rename", field="url", name="link")
    saved(user)
    items = [item for item in crawl("runspider", file, cwd=tmp_path).items if "name" in item]
    assert sorted(item["name"] for item in items) == sorted(GOODS)
    assert all(item["weight"] and item["price"] and item["link"] for item in items)


def test_line_ends_are_kept_and_paging_is_switched_off(own):
    file = own()
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    before = file.read_bytes()
    user = reopened(file)
    user.do("set_next", mode="off")
    saved(user)
    assert file.read_bytes() == before.replace(b"Next(limit=5),  ", b"")


def test_a_file_that_changed_after_the_diff_is_not_overwritten(own):
    file = own()
    user = reopened(file)
    user.click(PRICE)
    user.do("preview_save")
    file.write_bytes(file.read_bytes() + b"# later\n")
    assert "diff" in user.refused("save")
    saved(user)
    assert file.read_bytes().endswith(b"# later\n")


def test_clues_that_are_computed_are_left_to_the_user(own):
    user = reopened(own("CLUES = [", "CLUES = LATER + ["))
    user.do("set_next", mode="off")
    assert "by hand" in user.refused("preview_save")


def test_bogus_rows_are_not_shown(own):
    assert reopened(own("    CLUES", "    BOGUS = 1\n    CLUES")).column("name") == GOODS[1:4]


def test_a_given_page_goes_to_the_theme_that_reads_it(user, site, tmp_path):
    user.pick_list_with_details()
    user.do("save", name="shop")
    assert reopened(tmp_path / "shop.py", site.url("/p/box")).column("weight") == ["80 g"]


def test_a_spider_with_no_template_is_refused(own):
    with pytest.raises(TemplatesError, match="has no template"):
        reopened(own("    TEMPLATE", "    UNUSED"))


def test_code_that_is_broken_for_now_gets_a_message(own):
    file = own()
    user = reopened(file)
    user.click(PRICE)
    file.write_bytes(file.read_bytes() + b"def (")
    assert "has a mistake in line" in user.refused("preview_save")


def test_a_paging_clue_may_name_its_own_theme(own):
    assert reopened(own("limit=5", 'theme="default"')).state["links"]["next"]["status"] == "kept"
