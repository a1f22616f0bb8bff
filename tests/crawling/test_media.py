"""Real crawls: list fields, and Scrapy's FilesPipeline and ImagesPipeline."""

import io

import pytest

from tests.support.processes import run_spider
from tests.support.server import Reply

TAGS = "<h1>${title}</h1><repeat><i>${tags}</i></repeat>"


@pytest.mark.parametrize(
    "theme", [repr(TAGS), f"frame={['HTML', [['TEMPLATE', TAGS]]]}"], ids=["template", "frame"]
)
def test_a_list_field_is_empty_after_a_failed_merge(site, tmp_path, theme):
    site.pages = {
        "/": '<a href="/a">a</a><a href="/404">b</a><a href="/blank">c</a><a href="tel:1">d</a>',
        "/a": "<h1>A</h1><i>new</i>",
        "/blank": "<br>",
    }
    source = f"""
        import scrapy
        from scrapy_templates import Info, Theme

        class Shop(scrapy.Spider):
            name = "shop"
            start_urls = [{site.url()!r}]
            TEMPLATE = '<a href="${{url}}">${{name}}</a>'
            CLUES = [Info("url", theme="book", merge=True)]
            THEMES = {{"book": Theme({theme})}}
    """
    found = {item["name"]: (item["title"], item["tags"]) for item in run_spider(tmp_path, source).items}
    assert found == {"a": ("A", ["new"]), "b": (None, []), "c": (None, []), "d": (None, [])}


@pytest.mark.parametrize("merge", [True, False], ids=["merged", "followed"])
def test_media_pipelines_lose_no_item(site, tmp_path, merge):
    picture = io.BytesIO()
    pytest.importorskip("PIL.Image").new("RGB", (4, 4)).save(picture, "PNG")
    site.pages = {
        "/": "".join(f'<li><a href="/books/{name}"></a></li>' for name in ("full", "bare", "odd", "gone")),
        "/books/full": '<h1>full</h1><a href="a.pdf"></a><img src="/a.png">',
        "/books/bare": "<h1>bare</h1>",
        "/books/odd": '<h1>odd</h1><a href="javascript:void(0)"></a><img src="/a.png">',
        "/books/a.pdf": Reply(b"%PDF", content_type="application/pdf"),
        "/a.png": Reply(picture.getvalue(), content_type="image/png"),
    }
    source = f"""
        import scrapy
        from scrapy_templates import Info, Theme

        class Shop(scrapy.Spider):
            name = "shop"
            start_urls = [{site.url()!r}]
            TEMPLATE = '<li><a href="${{url}}"></a></li>'
            CLUES = [Info("url", theme="book", merge={merge})]
            THEMES = {{"book": Theme(
                '<h1>${{title}}</h1><optional><a href="${{file_urls}}"></a></optional>'
                '<repeat><img src="${{photos|url}}"></repeat>'
            )}}
    """
    pipelines = {"scrapy.pipelines.files.FilesPipeline": 1, "scrapy.pipelines.images.ImagesPipeline": 2}
    settings = {"FILES_STORE": "files", "IMAGES_STORE": "images", "IMAGES_URLS_FIELD": "photos"}
    crawl = run_spider(tmp_path, source, settings={"ITEM_PIPELINES": pipelines, **settings})
    books = [item for item in crawl.items if "title" in item]
    assert {
        book["title"]: (book["file_urls"], len(book["files"]), len(book["images"])) for book in books
    } == {
        "full": ([site.url("/books/a.pdf")], 1, 1),
        "bare": ([], 0, 0),
        "odd": ([], 0, 1),
        **({None: ([], 0, 0)} if merge else {}),
    }
    assert [file.read_bytes() for file in (tmp_path / "files").rglob("*.pdf")] == [b"%PDF"]
    assert "Leaving 'javascript:void(0)' out of \"file_urls\"" in crawl.log
    assert "log_count/ERROR" not in crawl.stats
