"""Pages from URLs and standard input, in real processes."""

import pytest

from scrapy_templates import Template
from tests.commands.shop import DESK, STOOL, UNSEEN
from tests.support.processes import scrapy, write_files
from tests.support.server import Site, redirect

PROJECT = {
    "scrapy.cfg": "[settings]\ndefault = own_settings",
    "own_settings.py": """
        USER_AGENT = "our-shop-bot"
        LOG_LEVEL = "DEBUG"
        FEEDS = {"items.json": {"format": "json", "overwrite": True}}
        ITEM_PIPELINES = {"absent.Database": 1}
        TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False
    """,
    "items.json": "[1]",
}


def test_urls_use_the_projects_settings_and_leave_its_feed(tmp_path):
    write_files(tmp_path, PROJECT)
    with Site({"/old?id=1": redirect("/desk"), "/desk": DESK}) as site:
        process = scrapy("templates", "infer", site.url("/old?id=1"), "-", cwd=tmp_path, stdin=STOOL)
    assert process.returncode == 0, process.stderr
    assert "Lamp" in Template(process.stdout).first(UNSEEN).values()
    assert {visit.headers["User-Agent"] for visit in site.visits} == {"our-shop-bot"}
    assert (tmp_path / "items.json").read_text() == "[1]"


@pytest.mark.parametrize(("path", "words"), [("/absent", "status 404"), ("/dropped", "cannot fetch")])
def test_a_failed_download_is_one_line(tmp_path, path, words):
    write_files(tmp_path, PROJECT)
    with Site({"/dropped": None}) as site:
        process = scrapy("templates", "learn", site.url(path), "title=Desk", cwd=tmp_path)
    assert (process.returncode, process.stdout, process.stderr.count("\n")) == (2, "", 1), process.stderr
    assert words in process.stderr and path in process.stderr
