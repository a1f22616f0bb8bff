"""Sherlock as a spider's SEARCH: its requests, and real crawls."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from scrapy_templates import Sherlock, TemplatesError
from tests.support.processes import run_spider, write_files
from tests.support.server import Reply, Site

ASKED = 'c++ & café "x"'
QUERY = Sherlock.implied["query"]
PLUGIN = """<search method={method} action="{action}" queryCharset={charset}>
<input name=q user><input name=lang value=en><inputnext name=start factor=2>
<interpret resultListStart=<ol> resultListEnd=</ol> resultItemStart=<li>>
</search>"""


@pytest.fixture
def site():
    with Site() as site:
        yield site


def prepared(text, **options):
    search = Sherlock("a.src", **options)
    search.prepare(lambda name: text if isinstance(text, bytes) else text.encode())
    return search


def results(*names):
    return "<ol>" + "".join(f'<li><a href="/{name}">{name}</a>' for name in names) + "</ol>"


def spider(plugin, more=""):
    return f"""
        import scrapy
        from scrapy_templates import Lookup, Next, Sherlock

        class Engine(scrapy.Spider):
            name = "engine"
            SEARCH = Sherlock({plugin!r}, translate={{"lang": Lookup("lang", {{"all": ["de", "fr"]}})}})
            {more}
    """


@pytest.mark.parametrize(
    ("tags", "asked", "first", "third"),
    [
        ("<inputnext name=s factor=10>", [(QUERY, "a b")], "k=1&q=a+b", "k=1&q=a+b&s=20"),
        ("<inputnext name=p value=1>", [], "k=1&q=&p=1", "k=1&q=&p=3"),
        ("<input name=s value=1><inputnext name=s factor=5>", [("q", "a")], "k=1&q=a&s=1", "k=1&q=a&s=11"),
        ("<inputnext name=k>", [], "k=1&q=", "q=&k=3"),
        ("<input name=a value=x><input name=b mode=browser>", [("a", "y")], "k=1&q=&a=y", None),
    ],
)
def test_the_request_for_each_page(tags, asked, first, third):
    search = prepared(f'<search action="https://a.example/?k=1"><input name=q user>{tags}')
    later = search.next_link(asked, 2)
    assert urlsplit(search.link(asked, None).url).query == first
    assert (later and urlsplit(later.url).query) == third


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_plugin_as_editors_save_it(encoding):
    text = "# © Jo\r\n<search action=https://a.example/>\r\n<input name=q user>".encode(encoding)
    assert prepared(text).link([(QUERY, "é")], None).url == "https://a.example/?q=%C3%A9"


def test_mistakes_say_what_would_be_right():
    bare = prepared("<search action=https://a.example/>")
    with pytest.raises(TemplatesError, match='no input for "query"; mark one'):
        bare.link([(QUERY, "a")], None)
    with pytest.raises(TemplatesError, match=r"a\.src has no <interpret>"):
        bare.frame()
    with pytest.raises(TemplatesError, match=r"^a\.src, line 2, column 1: <search> needs an action"):
        prepared("\n<search>")
    with pytest.raises(TemplatesError, match="expected a plugin's file name or URL"):
        Sherlock("<search>").prepare(None)


def test_a_file_plugin_pages_until_a_page_is_empty_or_repeats(site, tmp_path):
    def answer(visit):
        sent = dict(parse_qsl(urlsplit(visit.path).query))
        assert sent["q"] == ASKED
        lang, start = sent["lang"], int(sent.get("start", 0))
        start = min(start, 2) if lang == "fr" else start
        return results(*[f"{lang}{number}" for number in range(3)][start : start + 2])

    site.pages["/s"] = answer
    write_files(tmp_path, {"a.src": PLUGIN.format(method="GET", action=site.url("/s"), charset="utf-8")})
    crawl = run_spider(tmp_path, spider("a.src"), args={"query": ASKED, "lang": "all"})
    assert crawl.values("title") == ["de0", "de1", "de2", "fr0", "fr1", "fr2"], crawl.log
    assert {"url": site.url("/de0"), "title": "de0", "detail": "de0", "type": "result"} in crawl.items
    assert len(site.visits) == 6
    assert not crawl.complaints


def test_a_downloaded_plugin_posts_in_its_charset(site, tmp_path):
    def answer(visit):
        sent = dict(parse_qsl(visit.body.decode(), encoding="cp1252"))
        assert (sent["q"], sent["lang"]) == (ASKED, "en")
        return results(*"abc"[int(sent.get("start", 0)) :][:2])

    plugin = PLUGIN.format(method="POST", action=site.url("/s"), charset="windows-1252")
    site.pages = {"/a.src": Reply(plugin, content_type="application/x-wais-source"), "/s": answer}
    crawl = run_spider(tmp_path, spider(site.url("/a.src")), args={"query": ASKED})
    assert crawl.values("title") == ["a", "b", "c"], crawl.log
    assert not crawl.complaints


def test_a_crawl_reads_the_results_in_the_plugins_charset(site, tmp_path):
    site.pages["/s"] = Reply("<a href=/1>Повар</a>".encode("koi8-r"), content_type="text/html")
    plugin = f'<search action="{site.url("/s")}"><input name=q user><interpret charset="KOI8-R">'
    write_files(tmp_path, {"a.src": plugin})
    crawl = run_spider(tmp_path, spider("a.src"), args={"query": "x"})
    assert crawl.values("title") == ["Повар"], crawl.log


def test_the_spiders_own_template_and_clues_win(site, tmp_path):
    site.pages = {"/s": results("a") + '<b>1</b><a rel="next" href="/more">Next</a>', "/more": "<b>2</b>"}
    write_files(tmp_path, {"a.src": PLUGIN.format(method="GET", action=site.url("/s"), charset="utf-8")})
    own = 'TEMPLATE, CLUES = "<b>${n}</b>", [Next()]'
    crawl = run_spider(tmp_path, spider("a.src", own), args={"query": "x"})
    assert crawl.items == [{"n": "1"}, {"n": "2"}], crawl.log
    assert site.paths == ["/s?q=x&lang=en", "/more"]


@pytest.mark.parametrize(
    ("attributes", "sent", "warnings"),
    [
        ("queryEncoding=2561", "%93%FA", 0),
        ("queryEncoding=2336", "%C6%FC", 0),
        ("queryEncoding=2336 queryCharset=utf-8", "%E6%97%A5", 0),
        ("queryEncoding=utf-8", "%E6%97%A5", 0),
        ("queryEncoding=9999", "%E6%97%A5", 1),
    ],
)
def test_a_numbered_query_encoding(attributes, sent, warnings, caplog):
    search = prepared(f"<search action=https://a.example/ {attributes}><input name=q user>")
    assert search.link([(QUERY, "日")], None).url == f"https://a.example/?q={sent}"
    assert len(caplog.messages) == warnings
