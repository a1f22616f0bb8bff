"""Templates that go on inside a script, title or the like, where HTML has only text and XML has tags."""

from itertools import product

import pytest

from scrapy_templates import Template
from scrapy_templates.markup.names import TEXT_ONLY
from scrapy_templates.template.engine.python import shortcut
from tests.support.engines import using

pytestmark = pytest.mark.usefixtures("each_engine")

# NAME stands for the element's name.
SOURCES = [
    "<NAME><b>${x}</b>",
    '<NAME id="${id}"><i>${x}</i>',
    "<div><NAME><b>${x}</b></div>",
    "<NAME><optional><b>${x}</b></optional></NAME><i>${y}</i>",
    "<NAME><anywhere><b>${x}</b></anywhere></NAME>",
]
ELEMENTS = [
    "<NAME id=1><b>1</b><i>2</i></NAME><i>3</i>",
    "<div><NAME id=1>a <b>1</b></NAME><b>2</b></div><i>3</i>",
    "<NAME id=1>a</NAME><b>1</b><i>2</i>",
    "<NAME id=1><b>1</b><i>2</i>",
]
PAGES = ["<html><body>{}</body></html>", "<html><svg>{}</svg></html>", "<rss>{}</rss>"]


@pytest.mark.parametrize("name", sorted(TEXT_ONLY))
def test_tags_in_such_an_element_count_only_in_xml_however_often_the_template_is_used(name):
    template = Template(f'<{name} id="${{id}}"><b>${{x}}</b>')
    markup = f"<{name} id=1><b>inside</b></{name}><b>after</b>"
    for _ in range(shortcut.USES_BEFORE_COMPILING + 1):
        assert template.extract(f"<html>{markup}</html>") == [{"id": "1", "x": "after"}]
        assert template.extract(f"<rss>{markup}</rss>") == [{"id": "1", "x": "inside"}]


@pytest.mark.parametrize("name", sorted(TEXT_ONLY))
@pytest.mark.parametrize("source", SOURCES)
def test_a_template_that_is_used_often_gives_what_the_matcher_alone_gives(source, name, monkeypatch):
    source = source.replace("NAME", name)
    pages = [page.format(element.replace("NAME", name)) for page, element in product(PAGES, ELEMENTS)]
    monkeypatch.setattr(shortcut, "USES_BEFORE_COMPILING", len(pages) * 100)
    with using("python"):
        expected = list(map(Template(source).extract, pages))
    monkeypatch.setattr(shortcut, "USES_BEFORE_COMPILING", 0)
    assert any(expected)
    assert list(map(Template(source).extract, pages)) == expected
