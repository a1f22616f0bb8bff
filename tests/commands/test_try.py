import json
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest
from scrapy.settings import Settings

from scrapy_templates.commands.dispatch import dispatch
from tests.support.processes import run_spider, scrapy, write_files
from tests.support.server import Site, redirect

ROW = '<li class="row"><b>${name}</b><i>${price|int}</i></li>'
FILES = {
    "row.html": ROW,
    "saved.html": b"\xef\xbb\xbf" + ROW.replace("><", ">\r\n<").encode(),
    "feed.xml": ROW,
    "frame.JSON": '["HTML", [["HIT*", [["TR", [["TD", "name"], ["TD", "price|int"]]]]]]]',
    "scaffold.xml": """<HTML><TABLE><TR TYPE="detail*">
        <TD BIND="name"/><TD BIND="price" PARSE="int"/></TR></TABLE></HTML>""",
    "bad.html": "<b>${name|prise}</b>",
    "bad.json": "[1,]",
    "one.html": '<li class="row"><b>=Pen</b><i>3</i></li><table><tr><td>=Pen<td>3</table>',
    "gaps.html": '<li class="row"><b>Pen</b><i>3</i></li>\n<li class="row"><b>Ink</b></li>\n'
    "<li><b>Tape</b><i>4</i></li>",
    "other.html": '<li class="item\x1b[2J">Nothing</li>',
}


@pytest.fixture
def try_(tmp_path, monkeypatch, capsys):
    write_files(tmp_path, FILES)
    monkeypatch.chdir(tmp_path)
    process = SimpleNamespace(settings=Settings({"TEMPLATE_FILTERS": {"shout": str.upper}}))
    return lambda line: (dispatch(["try", *shlex.split(line)], process), *capsys.readouterr())


@pytest.mark.parametrize(
    "template", ["row.html", "saved.html", "feed.xml", "frame.JSON", "scaffold.xml", f"'{ROW}'"]
)
def test_each_kind_of_template_prints_json_lines(try_, template):
    assert try_(f"{template} one.html") == (0, '{"name": "=Pen", "price": 3}\n', "")


def test_the_projects_filters_apply(try_):
    assert json.loads(try_("'<b>${name|shout}</b>' one.html")[1]) == {"name": "=PEN"}


def test_near_misses_and_hints_are_told_beside_records(try_):
    status, out, err = try_("row.html gaps.html")
    assert (status, json.loads(out)["name"]) == (0, "Pen")
    assert "1 record, and 1 near miss" in err
    assert 'Without class="row"' in err


@pytest.mark.parametrize("template", ["row.html", "frame.JSON"])
def test_an_unmatched_page_is_explained_and_fails(try_, template):
    status, out, err = try_(f"{template} one.html other.html")
    assert (status, len(out.splitlines())) == (1, 1)
    assert "other.html: No match." in err
    assert "1 of 2 pages matched" in err
    assert "\x1b" not in err


def test_csv_is_safe_and_no_match_leaves_it_alone(try_):
    assert try_("row.html one.html -o out.csv")[:2] == (0, "")
    assert try_("row.html other.html -O out.csv")[0] == 1
    assert Path("out.csv").read_text().split() == ["name,price", "'=Pen,3"]


def test_a_report_is_written_without_a_match_and_replaces_a_report(try_):
    assert try_("row.html other.html --report out/r.html")[0] == 1
    assert "No match." in Path("out/r.html").read_text()
    assert try_("row.html one.html --report out/r.html")[0] == 0
    assert "No match." not in Path("out/r.html").read_text()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("gone.html one.html", 'no template file is named "gone.html"'),
        ("bad.html one.html", "bad.html, line 1"),
        ("bad.json one.html", "bad.json: line 1"),
        ("row.html one.html -o bad.json", "use -O"),
        ("row.html one.html -o bad.json:csv", "use -O"),
        ("row.html one.html -o out.txt", "cannot tell the format"),
        ("row.html one.html --report row.html", "is not a match report"),
        ("row.html one.html --report r.xml -o r.xml", "a file of its own"),
        ("row.html --report r.html" + " one.html" * 51, "up to 50 pages"),
    ],
)
def test_mistakes_are_named(try_, line, words):
    status, out, err = try_(line)
    assert (status, out) == (2, "")
    assert words in err


@pytest.fixture
def site():
    with Site() as site:
        yield site


def test_a_redirect_is_named_by_try_and_by_a_crawl(site, tmp_path):
    site.pages = {"/": redirect("/login"), "/login": '<form><input type="password"></form>'}
    words = f"The request for {site.url()} was redirected to {site.url('/login')}, which asks for a password."
    assert words in scrapy("templates", "try", ROW, site.url(), cwd=tmp_path).stderr
    spider = f"""
        import scrapy

        class Rows(scrapy.Spider):
            name = "rows"
            start_urls = [{site.url()!r}]
            TEMPLATE = {ROW!r}
    """
    assert words in run_spider(tmp_path, spider).log
