"""What can be checked with no browser."""

import pytest

from scrapy_templates import Click, TemplatesError
from tests.browser.lists import crawl_lists


def test_without_playwright_the_crawl_says_how_to_install_it(tmp_path, site):
    hide = '__import__("sys").modules["scrapy_playwright"] = None'

    result = crawl_lists(tmp_path, site, ["/"], 'Click(".go")', hide)

    assert 'pip install "scrapy-templates[playwright]"' in result.log
    assert 'Spider "lists", CLUES' in result.log
    assert site.paths == []


@pytest.mark.parametrize(
    ("clue", "words"),
    [
        (Click("a["), "not a valid CSS selector"),
        (Click("a::text"), "Click needs an element"),
        (Click("a", later=True), "put later=True on the clue that leads to this page"),
    ],
)
def test_a_mistake_is_named(clue, words):
    with pytest.raises(TemplatesError, match=words):
        clue.check()


@pytest.mark.parametrize(
    ("setting", "value"),
    [("TWISTED_REACTOR_ENABLED", False), ("TWISTED_REACTOR", "twisted.internet.selectreactor.SelectReactor")],
)
def test_without_the_asyncio_reactor_the_crawl_names_the_setting(tmp_path, site, setting, value):
    result = crawl_lists(tmp_path, site, ["/"], 'Click(".go")', **{setting: value})

    assert "Click needs Twisted's asyncio reactor" in result.log
    assert f"set {setting} = " in result.log
    assert site.paths == []
