from dataclasses import replace
from decimal import Decimal

import pytest

from scrapy_templates import Template
from scrapy_templates.filters import Refusals, compile_chain
from scrapy_templates.filters.registry import BUILT_IN
from scrapy_templates.markup import Page, Verbatim

from .reading import read


@pytest.mark.parametrize("error", [ValueError, KeyError])
def test_a_bug_in_a_built_in_filter_surfaces(error, monkeypatch):
    def broken(text):
        raise error("a bug")

    monkeypatch.setitem(BUILT_IN, "price", replace(BUILT_IN["price"], convert=broken))
    with pytest.raises(error, match="a bug"):
        Template("<b>${x|price}</b>").extract("<b>5</b>")


@pytest.mark.parametrize(
    ("chain", "written", "expected"),
    [
        ("float", '<i class="visually-hidden">Rated</i> 4.5', "4.5"),
        ("float", "١٫٢٥٠", "1.25"),
        ("int", "１，２８０", "1280"),
        ("int", "<i hidden>7</i>", "7"),
        ("int", "1<div hidden>7</div>2", "12"),
        ("without:b|price", "<b>$1</b><s>$2</s> $3", "3"),
        ("json|price", "1.299", "1.299"),
        ("json|float", "1.299", "1.299"),
    ],
)
def test_read(chain, written, expected):
    assert read(chain, written) == expected


@pytest.mark.parametrize(
    ("chain", "written"),
    [
        ("int", "9" * 5000),
        ("int", "<del>20</del>15"),
        ("float", "1e" + "9" * 30),
        ("json", "9" * 5000 + "x"),
        ("json|int", "1.299"),
        ("json|price", "NaN"),
    ],
    ids=lambda text: text[:12],
)
def test_bad_input_is_refused_and_is_no_error(chain, written):
    assert read(chain, written).startswith("refused")


@pytest.mark.parametrize(
    ("inside", "markup", "price"),
    [
        ("Price: ${x|price} each", "Price: <del>$20</del> $15 each", "15"),
        ("Price: ${x|price}", "<s>Price: $20</s> $15", "15"),
        ("Only ${x|price} today", "Only $19<sup>99</sup> today", "19.99"),
    ],
)
def test_a_capture_among_words_keeps_its_looks(inside, markup, price):
    assert Template(f"<p>{inside}</p>").first(f"<p>{markup}</p>") == {"x": Decimal(price)}


@pytest.mark.parametrize(
    ("link", "url"),
    [
        (r"..\img\a.html", "https://shop.example/img/a.html"),
        (r"\\cdn.example\a", "https://cdn.example/a"),
        (r"a\b?q=c\d", r"https://shop.example/list/a/b?q=c\d"),
        (r"mailto:a\b", r"mailto:a\b"),
    ],
)
def test_backslashes_in_a_link(link, url):
    template = Template('<a href="${x|url}">')
    assert template.first(f'<a href="{link}">', "https://shop.example/list/") == {"x": url}


def test_a_malformed_link_is_refused():
    found = Template('<a href="${x|url}">').run('<a href="http://[bad">', "https://shop.example/")
    assert (found.records, len(found.refusals)) == ([{"x": None}], 1)


@pytest.mark.parametrize("filters", ["|int", "|price:,", "|url", "|text", "|json", "|split:,", "|default:1"])
@pytest.mark.parametrize("text", ["", "12", "1,50", "a &amp; b", "<b></b>", "//[", '""', "[]"])
def test_a_bare_text_gives_what_a_source_of_that_text_does(filters, text):
    chain, page = compile_chain("a", filters), Page("", "https://shop.example/")
    expected, refusals = Refusals(), Refusals()
    value = chain.apply(Verbatim(text), page, expected, mark_default=True)
    assert (chain.apply_to_text(text, page, refusals), refusals) == (value, expected)


def test_a_cause_that_quotes_the_page_gives_a_terminal_no_orders():
    (refusal,) = Template("<p>${x|srcset}</p>").run("<p>a.png \x1b[2J</p>").refusals
    assert '"\\x1b[2J" is no size' in refusal.cause
