"""Reading a Sherlock plugin, and the records that its frame gives."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.http import HtmlResponse

from scrapy_templates import TemplateSyntaxError
from scrapy_templates.search.sherlock.frame import PluginFrame
from scrapy_templates.search.sherlock.plugin import parse_plugin

HEAD = '<search action="https://find.example/s">\n'
CLEAN = """\
<search name="Demo" method="GET" action="https://find.example/s" queryCharset="utf-8">
<input name="q" user>  <input name="lang" value="en">  <inputnext name="start" factor="10">
<interpret browserResultType="result" resultListStart="<!--list-->" resultListEnd="<!--/list-->"
           resultItemStart="<li>" resultItemEnd="</li>" priceStart="Price:" priceEnd="<br>">
</search>
"""


def extract(blocks, page):
    frame = PluginFrame(parse_plugin(HEAD + "".join(f"<interpret {block}>" for block in blocks)))
    return frame.extract(page, url="https://find.example/s?q=x")


def link(name):
    return f'<a href="/{name}">{name}</a>'


@pytest.mark.parametrize(
    "source",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "# Old Mac line ends\r" + CLEAN.replace("\n", "\r"),
        CLEAN.replace("input", "INPUT").replace("resultList", "RESULTLIST").replace("GET", "get"),
        CLEAN.replace("search", "SEARCH").replace("user", "USER").replace("name=", "NAME="),
        CLEAN.replace('"', ""),
        CLEAN.replace('"', "'"),
        CLEAN.replace("=", " =\t"),
        CLEAN.replace('">', '" />').replace("user>", 'user=""/>'),
        CLEAN.replace("\n", '\n  # it\'s <input name="no" value="\n'),
        pytest.param(CLEAN.replace(" user>", "\n# a > note" * 1000 + "\n user>"), id="comments in a tag"),
        CLEAN.replace("</search>", '<!-- <input name="no"> --><inputprev><browser update="x">'),
    ],
)
def test_each_way_of_writing_gives_the_same_plugin(source):
    plugin = parse_plugin(source)
    assert plugin == parse_plugin(CLEAN)
    assert (plugin.inputs, plugin.next) == ((("q", None), ("lang", "en")), ("start", 10, 0))
    assert plugin.interprets[0].list == ("<!--list-->", "<!--/list-->")


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("<html><p>Not found", 1, "expected a Sherlock plugin"),
        ("\n<search>", 2, "needs an action that is a full URL"),
        ('<search\naction="find.example/s">', 2, "needs an action that is a full URL"),
        ("<search action=http://a.example\r\nmethod=PUT>", 2, 'GET or POST, not "PUT"'),
        ("<search action=http://a.example\nqueryCharset=klingon>", 2, 'unknown charset "klingon"'),
        (HEAD + '<input name="q user>\n<input name="b">', 2, 'never closed; end it with "'),
        (HEAD + '<input name="q value="b">', 2, "is a quote missing"),
        (HEAD + "<input name=q\n<input name=b>", 2, "<input> is never closed"),
        (HEAD + "<input name=“q” user>", 2, "is a curly quote"),
        (HEAD + "<input user>", 2, "<input> needs a name"),
        (HEAD + "<imput name=q>", 2, 'did you mean "input"'),
        (HEAD + "<inputnext name=s\nfactor=0>", 3, "factor is a whole number from 1 up"),
        (HEAD + "<!-- a", 2, "comment is never closed"),
        (HEAD + "<input name=a value=caf\ufffd>", 2, "save the plugin as UTF-8"),
        (HEAD + HEAD, 2, "one <search>"),
        pytest.param(HEAD + " " * 2**20, 1, "limit of 1 MB", id="huge"),
    ],
)
def test_a_mistake_is_named_with_its_line(source, line, words):
    with pytest.raises(TemplateSyntaxError, match=f"^line {line}, .*{words}"):
        parse_plugin(source)


PIECES = [*"<>\"'=#/ \n\r", "<!--", "-->", "<input name=", "<inputnext name=a factor=", "<interpret ", "<li>"]
PIECES += ["resultItemStart=", "resultItemEnd=", "resultListStart=", "priceEnd=", "<a href=", " skipLocal "]
SOUP = st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join)


@given(st.sampled_from(["", "<search action=", "<search action=http://a queryCharset=", HEAD]), SOUP, SOUP)
def test_any_text_parses_or_gives_our_error(start, rest, page):
    try:
        plugin = parse_plugin(start + rest + ">")
    except TemplateSyntaxError as error:
        assert str(error).startswith(f"line {error.line}, ")
    else:
        frame = PluginFrame(plugin)
        assert all(set(record) <= set(frame.fields) for record in frame.extract(page))


def test_an_item_gives_its_fields_and_none_of_its_neighbours():
    frame = pickle.loads(pickle.dumps(PluginFrame(parse_plugin(CLEAN))))
    page = f"""<base href="/shop/"><li>{link("menu")}</li><!--list-->
        <LI><a name=top></a><a href="a?x=1&amp;y=2">Pen &amp; <b>ink</b></a> {link("more")}</LI>
        <li>Sold out. Price: $5<br></li><li> </li><!--/list--><li>{link("help")}</li>"""
    pen = {"url": "https://find.example/shop/a?x=1&y=2", "title": "Pen & ink", "detail": "Pen & ink more"}
    sold = {"url": None, "title": None, "detail": "Sold out. Price: $5"}
    assert frame.extract(page, url="https://find.example/s") == [
        {**pen, "type": "result", "price": None},
        {**sold, "type": "result", "price": "$5"},
    ]


@pytest.mark.parametrize(
    ("block", "page", "details"),
    [
        ('resultItemStart="(*)"', f"x (*){link('a')} 1 (*){link('b')}", ["(*)a 1", "(*)b"]),
        ('resultItemEnd="<br>"', f"{link('a')}<br>{link('b')}<br>{link('next')}", ["a", "b"]),
        ("resultItemStart=<hr> resultItemEnd=<hr>", f"<hr>{link('a')}<hr>{link('b')}<hr>", ["a", "b"]),
        ('resultItemStart="<a " resultItemEnd="</a>"', f"{link('a')} x {link('b')}", ["a", "b"]),
        ("resultItemStart='href='", f"{link('a')} x {link('b')}", ["a x", "b"]),
        ("resultItemStart=<p> resultItemEnd=</p>", f"<p>{link('a')}</p><p>{link('b')}", ["a", "b"]),
        ("resultListStart=<ol> resultListEnd=</ol>", f"{link('x')}<ol>{link('a')}{link('b')}", ["a", "b"]),
        ("resultListStart=<ol>", link("a"), []),
        ('resultItemStart="<p>\n<b>"', f"<p>\r\n<b>{link('a')}<p>\n<b>{link('b')}", ["a", "b"]),
    ],
)
def test_where_items_begin_and_end(block, page, details):
    found = extract([block], page)
    assert [record["detail"] for record in found] == details
    assert [record["url"][-1] for record in found] == ["a", "b"][: len(details)]


@pytest.mark.parametrize("order", [1, -1])
def test_one_lists_end_is_the_next_ones_start(order):
    blocks = [
        "browserResultType=category resultListStart=<h1> resultListEnd=<h2> resultItemStart=<li>",
        "resultListStart=<h2> resultItemStart=<li>",
    ]
    found = extract(blocks[::order], f"<h1><li>{link('a')}<h2><li>{link('b')}")
    assert [(each["title"], each["type"]) for each in found][::order] == [("a", "category"), ("b", "result")]


def test_a_field_needs_only_one_marker():
    block = "resultItemStart=<li> relevanceEnd=% emailStart=Mail: nameStart=<i> nameEnd=</i>"
    [record] = extract([block], f"<li>90% {link('a')} <i>Jo</i> Mail: jo@a.example")
    assert (record["relevance"], record["name"], record["email"]) == ("90", "Jo", "jo@a.example")


def test_skip_local_passes_over_the_engines_own_links():
    page = f"<li>{link('cache')} <a href='https://b.example/'>B</a><li><a href='//FIND.example/more'>More</a>"
    assert [each["title"] for each in extract(["resultItemStart=<li> skipLocal"], page)] == ["B"]
    assert [each["title"] for each in extract(["resultItemStart=<li> skipLocal=false"], page)] == [
        "cache",
        "More",
    ]


@pytest.mark.parametrize("in_page", ["Coût:", "Cou\u0302t:"])
@pytest.mark.parametrize("in_plugin", ["Coût:", "Cou\u0302t:"])
def test_a_marker_fits_however_its_accents_were_saved(in_plugin, in_page):
    [record] = extract([f"resultItemStart=<li> priceStart={in_plugin}"], f"<li>{link('a')} {in_page} 5")
    assert record["price"] == "5"


@pytest.mark.parametrize(
    ("start", "end", "page", "details"),
    [
        ("<li>", "</li>", f"<li>{link('a')} sold out<li>{link('b')} 5</li>", ["a sold out", "b 5"]),
        ("<!--m-->", "<!--n-->", f"<!--m-->{link('a')}<!--m-->{link('b')}<!--n-->x", ["a", "b"]),
        ("<li>", "</li>", f"<li>{link('a')}<ul><li>x</li></ul></li><li>{link('b')}</li>", ["a x", "b"]),
    ],
)
def test_an_item_that_lacks_its_end_stops_at_the_next_start(start, end, page, details):
    found = extract([f'resultItemStart="{start}" resultItemEnd="{end}"'], page)
    assert [record["detail"] for record in found] == details


@pytest.mark.parametrize("separator", [" ", "\n"])
@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ('"<td class="hit">"', "<td class="),
        ('"<td class="hit" width="5">"', "<td class="),
        ('"<td class=\\"hit\\">"', "<td class="),
        ('"<a href=""', "<a href="),
        ('"<a href="/go?to=1">"', "<a href="),
        ('"<a href="#">"', "<a href="),
        ('"<img alt="">"', "<img alt="),
        ('"<td class=" hit">"', "<td class="),
        ('"<b>"Hot"</b>"', "<b>"),
        ('"td class="hit""', "td class="),
        ("'<td class='hit'>'", "<td class="),
        ("'Editor's pick'", "Editor"),
        ('"The "best" 5" disks"', "The "),
    ],
)
def test_a_value_is_cut_at_its_first_inner_quote(written, kept, separator, caplog):
    tags = f'<interpret resultItemStart={written}{separator}resultItemEnd=">"> <input name="q" user>'
    plugin = parse_plugin(HEAD + tags)
    assert (plugin.interprets[0].item, plugin.inputs) == ((kept, ">"), (("q", None),))
    [warning] = caplog.messages
    assert warning.startswith("Sherlock plugin, line 2: a value is cut at its first inner quote")


def test_values_with_no_space_between_them_are_not_cut(caplog):
    tags = '<input name="q"user> <input name="a"value="b="> <interpret priceStart="<a href="priceEnd="x">'
    plugin = parse_plugin(HEAD + tags)
    assert plugin.inputs == (("q", None), ("a", "b="))
    assert plugin.interprets[0].fields == (("price", ("<a href=", "x")),)
    assert not caplog.messages


def test_the_rest_of_a_cut_markers_tag_is_not_in_the_value():
    block = 'resultItemStart=<li> priceStart="<b class="p">" priceEnd="</b>"'
    assert extract([block], '<li><b class="p">$5</b>')[0]["price"] == "$5"


@pytest.mark.parametrize(
    "banner",
    [
        'bannerStart="<!--ad-->" bannerEnd="<!--/ad-->"',
        'bannerStart="<!--ad-->"',
        'bannerStart="href=/ad" bannerEnd="</a>"',
    ],
)
def test_a_banner_is_not_an_items_link(banner):
    advert = "<!--ad--><a href=/ad>Buy</a><!--/ad-->"
    page = f"<li>{advert}{link('a')}<li>{advert}<li>{link('b')}{advert}"
    found = extract([f"resultItemStart=<li> {banner}"], page)
    assert [(each["url"][-2:], each["title"]) for each in found] == [("/a", "a"), ("/b", "b")]


def test_banner_markers_that_fit_every_link_lose_no_item():
    found = extract(
        ['resultItemStart=<li> bannerStart="<a " bannerEnd=</a>'], f"<li>{link('a')}<li>{link('b')}"
    )
    assert [each["title"] for each in found] == ["a", "b"]


@pytest.mark.parametrize(
    ("attribute", "sent_in", "header"),
    [
        ("charset=KOI8-R", "koi8-r", "text/html"),
        ("charset=KOI8-R", "koi8-r", "text/html; charset=iso-8859-1"),
        ("resultEncoding=1282", "cp1251", "text/html"),
        ("resultEncoding=2080", "iso-2022-jp", "text/html"),
        ("charset=KOI8-R", "utf-8", "text/html; charset=utf-8"),
        ("charset=UTF-8", "koi8-r", "text/html; charset=koi8-r"),
        ("charset=klingon", "koi8-r", "text/html; charset=koi8-r"),
    ],
)
def test_the_charset_of_the_results(attribute, sent_in, header):
    body = "<a href=/1>Повар</a>".encode(sent_in)
    response = HtmlResponse("https://find.example/s", body=body, headers={"Content-Type": header})
    assert [each["title"] for each in extract([attribute], response)] == ["Повар"]
