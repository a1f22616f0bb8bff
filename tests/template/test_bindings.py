"""What crosses between Python and the Rust engine: pages, offsets, values and failures."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.http import HtmlResponse

from scrapy_templates import Template
from scrapy_templates.markup import Page
from scrapy_templates.template import engine
from scrapy_templates.template.compiler import compile_template
from tests.support.engines import ENGINES, needs_rust, using

ROW = "<li><b>${name}</b> costs ${price|int}</li>"
ROWS = "<li><b>Thé</b> costs 4</li><li><b>Air</b></li><li><b>茶</b> costs 7</li>"
RECORDS = [{"name": "Thé", "price": 4}, {"name": "茶", "price": 7}]
# Enough for the GIL to be released, and for the matches to be found in batches.
MANY = 5000


@pytest.fixture(autouse=True)
def on_rust():
    if not engine.has_rust:
        yield
        return
    with using("rust"):
        yield


def response_of(body, encoding="utf-8", kind=HtmlResponse):
    return kind("https://shop.example/tea/", body=body, encoding=encoding)


@needs_rust
def test_a_response_in_utf8_is_not_decoded():
    template = Template(
        '<li><a href="${url|url}">${name}</a> costs ${price|price}<repeat><i>${tags}</i></repeat></li>'
    )
    page = Page(response_of('<li><a href="1">Thé</a> costs 4 <i>green</i></li>'.encode()))
    assert template.extract(page) == [
        {"url": "https://shop.example/tea/1", "name": "Thé", "price": 4, "tags": ["green"]}
    ]
    assert "text" not in vars(page)


@pytest.mark.parametrize("name", ENGINES)
@pytest.mark.parametrize(
    ("body", "encoding"),
    [
        (ROWS.encode(), "utf-8"),
        (ROWS.encode("utf-8-sig"), "utf-8"),
        (ROWS.encode("utf-16"), "utf-8"),
        (ROWS.encode("gb18030"), "gb18030"),
        (ROWS.encode(), "cp1252"),
        (ROWS.encode().replace(b"Th", b"T\xff\xe2\x82h"), "utf-8"),
        (ROWS.replace("Th", "T\ud800h").encode("utf-8", "surrogatepass"), "utf-8"),
        (ROWS.encode() + "茶".encode()[:2], "utf-8"),
    ],
    ids=["valid", "BOM", "UTF-16", "GB18030", "misdeclared", "invalid", "surrogate", "cut short"],
)
def test_a_response_gives_what_its_text_gives(name, body, encoding):
    with using("python"):
        expected = Template(ROW).run(response_of(body, encoding).text, spans=True)
    assert len(expected.hits) == 2
    with using(name):
        assert Template(ROW).run(response_of(body, encoding), spans=True) == expected


def test_a_page_does_not_keep_its_response_alive():
    response = response_of(b'<meta charset="cp1252">' + ROWS.encode() + b"\xff")
    page, text, reference = Page(response), response.text, weakref.ref(response)
    del response
    gc.collect()
    assert reference() is None
    assert page.text == text


@pytest.mark.parametrize("name", ENGINES)
def test_a_response_with_a_text_of_its_own_is_read_by_that(name):
    class Mended(HtmlResponse):
        @property
        def text(self):
            return super().text.replace("kosts", "costs")

    with using(name):
        response = response_of(ROWS.replace("costs", "kosts").encode(), kind=Mended)
        assert Template(ROW).extract(response) == RECORDS


@pytest.mark.parametrize("name", ENGINES)
def test_a_base_in_a_response_is_found(name):
    with using(name):
        response = response_of(b'<a href="1"></a><BASE href="/jam/">')
        assert Template('<a href="${url|url}">').first(response) == {"url": "https://shop.example/jam/1"}


@needs_rust
def test_lone_surrogates_in_a_template_and_a_page():
    assert Template("<p>\udc80 ${x}</p>").extract("<p>\udc81 a</p><p>\udc80 b\ud83d\udc00</p>") == [
        {"x": "b\ud83d\udc00"}
    ]


@needs_rust
@given(st.lists(st.tuples(st.sampled_from("aé茶🍵\ud800"), st.integers(0, 130)), max_size=5), st.data())
def test_places_are_in_code_points(runs, data):
    text = ROWS.join(character * length for character, length in runs)
    program, _ = compile_template(ROW)
    end = data.draw(st.integers(0, len(text)))
    start = data.draw(st.integers(0, end))

    def results(records_only):
        search = engine.search(program, Page(text), start, end, records_only=records_only)
        matches = [(each.start, each.end, records_only or each.taken) for each in search.matches()]
        return matches, list(search.misses), search.stalls()

    with using("python"):
        expected = results(False), results(True)
    assert (results(False), results(True)) == expected


@needs_rust
@pytest.mark.parametrize("around", ["{}", "From {}", "{} each"])
@pytest.mark.parametrize(
    "filters",
    ["", "|price", "|int", "|url", "|html", "|lines", "|visible|int", "|without:s", "|default:0|price"],
)
def test_filters_get_what_they_get_from_the_python_engine(around, filters):
    capture = around.format(f"${{x{filters}}}")
    values = ["1  2", "<s>9</s> 12<sup>50</sup>", "a&amp;b<br>\n c", "<i hidden>3</i>4", "", " ", "<b></b>"]
    for template, markup in [
        (f"<div>{capture}</div>", "<div>{}</div>"),
        (f'<a title="{capture}">', '<a title="{}">'),
        (f"<script>{capture}</script>", "<script>{}</script>"),
        (f"<title>{capture}</title>", "<title>{}</title>"),
        (f"<div>{capture}</div>", "<div>{0}<div>{0}</div></div>"),
    ]:
        page = "".join(markup.format(around.format(value)) for value in values)
        with using("python"):
            expected = Template(template).run(page)
        assert expected.hits
        assert Template(template).run(page) == expected


@needs_rust
def test_a_field_keeps_its_first_text_that_is_not_empty():
    template = Template("<p><i>${x}</i><b>${x}</b><u>${x}</u></p>")
    assert template.extract("<p><i> </i><b>one</b><u>two</u></p>") == [{"x": "one"}]


@needs_rust
def test_threads_share_a_template_and_a_long_page():
    template, page = Template(ROW), Page(ROWS * MANY)
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(template.run, [page] * 4))
    for result in results:
        assert [hit.record for hit in result.hits] == RECORDS * MANY
        assert len(result.misses) == MANY


@needs_rust
def test_searches_of_one_page_share_its_index_and_can_take_turns():
    page = Page(ROWS)
    rows = Template(ROW).find(page)
    first, index = next(rows), page.index
    assert len(Template("<b>${name}</b>").extract(page)) == 3
    assert [first.span, next(rows).span] == [(0, 27), (46, 71)]
    assert page.index is index


@needs_rust
def test_nothing_keeps_a_program_or_a_page_alive():
    from scrapy_templates.template.engine.rust.search import _linked

    (program, _), page = compile_template(ROW), Page(ROWS)
    assert len(list(engine.search(program, page, 0, None).matches())) == 2
    key, references = id(program), [weakref.ref(program), weakref.ref(page)]
    assert key in _linked
    del program, page
    gc.collect()
    assert [reference() for reference in references] == [None, None]
    assert key not in _linked


@needs_rust
@pytest.mark.parametrize("copies", [1, MANY])
def test_a_panic_is_an_ordinary_exception_and_spoils_nothing(copies):
    program, _ = compile_template(ROW)
    (start,) = program.as_written.starts
    # No compiler gives this: its last step does not exist.
    broken = replace(program, as_written=program.as_written._replace(starts=(start._replace(epilogue=999),)))
    page = Page(ROWS * copies)
    with pytest.raises(RuntimeError, match="the rust engine failed"):
        list(engine.search(broken, page, 0, None).matches())
    assert Template(ROW).extract(page) == RECORDS * copies
