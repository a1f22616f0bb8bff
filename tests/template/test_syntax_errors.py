import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_templates import Template, TemplateSyntaxError
from scrapy_templates.filters.registry import BUILT_IN

WRAP = "before the first required tag; start with the element that wraps the record"
ERRORS = [
    ("<b>${x</b>", 4, 'unclosed capture; expected "}"'),
    ("<b>$<x</b>", 4, 'unclosed capture; expected ">"'),
    ("<b>${ }</b>", 4, "empty capture; expected a field's name, as in ${title}"),
    ("<b>${a b}</b>", 6, '"a b" cannot name a field; use letters, digits and "_"'),
    ("<b>${x|prise}</b>", 8, 'unknown filter "prise"; did you mean "price"?'),
    (
        "<b>${x|zzz}</b>",
        8,
        'unknown filter "zzz"; the filters are ' + ", ".join(sorted(BUILT_IN)),
    ),
    ("<b>${x|}</b>", 8, 'expected the name of a filter after "|"'),
    ("<b>${x|int:3}</b>", 8, 'the filter "int" takes no argument'),
    ("<b>${x|split}</b>", 8, 'the filter "split" needs an argument, as in "split:,"'),
    ("<b>${x|float:;}</b>", 8, 'wrong argument for the filter "float": expected "." or ","'),
    ("<b>${x|int|html}</b>", 12, '"html" reads the markup, so it must come before "int"'),
    (
        "<b>${x|without:a::text}</b>",
        8,
        'wrong argument for the filter "without": expected a CSS selector that picks elements',
    ),
    ("<b>${x}${y}</b>", 8, "two captures with nothing between them; put the text or tag that separates them"),
    (
        "<p>$<b>${y}</b>",
        8,
        'two captures with nothing between them; for a dollar sign before a tag, write "\\$"',
    ),
    ("<b>${x}</b><optional><i>", 12, "unclosed <optional>; expected </optional>"),
    ("<b>${x}</b></repeat>", 12, "stray </repeat>; no such group is open"),
    ("<b><repeat><i>${x}</optional>", 19, "stray </optional>; the <repeat> of line 1 is still open"),
    ("<b>${x}</b><optional></optional>", 12, "empty <optional>; expected a tag inside it"),
    ("<b>${x}</b><split>", 12, "expected a tag on each side of <split>"),
    ("<b><repeat as><i>${x}</repeat>", 12, 'expected a field\'s name, as in <repeat as="offers">'),
    ('<b>${x}<repeat as="r"><i></repeat>', 8, '<repeat as="r"> captures nothing; mark a field inside it'),
    (
        '<b><optional id="a">',
        14,
        '<optional> takes no attribute "id"; for a real tag of that name, write <\\optional>',
    ),
    ("  Title <b>${x}</b>", 3, "the template starts with text; start with the tag before that text"),
    (
        "<b><optional>${x}<i></optional>",
        14,
        "<optional> starts with text; start with the tag before that text",
    ),
    ("<optional><s></optional><b>${x}</b>", 1, f"<optional> {WRAP}"),
    ("<repeat><s></repeat><b>${x}</b>", 1, f"<repeat> {WRAP}"),
    ("<p><repeat><optional><b>${x}</optional></repeat>", 12, f"<optional> {WRAP}"),
    (
        "<b>${x}</b><repeat><i>${x}</repeat>",
        23,
        '"x" is used as both a list and a single value; rename one of them',
    ),
    (
        "<p><b></b><each><i>${x}</i></each><each><u>${y}</u></each></p>",
        35,
        'two <each> cannot stand side by side; nest them, or make one a <repeat as="name">',
    ),
    ("<b>words</b>", 1, "the template captures nothing; mark a field, as in ${title}"),
    ("", 1, "the template captures nothing; mark a field, as in ${title}"),
    ("<b class=a <i>${x}", 1, 'unclosed tag <b>; expected an attribute or ">"'),
    ('<a href="${x}>', 9, 'unclosed attribute value; expected "'),
    ("<a ${x}>", 4, "a capture inside a tag must be in an attribute's value"),
    ("<b>${x}</b id=a>", 12, "the end tag </b> cannot have attributes"),
    ("<b>${x}<!-- a", 8, 'unclosed comment; expected "-->"'),
    ("<b><![CDATA[${x}", 4, 'unclosed CDATA; expected "]]>"'),
    ("<b>" + "<optional>" * 51, 504, "groups are nested more than 50 deep"),
    ("<b>" * 101 + "${x}" + "</b>" * 101, 1, "elements are nested more than 100 deep"),
    ("<b>${x}</b>" + " " * 2**20, 1, "the template is longer than the limit of 1 MB"),
]


@pytest.mark.parametrize(("source", "column", "reason"), ERRORS, ids=[error[0][:40] for error in ERRORS])
def test_wording(source, column, reason):
    with pytest.raises(TemplateSyntaxError) as caught:
        Template(source)
    assert (caught.value.reason, caught.value.line, caught.value.column) == (reason, 1, column)


def test_the_message_points_at_the_mistake_and_survives_pickling():
    with pytest.raises(TemplateSyntaxError) as caught:
        Template('<div>\r\n\r\n\t<p class="cost">${cost|prise}</p>\r\n</div>')
    assert str(pickle.loads(pickle.dumps(caught.value.in_file("book.html")))).splitlines() == [
        'book.html, line 3, column 25: unknown filter "prise"; did you mean "price"?',
        '    <p class="cost">${cost|prise}</p>',
        "                           ^",
    ]


def test_a_template_at_both_depth_limits_matches():
    source = "<b>" + "<optional><i><i>" * 49 + "<optional><u>${x}</u></optional>" + "</i></i></optional>" * 49
    assert Template(source).extract("<b>" + "<i>" * 98 + "<u>1</u>" + "</i>" * 98) == [{"x": "1"}]


def test_a_very_long_template_matches():
    source = "<p>" + "<br>" * 5000 + "<optional><i></optional>" * 2000 + "<b>${x}</b></p>"
    assert Template(source).extract("<p>" + "<br>" * 5000 + "<b>1</b></p>") == [{"x": "1"}]


PIECES = (
    "< > / \\ $ { } | : * = \" ' ... <b> </b> <td> </td> <tbody> </tbody> <a ${x} ${y|json} "
    "$<z> ${w|lines} <script> <!-- --> <![CDATA[ ]]> & "
    "</script> <optional> </optional> <repeat> </repeat> <anywhere> </anywhere> <split> as x"
)
NEAR_TEMPLATES = st.lists(st.sampled_from([*PIECES.split(), " ", "\n"]), max_size=14).map("".join)


@given(st.text() | NEAR_TEMPLATES | NEAR_TEMPLATES.map("<b>${{v}}</b>{}".format), NEAR_TEMPLATES)
def test_any_text_compiles_or_is_a_syntax_error(source, page):
    try:
        template = Template(source)
    except TemplateSyntaxError as error:
        assert str(error).endswith("^")
    else:
        assert all(tuple(record) == template.fields for record in template.extract(f"<b>{page}</b>{page}"))
