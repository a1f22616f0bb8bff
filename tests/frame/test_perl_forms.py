"""The forms that frames written for Perl's WWW::Search::Scraper use."""

import pickle
import re

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_templates import Frame, FrameError
from scrapy_templates.frame.pattern_outline import Outline, outline_of

URL = "http://jobs.example/"


def run(page, *ops):
    return Frame(["HTML", list(ops)]).run(page, URL)


def test_next_with_2_takes_a_function():
    assert run("p2", ["NEXT", 2, str.strip]).next_url == f"{URL}p2"


@pytest.mark.parametrize(
    ("page", "count"),
    [("<h2>1,204 jobs</h2>", 1204), ("<h2>Found 7.</h2>", 7), ("<h2>1 - 10 of 55</h2>", None)],
)
def test_count_with_no_group_needs_exactly_one_number(page, count):
    result = run(page, ["COUNT", "<h2>.*?</h2>"])
    assert result.count == count
    assert len(result.refusals) == (count is None)


def test_fields_beyond_the_groups_are_none_with_one_warning(caplog):
    result = run("a1 a2", ["HIT*", [["REGEX", r"a(\d)", "x", "y", None, "z"]]])
    assert result.records == [{"x": "1", "y": None, "z": None}, {"x": "2", "y": None, "z": None}]
    assert caplog.messages == [
        'HTML > HIT* > [0] REGEX: the pattern has 1 group, so it stores nothing in "y", "z"'
    ]


@pytest.mark.parametrize("module", [re, regex])
@pytest.mark.parametrize(
    ("source", "flag", "page", "expected"),
    [
        (r" ^ pay: \s* (\d+) .*? ; # yearly", "VERBOSE", "Pay: 5;", ["5"]),
        (r"^(\d)$", "MULTILINE", "x\n1\n22\n3", ["1", "3"]),
        (r"(\w+)", "ASCII", "café", ["caf"]),
        (r"pay (.)", "UNICODE", "PAY 5", ["5"]),
    ],
)
def test_a_compiled_pattern_adds_its_flags(module, source, flag, page, expected):
    frame = Frame(["HTML", [["HIT*", [["REGEX", module.compile(source, getattr(module, flag)), "x"]]]]])
    assert [record["x"] for record in pickle.loads(pickle.dumps(frame)).extract(page)] == expected


def test_f_gives_a_value_for_each_field():
    cells = [["TD", "job"], ["F", lambda markup: markup.split("|"), "town", None, "pay|int", abs]]
    page = "<tr><td>Cook</td><b>Leeds</b>|x|-5</tr>"
    assert run(page, ["HIT*", [["TR", cells]]]).records == [{"job": "Cook", "town": "Leeds", "pay": 5}]


@pytest.mark.parametrize(
    ("result", "records"), [("ab", [{"x": "ab"}]), ((0,), [{"x": 0}]), (None, []), ([], [])]
)
def test_f_alone_in_a_hit_gives_at_most_one(result, records):
    assert run("page", ["HIT*", [["F", lambda markup: result, "x"]]]).records == records


def test_f_must_not_return_too_few_values():
    with pytest.raises(FrameError, match="F: the function returned 1 value for 2 fields"):
        run("ab", ["F", str, "x", "y"])


def test_the_lists_of_a_scaffold_give_what_its_xml_gives():
    xml = """<HTML><BODY><TABLE><TR TYPE="header"/>
        <TR TYPE="detail*"><TD BIND="job"/><TD/><TD BIND="link" PARSE="anchor"/></TR></TABLE></BODY></HTML>"""
    rows = [["TR", 1], ["TR", 2, [["TD", 1, "job"], ["TD", 1], ["TD", 2, "link"]]]]
    page = "<table><tr><td>Job<tr><td>Cook<td><td>none<tr><td>Chef<td><td><a href=2>see</a></table>"
    expected = [{"job": "Cook", "link": None}, {"job": "Chef", "link": f"{URL}2"}]
    assert run(page, ["BODY", [["TABLE", rows]]]).records == expected
    assert Frame.from_scaffold(xml).extract(page, URL) == expected


@pytest.mark.parametrize(
    ("source", "outline"),
    [
        (r"(.*?)-.*?<a href=([^>]+)>(x\.y)s?", Outline(("-", "<a href=", ">", "x.y"), True)),
        (r"a.*(b|c)(?!d)(e)?f", Outline(("a", "f"), False)),
        (r".*a|b", Outline()),
        (r"(.*)a\1", Outline()),
        (r"(?x).* a", Outline()),
        (r".*(?:abc){e<=1}", Outline()),
        (r".*[[:alpha:]]", Outline()),
    ],
)
def test_what_a_match_must_hold(source, outline):
    assert outline_of(source) == outline


PIECES = [
    *"abA-|()?*+.^$]",
    "(.*?)",
    ".*",
    ".+?",
    "(?:a|b)",
    "(?=a)",
    "(?<!b)",
    "[^a]",
    "[]a]",
    r"\b",
    "{0,2}",
]


@settings(max_examples=300)
@given(
    st.sampled_from(["(.*?)", ".+", ""]),
    st.lists(st.sampled_from(PIECES), max_size=6),
    st.text("ab-]\n", max_size=8),
)
def test_an_outline_never_changes_what_matches(start, pieces, text):
    source = start + "".join(pieces)
    try:
        compiled = regex.compile(source, regex.IGNORECASE | regex.DOTALL)
    except regex.error:
        return
    outline = outline_of(source)
    if found := compiled.search(text):
        assert re.search(".*".join(map(re.escape, outline.literals)), found[0], re.IGNORECASE | re.DOTALL)
        assert found.start() == 0 or not outline.starts_with_wildcard
