import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_templates import TemplatesError
from scrapy_templates.saving import ClueCall
from scrapy_templates.saving.clue_edit import ClueList
from scrapy_templates.saving.spider_code import SpiderCode

HEAD = 'from scrapy_templates import Info, Next, Theme\n\n\nclass Mine:\n    name = "café"  # mine\n'
TAIL = "\n\n    def parse(self):\n        return [Next()]\n"
LAYOUTS = [
    '    CLUES = [Next(), Info("url")]',
    '    note = "é"; CLUES: list = [Info(field="url"), Next(limit=2),]',
    '    CLUES = [\n        Info("url"),  # (details)\n        Next(),\n    ]',
    '    CLUES = [\n        Next(),\n        Info("url")  # no comma\n    ]',
    '    CLUES = [Next(), Info("url"),\n    ]',
    '    CLUES = [\n        Next()\n        , Info("url")\n    ]',
    '    THEMES = {"default": Theme("t.html", clues=[Next(), Info("url")])}',
]


def spider_in(code):
    names = {}
    exec(code.text, names)
    return names["Mine"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.sampled_from(LAYOUTS), st.text("a\"'\\\né", min_size=1), st.booleans(), st.booleans(), st.booleans()
)
def test_clues_are_changed_in_any_layout_and_the_rest_is_kept(layout, text, pages, merges, adds):
    code = SpiderCode(HEAD + layout + TAIL, "Mine")
    clues = ClueList(code, "default", has_clues=True)
    paging, added = ClueCall("Marker", [f"x{text}"]), ClueCall("Pattern", ["/p/"])
    clues.set_paging(paging if pages else None, replaces=True)
    clues.change_merge("url", text if merges else None)
    if adds:
        clues.add(added)
    expected = [paging] * pages + [ClueCall("Info", [text])] * merges + [added] * adds
    spider = spider_in(code)
    written = spider.THEMES["default"].clues if "THEMES" in layout else spider.CLUES
    assert sorted(map(repr, written)) == sorted(repr(call.clue()) for call in expected)
    assert '"café"  # mine\n' in code.text and code.text.endswith(TAIL)


def test_a_spider_with_no_clues_or_imports_gets_them():
    code = SpiderCode('"""Mine."""\n\n\nclass Mine:\n\tTEMPLATE = "t.html"', "Mine")
    code.add_theme("detail", "d.html", has_themes=False)
    for theme in ("default", "detail"):
        ClueList(code, theme, has_clues=False).add(ClueCall("Next"))
    spider = spider_in(code)
    assert repr(spider.CLUES) == repr(spider.THEMES["detail"].clues) == "[Next()]"
    assert code.text.startswith('"""Mine."""\n')


def test_inherited_clues_are_not_hidden_by_new_ones():
    code = SpiderCode(HEAD, "Mine")
    with pytest.raises(TemplatesError, match="by hand"):
        ClueList(code, "default", has_clues=True).add(ClueCall("Next"))
    assert code.text == HEAD


def test_a_name_that_the_user_has_taken_is_not_imported_over():
    code = SpiderCode("from items import Info\n\n\nclass Mine:\n    CLUES = []\n", "Mine")
    with pytest.raises(TemplatesError, match='"Info" of its own'):
        ClueList(code, "default", has_clues=False).add(ClueCall("Info", ["url"]))
