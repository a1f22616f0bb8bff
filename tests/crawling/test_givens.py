"""Real crawls: given and defaulted values make nothing look new, filled or named."""

from scrapy_templates import Template
from scrapy_templates.crawling.browser.records import keys_of
from scrapy_templates.crawling.config.givens import givens_of
from tests.support.processes import run_spider
from tests.support.server import redirect

ROW = "${link=url}${id=position}<li>${name}</li>"


def spider(site, path, template, clues, extra=""):
    return f"""
        import scrapy
        from scrapy_templates import *

        class Shop(scrapy.Spider):
            name = "shop"
            start_urls = [{site.url(path)!r}]
            TEMPLATE = {template!r}
            CLUES = [{clues}]
            {extra}
    """


def rows(names):
    return "".join(f"<li>{name}</li>" for name in names)


def test_a_repeated_page_and_a_shifted_start_page_are_not_new(site, tmp_path):
    site.pages = {"/list?page=1": rows("ab"), "/list": rows("cd")}
    template = ROW + "<optional><b>${stock|default:0}</b></optional>"
    source, settings = spider(site, "/list?page=1", template, 'Increment("page", limit=5)'), {"JOBDIR": "job"}
    first = run_spider(tmp_path, source, settings=settings)
    assert first.values("name") == list("abcd")
    assert first.theme_stats()["paging_stopped/repeated_records"] == 1
    assert (first.values("stock"), first.theme_stats()["filled/stock"]) == ([0] * 4, 0)
    assert 'never filled "stock"' in first.complaints[0]

    site.pages["/list?page=1"] = rows("nab")
    assert run_spider(tmp_path, source, settings=settings).values("name") == ["n"]


def test_a_frames_template_neither_pages_on_nor_hides_drift(site, tmp_path):
    site.pages = {"/list?page=1": rows("ab"), "/list": rows("cd")}
    template = ROW + "<optional><b>${stock|default:0}</b></optional>"
    frame = ["HTML", [["HIT*", [["TEMPLATE", template]]]]]
    source = spider(site, "/list?page=1", frame, 'Increment("page", limit=5)')
    crawl = run_spider(tmp_path, source.replace("TEMPLATE =", "FRAME ="))
    assert crawl.values("name") == list("abcd")
    assert crawl.theme_stats()["paging_stopped/repeated_records"] == 1
    assert (crawl.values("stock"), crawl.theme_stats()["filled/stock"]) == ([0] * 4, 0)
    assert 'never filled "stock"' in crawl.complaints[0]


def test_a_merge_goes_by_what_the_pages_state(site, tmp_path):
    site.pages = {
        "/list": '<a href="/p/pen">Pen</a><i>3</i><a href="/p/ink">Ink</a><i>4</i>',
        "/p/pen": redirect("/office"),
        "/office": "<h1>Stapler</h1><b>9 g</b>",
        "/p/ink": redirect("/new"),
        "/new": "<h1>Ink</h1><b>5 g</b>",
    }
    template = '${id=position}${title="Acme"}<a href="${url}">${name}</a><i>${price}</i>'
    detail = '${id=position}${title="Acme"}<h1>${name}</h1><b>${weight}</b>'
    detail += "<optional><i>${price|default:0}</i></optional>"
    themes = f'THEMES = {{"p": Theme(template={detail!r})}}'
    crawl = run_spider(
        tmp_path, spider(site, "/list", template, 'Info("url", theme="p", merge=True)', themes)
    )
    merged = {item["name"]: (item["price"], item["weight"]) for item in crawl.items}
    assert merged == {"Pen": ("3", None), "Ink": ("4", "5 g")}


def keys(source, page, url):
    template = Template(source)
    return keys_of(template.run(page, url).hits, givens_of(template), url)


def test_a_click_that_changes_the_url_or_the_order_brings_no_new_record():
    before, after = keys(ROW, rows("ab"), "http://a.example/1"), keys(ROW, rows("cab"), "http://a.example/2")
    assert after[1:] == before and after[0] not in before


def test_nested_records_lose_their_place_too():
    source = '<ul><repeat as="rows">${link=url}<li>${name}</li></repeat></ul>'
    pages = [("ab", "http://a.example/1"), ("ab", "http://a.example/2"), ("ac", "http://a.example/2")]
    first, same, other = (keys(source, f"<ul>{rows(names)}</ul>", url) for names, url in pages)
    assert first == same != other


def test_a_record_that_is_only_its_place_keeps_it():
    source = "${link=url}<hr>"
    assert keys(source, "<hr>", "http://a.example/1") != keys(source, "<hr>", "http://a.example/2")
