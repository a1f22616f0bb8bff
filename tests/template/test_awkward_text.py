"""The two engines read awkward text alike: entities, white space, letter case, surrogates and JSON."""

import re
import sys
from html.entities import html5

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_templates import Template
from scrapy_templates.markup import Page
from scrapy_templates.template import engine
from scrapy_templates.template.compiler import compile_template
from tests.support.engines import needs_rust, using

pytestmark = needs_rust
# Each example compiles a template for both engines, and most hold several texts.
fewer = settings(max_examples=settings().max_examples // 5)

EVERY_CHARACTER = "".join(map(chr, range(sys.maxunicode + 1)))
SPACES = [*re.findall(r"\s", EVERY_CHARACTER), "\r\n", "  ", "&nbsp;", "&#32;"]
# The neighbours of white space, in meaning or in their bytes.
NOT_SPACES = "\0\x1b\x84\xa1\u1681\u180e\u200b\u2027\u2060\u3001\ufeff"
LETTERS = "abiIİıkK\u212asSſßẞσςΣéÉ日\U00010400\U00010428\U0001f600\ud800\udc00"
ENTITIES = """
    & &amp; &amp &AMP &lt; &copy &copy= &notit; &notin; &no &nosuch; &NotEqualTilde; &# &#x &#0; &#13 &#x80;
    &#129; &#xD800; &#xFDD0; &#x1FFFE; &#x10400; &#1114112; &#99999999999999999999 &#000000000000000000065 ; =
"""
TAGS = """
    <b> </B> <i/> <br> <hr/> <sup> </sup> 1 ² ٣ <script> </script> <script/> <STYLE> </style> <!-- --> <?x?>
    <![CDATA[ ]]> <xmp> </xmp> <textarea> </textarea> <title> </title> <mar\u212a> < > " '
"""
JSON = r"""
    { } [ ] , : ; "a" "a;b" "\" "\u00e9" "\u12" "\x" 'é' 1 -0 01 1. 1.5 1e 1e+3 - true nul NaN -Infinity
    {"a":[1,{}]} {a:1,} [1,] [] /*;*/ // undefined x= é
"""


def texts(*choices, most=8):
    return st.lists(st.one_of(*map(st.sampled_from, choices)), max_size=most).map("".join)


@st.composite
def patterns_with_texts(draw, literals, fillings, gaps=("${%s}", "${%s*}", "...", "...*")):
    """A text of a template, and texts of a page that are made like it, so that many of them fit."""
    words = draw(st.lists(literals, min_size=1, max_size=4))
    words[1:-1] = [word or " " for word in words[1:-1]]  # Two captures may not touch.
    pattern = words[0]
    for name, word in zip("abc", words[1:], strict=False):
        pattern += draw(st.sampled_from(gaps)).replace("%s", name) + word
    found = []
    for _ in range(4):
        respell = draw(st.sampled_from([str, str, str.upper, str.lower, str.casefold]))
        space = draw(st.sampled_from([" ", "", *SPACES]))
        spelled = [respell(word).replace(" ", space) for word in words]
        found.append(spelled[0] + "".join(draw(fillings) + word for word in spelled[1:]))
    return pattern, found


def compare(source, page):
    """Check that the engines give the same matches, near misses and records, and return the records."""
    template = Template(source)
    program, _ = compile_template(source)
    results = []
    for name in ("python", "rust"):
        with using(name):
            search = engine.search(program, Page(page), 0, len(page))
            matches = [(match.start, match.end, list(match.taken)) for match in search.matches()]
            results.append((matches, list(search.misses), template.extract(page)))
    assert results[1] == results[0], (source, page)
    return results[0][-1]


def compare_once_indexed(source, page):
    """The same, after nested elements that are read in vain until the engines index the page's text."""
    nested = "<section>" * 12 + "z" * (3 * len(page) + 500) + "</section>" * 12
    return compare(f"<section>...never${{x}}</section><split>{source}", nested + page)


def paragraphs(contents):
    return "".join(f"<p>{content}</p>" for content in contents)


@fewer
@given(texts(SPACES, NOT_SPACES, LETTERS, ENTITIES.split(), TAGS.split(), TAGS.split(), most=12))
def test_the_text_of_markup(markup):
    compare("<p>${text}</p>", f"<p>{markup}</p>")
    compare("<p>( ${text} )</p>", f"<p>( {markup} )</p>")


@pytest.mark.parametrize(
    "source", ['<a href="${x}">', '<a href="(${x})">', "<title>(${x})</title>", "<script>(${x})</script>"]
)
@fewer
@given(texts(SPACES, NOT_SPACES, LETTERS, ENTITIES.split(), ENTITIES.split()))
def test_text_that_holds_no_tags(source, text):
    assert len(compare(source, source.replace("${x}", text))) == 1


@pytest.mark.parametrize("form", ["<p>{}</p>", '<p title="{}">'])
def test_every_entity(form):
    numbers = [
        *range(0x100),
        *range(0xFDC0, 0xFE00),
        0xD7FF,
        0xD800,
        0xDFFF,
        0xE000,
        0xFFFD,
        0xFFFF,
        0x10FFFF,
    ]
    names = [*html5, *(f"#{number};" for number in numbers), *(f"#X{number:x}" for number in numbers)]
    page = "".join(form.format(f"(&{name} &{name}z &{name}=)") for name in names)
    assert len(compare(form.format("${x}"), page)) == len(names)


def test_only_white_space_parts_words():
    characters = [character for character in EVERY_CHARACTER[:0x3100] if character != "<"]
    records = compare("<p>a ${x}</p>", paragraphs(f"a{character}b" for character in characters))
    assert len(records) == sum(map(str.isspace, characters))


def test_white_space_is_found_wherever_it_stands_in_a_long_text():
    gaps = [*SPACES, *(f" {space}" for space in SPACES)]
    page = paragraphs(f"{'a' * length}{gap}{'b' * 20}" for gap in gaps for length in range(14, 19))
    assert {record["x"].lstrip("a") for record in compare("<p>${x}</p>", page)} == {" " + "b" * 20}


def test_every_letter_equals_what_it_does_in_a_regular_expression():
    from scrapy_templates.template.engine.rust import host

    letters = "".join(c for c in EVERY_CHARACTER[:0x20000] if c.lower() != c or c.upper() != c)
    equals = {}
    for letter in letters:
        (character,) = host.characters(ord(letter), ord(letter) + 1)
        equals[character.caseless] = equals.get(character.caseless, "") + letter
    for caseless, group in equals.items():
        assert "".join(re.findall(chr(caseless), letters, re.IGNORECASE)) == group
    # The engine's search for a literal's first letter counts on this.
    beyond_ascii = {
        c for caseless, group in equals.items() if caseless < 128 for c in group if not c.isascii()
    }
    assert beyond_ascii == set("İıſ\u212a")


@pytest.mark.parametrize("letters", ["iIİı", "kK\u212a", "sSſ", "ßẞ", "σςΣ", "\U00010400\U00010428"])
def test_a_literal_is_found_in_any_letter_case(letters):
    page = paragraphs(f"1{letter}2" for letter in [*letters, "é", "x"])
    for letter in letters:
        assert compare(f"<p>${{a}}{letter}${{b}}</p>", page) == [{"a": "1", "b": "2"}] * len(letters)


@fewer
@given(patterns_with_texts(texts("ab: ", " ", most=3), texts("ab: ", SPACES, ["<b>", "<br>"], most=6)))
def test_gaps_take_the_same(example):
    pattern, found = example
    compare(f"<p>{pattern}</p><hr id=${{id}}>", "".join(f"<p>{text}</p><hr id=1>" for text in found))


@fewer
@given(patterns_with_texts(texts(LETTERS, " :", most=3), texts(LETTERS, SPACES, most=4)))
def test_literals_beyond_ascii(example):
    pattern, found = example
    compare(f"<p id=${{id}}>{pattern}</p>", "".join(f"<p id=1>{text}</p>" for text in found))


@pytest.mark.parametrize("name", ["class", "title", "data-x"])
@fewer
@given(patterns_with_texts(texts(["ab", "item", "É", "-", " "], most=2), texts("abÉ ", SPACES, most=4)))
def test_attributes(name, example):
    pattern, found = example
    page = "".join(f"<p {name}='{text}'>1</p><p {name.upper()} = 'z {text} z'>2</p>" for text in found)
    compare(f'<p {name}="{pattern}">${{text}}</p>', page)


@pytest.mark.parametrize("name", ["script", "p"])
@fewer
@given(
    patterns_with_texts(
        st.sampled_from(["", "x=", ";", ", ", " "]),
        texts(JSON.split(), JSON.split(), [" ", "\n", "\xa0"], most=4),
        gaps=("${%s|json}", "${%s|json}", "${%s}", "...", "...*"),
    )
)
def test_json_values(name, example):
    pattern, found = example
    compare(f"<{name} id=${{id}}>{pattern}</{name}>", "".join(f"<{name} id=1>{x}</{name}>" for x in found))


@pytest.mark.parametrize(
    "value", ["[" * 300 + '";"' + "]" * 300, "[" * 100_000, f'[{"1" * 5000},";"]'], ids=len
)
def test_json_that_python_may_refuse(value):
    assert compare("<script>x=${a|json};${b}</script>", f"<script>x={value};y</script>")


@fewer
@given(patterns_with_texts(texts("abÉ: ", most=3), texts("abé: ", ["<b>", "<br>", "z" * 250], most=4)))
def test_a_page_that_is_read_so_often_that_its_text_is_indexed(example):
    pattern, found = example
    page = "".join(f"<div id=1>a<div id=2>{text}</div>b</div>" for text in found)
    compare_once_indexed(f"<div id=${{id}}>{pattern}</div>", page)


def test_a_literal_inside_a_json_value_does_not_count_once_the_text_is_indexed():
    page = paragraphs([f"{[1] * 300} z", f"{[2] * 300}, z"])
    assert [record["a"] for record in compare_once_indexed("<p>${a|json}, ...</p>", page)] == [[2] * 300]


def test_a_tag_name_is_not_folded_beyond_ascii():
    """With the Kelvin sign for its "k", it is no <mark>, and so it parts words."""
    assert compare("<p>${x}</p>", "<p>a<mar\u212a>b<MARK>c</p>") == [{"x": "a bc"}]
