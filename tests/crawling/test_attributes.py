import re
from dataclasses import dataclass

import pytest
import scrapy
from scrapy.settings import Settings

from scrapy_templates import Addon, Frame, FrameError, Template, TemplatesError, TemplateSyntaxError, Theme
from scrapy_templates.crawling.config.attributes import read_themes
from scrapy_templates.middlewares import ClueMiddleware, TemplateMiddleware

SOURCE = "<h1>${title}</h1>"
TITLE = [["TAG", "h1", "title"]]


@dataclass
class Book:
    title: str
    price: str


class Shop(scrapy.Spider):
    name = "shop"


def themes_of(settings=None, **attributes):
    return read_themes(Shop(**attributes), Settings(settings)).by_name


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"TEMPLATE": 3}, "TEMPLATE: expected a Template, its source or a file name, got 3"),
        ({"TEMPLATE": ""}, "TEMPLATE, line 1, column 1: "),
        ({"TEMPLATE": "<p>${a|prise}</p>"}, 'TEMPLATE, line 1, column 8: unknown filter "prise"'),
        ({"TEMPLATE": "nowhere.html"}, 'TEMPLATE: file "nowhere.html" not found; looked for '),
        ({"ITEM": int}, "ITEM: expected an item class (dict, scrapy.Item, a dataclass, or an attrs"),
        ({"ITEM": {}}, "ITEM: expected an item class"),
        ({"ITEM": "no.such.Class"}, 'ITEM: cannot import "no.such.Class"'),
        ({"ITEM": Book}, 'ITEM: Book requires "price", which is never extracted'),
        (
            {"ITEM": Book, "TEMPLATE": "<p>${titel}</p>"},
            'ITEM: Book has no field "titel"; did you mean "title"?',
        ),
        ({"ITEM": Book, "TEMPLATE": "<p>${sku}</p>"}, 'ITEM: Book has no field "sku"; it has: title, price'),
        ({"LOADER": Book}, "LOADER: expected a subclass of ItemLoader, got the class Book"),
        ({"BOGUS": "first"}, "BOGUS: expected a whole number, such as 1 for a page's first record"),
        ({"BOGUS": True}, "BOGUS: expected a whole number"),
        ({"THEMES": {"a": Theme(bogus=1.5)}}, 'THEMES["a"].bogus: expected a whole number'),
        ({"TEMPLATE": "<p>${_bogus}</p>"}, 'TEMPLATE: "_bogus" marks bogus hits'),
        ({"FRAME": ["HTML", TITLE]}, "FRAME: a theme has a template or a frame, not both"),
        ({"THEMES": ["a"]}, "THEMES: expected a dict of names and Theme objects, got ['a']"),
        ({"THEMES": {"a": "a.html"}}, "THEMES: expected Theme(...) for \"a\", got 'a.html'"),
        ({"THEMES": {None: Theme()}}, "THEMES: expected text as a theme's name, got None"),
        ({"THEMES": {"default": Theme()}}, 'THEMES: the theme "default" is already defined by TEMPLATE'),
        ({"THEMES": {"a": Theme(match="(")}}, 'THEMES["a"].match: "(" is not a regular expression'),
        (
            {"THEMES": {"a": Theme(match=re.compile(b"a"))}},
            'THEMES["a"].match: expected a regular expression',
        ),
        ({"THEMES": {"a": Theme("<p>${a</p>")}}, 'THEMES["a"].template, line 1, column '),
        ({"THEMES": {"a": Theme(SOURCE, item=scrapy.Item)}}, 'THEMES["a"].item: Item has no field "title"'),
    ],
)
def test_a_mistake_names_the_spider_and_attribute(attributes, message):
    with pytest.raises(TemplatesError) as raised:
        themes_of(**{"TEMPLATE": SOURCE, **attributes})
    assert str(raised.value).startswith(f'Spider "shop", {message}')


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (3, "expected a Frame, its lists, or the name of a .json or .xml file, got 3"),
        ("jobs.txt", "expected a Frame, its lists, or the name of a .json or .xml file, got 'jobs.txt'"),
        ("nowhere.json", 'file "nowhere.json" not found'),
        (["HTML", [["HIT*", Book, TITLE]]], 'Book requires "price", which is never extracted'),
        (["HTML", [["HIT*", Book, [["TD", "prise"]]]]], 'Book has no field "prise"; did you mean "price"?'),
        (["HTML", [["HIT*", lambda name: {}, TITLE]]], "<lambda>() cannot take title: "),
    ],
)
def test_a_mistake_in_a_frame_is_named(frame, message):
    with pytest.raises(TemplatesError) as raised:
        themes_of(FRAME=frame)
    assert str(raised.value).startswith(f'Spider "shop", FRAME: {message}')


def test_a_bad_frame_file_is_named(tmp_path):
    file = tmp_path / "jobs.json"
    file.write_text('["HTML", [["TABEL"]]]')
    with pytest.raises(FrameError, match=r'THEMES\["a"\].frame: .*jobs.json: .*TABEL'):
        themes_of(THEMES={"a": Theme(frame=file)})


def test_a_callback_may_supply_a_field_that_the_item_requires():
    ops = [*TITLE, ["CALLBACK", lambda context: None, "", ""]]
    assert themes_of(FRAME=Frame(["HTML", ops]), ITEM=Book)["default"].extractor.fields == ("title",)
    with pytest.raises(TemplatesError, match='ITEM: Book requires "price"'):
        themes_of(FRAME=["HTML", TITLE], ITEM=Book)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '["HTML",\n[["TD", "a|shout"]]]\n'),
        (
            "A.XML",
            '<?xml version="1.0" encoding="{}"?>\n'
            '<HTML><TABLE><TR TYPE="detail*"><TD BIND="a" PARSE="shout"/></TR></TABLE></HTML>',
        ),
    ],
)
def test_a_frame_file_is_read_with_the_filter_setting(tmp_path, name, text, encoding):
    (tmp_path / name).write_text(text.format(encoding[:6].rstrip("-")), encoding=encoding, newline="\r\n")
    themes = themes_of({"TEMPLATE_FILTERS": {"shout": str.upper}}, FRAME=tmp_path / name)
    assert themes["default"].extractor.extract("<table><tr><td>hi</table>") == [{"a": "HI"}]


@pytest.mark.parametrize(
    "extractor", [{"TEMPLATE": SOURCE}, {"FRAME": ["HTML", [["HIT*", TITLE]]]}], ids=["template", "frame"]
)
@pytest.mark.parametrize(("bogus", "kept"), [(0, "abc"), (2, "c"), (" -1", "ab"), (9, ""), (-9, "")])
def test_bogus_marks_either_end_of_a_page(extractor, bogus, kept):
    hits = themes_of(BOGUS=bogus, **extractor)["default"].run("<h1>a</h1><h1>b</h1><h1>c</h1>").hits
    assert len(hits) == 3
    assert [hit.record["title"] for hit in hits if not hit.bogus] == list(kept)


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"a": 3}, 'expected a function or its import path for "a", got 3'),
        ({"a": "no.such"}, 'cannot import "no.such"'),
        ("tidy", "expected a dict of names and functions, got 'tidy'"),
    ],
)
def test_a_bad_filter_setting_is_named(filters, message):
    with pytest.raises(TemplatesError, match=re.escape(f"TEMPLATE_FILTERS: {message}")):
        themes_of({"TEMPLATE_FILTERS": filters}, TEMPLATE=SOURCE)


def test_a_missing_file_mentions_package_data():
    with pytest.raises(TemplatesError, match="package_data"):
        themes_of(TEMPLATE="nowhere.html")


def test_the_filter_setting_reaches_sources_and_a_compiled_template_is_kept():
    compiled = Template(SOURCE)
    filters = {"TEMPLATE_FILTERS": {"shout": str.upper}}
    themes = themes_of(filters, TEMPLATE="<p>${a|shout}</p>", THEMES={"other": Theme(compiled)})
    assert themes["default"].extractor.extract("<p>hi</p>") == [{"a": "HI"}]
    assert themes["other"].extractor is compiled


def test_the_default_theme_may_stand_in_themes():
    assert themes_of(THEMES={"default": Theme(SOURCE)})["default"].extractor.fields == ("title",)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    file = tmp_path / "a.html"
    file.write_text("<p>\n£${a}\n</p>", encoding=encoding, newline=newline)
    assert themes_of(TEMPLATE=file)["default"].extractor.extract("<p>£5</p>") == [{"a": "5"}]
    file.write_text("<p>\n£${a|prise}\n</p>", encoding=encoding, newline=newline)
    with pytest.raises(TemplateSyntaxError, match="a.html, line 2, column 6"):
        themes_of(TEMPLATE=file)


def test_a_file_in_a_legacy_encoding_is_refused(tmp_path):
    file = tmp_path / "a.html"
    file.write_text("<p>\n£${a}</p>", encoding="cp1252")
    with pytest.raises(TemplatesError, match="a.html, line 2: not UTF-8 text; save the file as UTF-8"):
        themes_of(TEMPLATE=file)


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({}, {TemplateMiddleware: 950}),
        ({"scrapy_templates.middlewares.TemplateMiddleware": 990}, None),
        ({TemplateMiddleware: None}, None),
    ],
)
def test_the_add_on_respects_a_position_that_the_user_chose(chosen, expected):
    settings = Settings({"SPIDER_MIDDLEWARES": chosen})
    Addon().update_settings(settings)
    placed = settings.getdict("SPIDER_MIDDLEWARES")
    assert placed[ClueMiddleware] == 940
    assert {key: at for key, at in placed.items() if "TemplateMiddleware" in str(key)} == (expected or chosen)
