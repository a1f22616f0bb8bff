"""Increment and Cursor on single responses."""

import json
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy import Request
from scrapy.http import HtmlResponse

from scrapy_templates import Cursor, Increment, Template, TemplatesError

SITE = "https://shop.example"
PAGE_IN_PATH = re.compile(r"/page/(\d+)")
CURSOR = '<i data-next="${c}">'


def response(path="/list", page="", sent=None, **options):
    request = Request(SITE + path, method="GET" if sent is None else "POST", body=sent, **options)
    return HtmlResponse(request.url, body=page, encoding="utf-8", request=request)


def multipart(**fields):
    parts = [f'--b\r\nContent-Disposition: form-data; name="{k}"\r\n\r\n{v}\r\n' for k, v in fields.items()]
    return "".join(parts) + "--b--\r\n"


@pytest.mark.parametrize(
    ("clue", "before", "after"),
    [
        (Increment("page"), "/l?q=a%20b+c&page=9&flag&z=%E9", "/l?q=a%20b+c&page=10&flag&z=%E9"),
        (Increment("page"), "/l?subpage=4#top", "/l?subpage=4&page=2"),
        (Increment("page"), "/l?page=", "/l?page=2"),
        (Increment("page"), "/l?page=0", "/l?page=1"),
        (Increment("page"), "/l?page=09", "/l?page=10"),
        (Increment("page"), "/l?page=001", "/l?page=002"),
        (Increment("page"), "/l?page=1&page=2", "/l?page=3&page=3"),
        (Increment("page", start=0), "/l", "/l?page=1"),
        (Increment("page", start=0), "/l?page=5", "/l?page=6"),
        (Increment("skip", by=20), "/l", "/l?skip=20"),
        (Increment("skip", by="records"), "/l", "/l?skip=3"),
        (Increment("first", by="records", start=1), "/l", "/l?first=4"),
        (Increment("page[number]"), "/l?page%5Bnumber%5D=2", "/l?page%5Bnumber%5D=3"),
        (Increment("page"), "/g?variables=%7B%22page%22%3A2%7D", "/g?variables=%7B%22page%22%3A3%7D"),
        (Increment("page"), "/g?variables=%7B%7D", "/g?variables=%7B%22page%22%3A2%7D"),
        (Increment(PAGE_IN_PATH), "/2024/page/9/?n=1", "/2024/page/10/?n=1"),
        (Increment(re.compile(r"index(\d*)\.html")), "/index.html", "/index2.html"),
    ],
)
def test_the_number_in_a_url_is_raised(clue, before, after):
    assert clue.links(response(before), [{}, {}, {}]) == [SITE + after]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("page", "q=caf%E9&page=2&z=", "q=caf%E9&page=3&z="),
        ("page", "q=1", "q=1&page=2"),
        ("page", multipart(q="a", page=2), multipart(q="a", page=3)),
        ("page", multipart(q="a"), multipart(page=2, q="a")),
        (
            "page",
            '{"min": 1.10, "a": [{"page" : 2}], "é": 1e3}',
            '{"min": 1.10, "a": [{"page" : 3}], "é": 1e3}',
        ),
        ("page", '{"page": "2", "q": "\\"page\\": 7"}', '{"page": "3", "q": "\\"page\\": 7"}'),
        ("page", '{"page": {"page": 2, "size": 9}}', '{"page": {"page": 3, "size": 9}}'),
        ("page", '{"page": null}', '{"page": 2}'),
        ("page", "{}", '{"page":2}'),
        ("page", '{"query": "q", "variables": null}', '{"query": "q", "variables": {"page":2}}'),
        (
            "page",
            '{"query": "query($page: Int){a}"}',
            '{"query": "query($page: Int){a}","variables":{"page":2}}',
        ),
        ("page", '{"query": "pens"}', '{"query": "pens","page":2}'),
        ("b.page", '{"a": {"page": 1}, "b": {"page": 1}}', '{"a": {"page": 1}, "b": {"page": 2}}'),
        ("a.b.page", '{"a": {}}', '{"a": {"b":{"page":2}}}'),
        ("page", "data=%7B%22page%22%3A2%7D&x=1", "data=%7B%22page%22%3A3%7D&x=1"),
    ],
)
def test_the_number_in_a_body_is_raised_and_all_else_is_kept(name, before, after):
    headers = {"X-Key": ["a", "b"], "Content-Length": "3"}
    [link] = Increment(name).find(response("/api?v=1", sent=before, headers=headers)).links
    assert (link.url, link.method, link.body.decode()) == (f"{SITE}/api?v=1", "POST", after)
    assert link.headers == (("X-Key", "a"), ("X-Key", "b"))


def test_a_post_may_have_its_number_in_the_query():
    [link] = Increment("page").find(response("/api?page=2", sent='{"q": 1}')).links
    assert (link.url, link.body) == (f"{SITE}/api?page=3", b'{"q": 1}')


def test_a_pattern_takes_the_second_page_from_the_first_ones_links():
    page = '<a href="/blogroll/page/2/">x</a><a href="/blog/page/3/">3</a><a href="/blog/page/2/">2</a>'
    assert Increment(PAGE_IN_PATH).links(response("/blog/", page)) == [f"{SITE}/blog/page/2/"]


@pytest.mark.parametrize(
    ("clue", "page", "words"),
    [
        (Increment("page"), response("/l?page=two"), "'two' is not a whole number"),
        (Increment("page"), response(sent='{"a": {"page": 1}, "b": {"page": 1}}'), '"a.page", "b.page"'),
        (Increment("page"), response(sent="[1]"), 'no object to put "page" in'),
        (Increment(PAGE_IN_PATH), response(), "the pattern is not in the URL"),
    ],
)
def test_a_request_that_cannot_be_changed_says_why(clue, page, words):
    found = clue.find(page)
    assert (found.links, found.stop.reason) == ([], "bad_parameter")
    assert words in found.stop.why


def test_within_names_a_part_that_the_last_page_lacks():
    clue = Increment("page", within="button.more")
    assert clue.links(response(page='<button class="more">')) == [f"{SITE}/list?page=2"]
    assert clue.find(response(page="<p>End")).stop.reason == "no_pager"


@pytest.mark.parametrize(
    ("clue", "page", "cursor"),
    [
        (Cursor("after", CURSOR), '<i data-next="b"><i data-next="c">', "c"),
        (Cursor("after", Template(CURSOR)), '<i data-next="é&amp;x=1 #">', "é&x=1 #"),
        (Cursor("after", "<ul><repeat><li>${c}</li></repeat></ul>"), "<ul><li>b</li><li>c</li></ul>", "c"),
        (Cursor("after", CURSOR, within="nav"), '<nav><i data-next="b"></nav><i data-next="c">', "b"),
        (Cursor("after", CURSOR), '<i data-next="a">', None),
        (Cursor("after", CURSOR), '<i data-next="">', None),
        (Cursor("after", CURSOR), "<p>The end", None),
    ],
)
def test_the_cursor_is_the_last_value_if_that_is_new(clue, page, cursor):
    found = clue.find(response("/l?after=a&n=5", page))
    if cursor is None:
        assert (found.links, found.stop.reason) == ([], "no_cursor")
    else:
        assert parse_qsl(urlsplit(found.links[0].url).query) == [("after", cursor), ("n", "5")]


def test_a_page_with_no_records_has_no_next_one():
    assert Cursor("after", CURSOR).links(response(page='<i data-next="b">'), []) == []
    with pytest.raises(TemplatesError, match="needs the page's records"):
        Increment("skip", by="records").links(response())


@pytest.mark.parametrize(
    ("clue", "words"),
    [
        (Increment(""), "the name of a parameter"),
        (Increment(re.compile("page")), "one group"),
        (Increment("p", by=0), "as by="),
        (Increment("p", by="rows"), "as by="),
        (Increment("p", start="1"), "as start="),
        (Cursor(None, CURSOR), "the name of a parameter"),
        (Cursor("c", 3), "a Template or its source"),
        (Cursor("c", "<i>${a}</i><b>${b}</b>"), "one field"),
        (Cursor("c", "<i>${a|nope}</i>"), "unknown filter"),
    ],
)
def test_a_wrong_argument_is_refused(clue, words):
    with pytest.raises(TemplatesError, match=words):
        clue.check()


KEYS = st.text(max_size=3)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(VALUES, VALUES, st.integers(0, 10**12), st.sampled_from([None, 2]), st.booleans())
def test_any_json_body_changes_only_in_its_number(before, after, number, indent, is_ascii):
    def body(page):
        return json.dumps([before, {"x": after, "page": page}, after], indent=indent, ensure_ascii=is_ascii)

    [link] = Increment("page").find(response(sent=body(number))).links
    assert link.body.decode() == body(number + 1)


@given(st.lists(st.tuples(st.text(min_size=1, max_size=3), st.text())), st.integers(0, 999))
def test_any_form_changes_only_in_its_number(others, number):
    [link] = Increment("page").find(response(sent=urlencode([*others, ("page", number), *others]))).links
    assert link.body.decode() == urlencode([*others, ("page", number + 1), *others])


@pytest.mark.parametrize(
    ("before", "cursor", "after"),
    [
        ('{"after": null}', 'a"b', {"after": 'a"b'}),
        ('{"after": 5}', "17", {"after": 17}),
        ('{"after": "5"}', 17, {"after": "17"}),
        ('{"after": [1, "a"]}', [2.5, "b"], {"after": [2.5, "b"]}),
        ('{"q": 1}', {"id": 12345678901234567890}, {"q": 1, "after": {"id": 12345678901234567890}}),
    ],
)
def test_a_cursor_from_json_goes_into_json_with_the_type_that_is_expected(before, cursor, after):
    page = response(page=json.dumps({"last": cursor}), sent=before)
    [link] = Cursor("after", '{"last": ${c}}').find(page).links
    assert json.loads(link.body) == after
