"""A real crawl that needs only templates, Next() and Pattern leaves lxml idle."""

import pytest

from tests.support.processes import run_spider

SPIDER = """
    import parsel
    import scrapy
    from lxml import etree
    from scrapy_templates import Next, Pattern, Theme

    class Shop(scrapy.Spider):
        name = "shop"
        start_urls = [{url!r}]
        TEMPLATE = "<li>${{name}}</li>"
        CLUES = [Next({options}), Pattern("/product/", theme="product")]
        THEMES = {{"product": Theme(template="<h1>${{name}}</h1>")}}

    def noting(parse):
        def noted(*args, **kwargs):
            open({note!r}, "w").close()
            return parse(*args, **kwargs)
        return noted

    parsel.Selector.__init__ = noting(parsel.Selector.__init__)
    etree.fromstring, etree.parse = noting(etree.fromstring), noting(etree.parse)
"""


@pytest.mark.parametrize(("options", "builds_a_tree"), [("", False), ("within='nav'", True)])
def test_only_a_selector_builds_a_tree(site, tmp_path, options, builds_a_tree):
    site.pages = {
        "/1": '<li>desk</li><a href="/product/1">More</a><nav><a href="/2">Next</a></nav>',
        "/2": '<li>stool</li><a href="/product/gone">Gone</a>',
        "/product/1": "<h1>oak desk</h1>",
        "/product/gone": "<p>This page does not match, and is explained in the log.</p>",
    }
    note = tmp_path / "tree"
    crawl = run_spider(tmp_path, SPIDER.format(url=site.url("/1"), options=options, note=str(note)))
    assert crawl.values("name") == ["desk", "oak desk", "stool"]
    assert note.exists() == builds_a_tree
