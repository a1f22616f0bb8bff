"""A frame reads a page by the same rules as a template."""

from scrapy import Request
from scrapy.http import HtmlResponse

from scrapy_templates import Frame

TITLE = Frame(["HTML", [["TAG", "title", "title"]]])


def test_an_html_title_holds_text_and_an_xml_one_holds_tags():
    title = "<title>vector<int> &amp;\n  more</title>"
    assert TITLE.extract(f"<html><head>{title}</head></html>") == [{"title": "vector<int> & more"}]
    assert TITLE.extract(f'<?xml version="1.0"?><book>{title}</book>') == [{"title": "vector & more"}]


def test_a_backslash_in_a_link_is_a_slash():
    records = Frame(["HTML", [["A", "link"]]]).extract('<a href="..\\b\\c">c</a>', "http://shop.test/a/")
    assert records == [{"link": "http://shop.test/b/c"}]


def test_the_explanation_names_a_redirect():
    request = Request("http://shop.test/login", meta={"redirect_urls": ["http://shop.test/a"]})
    page = HtmlResponse(request.url, body=b"<p>Sign in</p>", request=request)
    assert "http://shop.test/a was redirected to http://shop.test/login" in TITLE.explain(page)
