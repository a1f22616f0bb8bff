"""Mistakes in ``CLUES``, found before the first request."""

from dataclasses import dataclass

import pytest
from scrapy import Spider
from scrapy.settings import Settings

from scrapy_templates import Info, Next, Single, TemplatesError, Theme
from scrapy_templates.crawling.config.attributes import read_themes

LIST = '<a href="${url}">${name}</a>'
THEMES = {"book": Theme("<h1>${title}</h1>"), "index": Theme()}


@dataclass
class Row:
    url: str
    name: str


def read(**attributes):
    return read_themes(Spider("shop", **{"TEMPLATE": LIST, "THEMES": THEMES, **attributes}), Settings())


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"CLUES": Next()}, "CLUES: expected a list of clues, such as [Next()], got Next()"),
        ({"CLUES": [Next]}, "CLUES: expected a clue, such as Next(), got the class Next"),
        ({"CLUES": [Single("a[")]}, """CLUES: Single('a['): "a[" is not a valid CSS selector"""),
        ({"CLUES": [Info("ulr")]}, """CLUES: Info('ulr'): unknown field "ulr"; """),
        ({"CLUES": [Next(theme="boko")]}, 'unknown theme "boko"; did you mean "book"?'),
        ({"CLUES": [Info("url")], "TEMPLATE": None}, "the theme has no template or frame"),
        ({"CLUES": [Info("url", merge=True, theme="index")]}, "so nothing to merge"),
        ({"CLUES": [Info("url", merge=True, theme="book")], "ITEM": Row}, 'ITEM: Row has no field "title"'),
        (
            {"THEMES": {"book": Theme(clues=[Next(limit=-1)])}},
            'THEMES["book"].clues: Next(limit=-1): expected',
        ),
    ],
)
def test_a_mistake_is_named(attributes, message):
    with pytest.raises(TemplatesError) as raised:
        read(**attributes)
    assert str(raised.value).startswith('Spider "shop", ')
    assert message in str(raised.value)


def test_a_stored_clue_may_name_a_theme_that_is_yet_to_be_written():
    clue = Info("url", merge=True, theme="film", later=True)
    assert read(CLUES=[clue]).by_name["default"].clues == (clue,)
