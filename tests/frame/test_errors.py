from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_templates import Frame, FrameError
from scrapy_templates.frame.opcodes import OPCODES

MISTAKES = [
    (["TDD"], ': unknown opcode "TDD"; did you mean "TD"?'),
    (["HTML", []], ': unknown opcode "HTML"; it can only start a frame'),
    (5, ': expected an opcode such as ["TD", "name"], got 5'),
    (["TD", 5], " TD: expected a field's name, got 5"),
    (["TD", "a", "b"], " TD: expected no more arguments, got 'b'"),
    (["TD", "a|prise"], ' TD: unknown filter "prise"; did you mean "price"?'),
    (["TD", "a b"], ' TD: "a b" cannot name a field; use letters, digits and "_"'),
    (["TR", 3], ' TR: expected "#2", a name or id, or a list of opcodes, got 3'),
    (["TR", 2], " TR: expected a list of opcodes, got nothing"),
    (["TD", 2], " TD: expected a field's name, got nothing"),
    (
        ["TR", "#x"],
        ' TR: expected a number of elements to skip, as in "#2", got "#x"; write an id without "#"',
    ),
    (["TAG", "<b>"], " TAG: expected a tag's name, such as \"li\", got '<b>'"),
    (["DATA", "a"], " DATA: expected a pattern, got nothing"),
    (["REGEX", "(a"], ' REGEX: "(a" is not a regular expression: missing ) at position 2'),
    (["F", "a"], " F: expected a function, got 'a'"),
    (["F", len], " F: expected a field's name, got nothing"),
    (["NEXT", 3, "a"], " NEXT: expected a pattern, got 3"),
    (["XPath", "a["], ' XPath: "a[" is not an XPath: Invalid'),
    (["XPath", "a[hit()]"], " XPath: hit() is not inside a HIT*"),
    (["XPath", "a[for(n)]"], " XPath: for(n) is not inside a FOR named n"),
    (["FOR", "n", "3..1", []], " FOR: expected a range from low to high, such as \"1..5\", got '3..1'"),
    (["FOR", "n", "1..9999999", []], " FOR: that makes 9,999,999 rounds; the limit is 1,000,000"),
    (["HIT*"], " HIT*: expected a list of opcodes, got nothing"),
    (["BOGUS", "1"], " BOGUS: expected a whole number, got '1'"),
    (["CALLBACK", "f"], " CALLBACK: expected a function, got 'f'"),
    (["TEMPLATE", "<b>${x"], ' TEMPLATE: line 1, column 4: unclosed capture; expected "}"'),
]


@pytest.mark.parametrize(("op", "message"), MISTAKES)
def test_a_mistake_is_named_with_its_path(op, message):
    with pytest.raises(FrameError) as caught:
        Frame(["HTML", [["TABLE", [["TR"], ["TR"], op]]]])
    assert str(caught.value).startswith(f"HTML > TABLE > [2]{message}")


@pytest.mark.parametrize(
    ("make", "source", "message"),
    [
        (Frame, [["TD", "a"]], 'a frame starts with "HTML" or "TidyXML"'),
        (Frame, ["HTML", ["TD", "a"]], "HTML: expected a list of opcodes, got one opcode; put another"),
        (Frame, ["TidyXML", "tidy", []], 'TidyXML: expected a function, "remove_scripts"'),
        (Frame, ["HTML", reduce(lambda ops, _: [["DIV", ops]], range(51), [])], "nested more than 50 deep"),
        (Frame, ["HTML", [["REGEX", "a" * 2**20]]], "the frame is larger than the limit of 1 MB"),
        (Frame.from_json, '["HTML",\n [],]', "line 2, column"),
        (Frame.from_json, "[" * 100_000, "nested more than 50 deep"),
        (Frame.from_scaffold, "", "scaffold line 1: the scaffold stores nothing"),
        (Frame.from_scaffold, "<HTML>\n<TABLE>", "scaffold line 2, HTML > TABLE: <TABLE> is never closed"),
        (Frame.from_scaffold, "<HTML><TABLE></HTML>", "HTML > TABLE: expected </TABLE>, got </HTML>"),
        (Frame.from_scaffold, "<HTML><TD/>", "expected <BODY> or <TABLE> or <NEXT>, got <TD>"),
        (Frame.from_scaffold, "<HTML><TABLE NAM='a'/>", 'unknown attribute NAM; did you mean "NAME"?'),
        (Frame.from_scaffold, "<HTML><TABLE NUMBER='x'/>", "expected either a NAME or, as NUMBER, how many"),
        (Frame.from_scaffold, "<HTML><TABLE><TR TYPE='all'/>", 'expected the TYPE "header", "detail" or'),
        (Frame.from_scaffold, "<HTML><TABLE><TR><TD BIND='a' PARSE='in'/>", 'TR > TD: unknown filter "in"'),
        (Frame.from_scaffold, '<!DOCTYPE a [<!ENTITY b "c">]><HTML/>', 'unexpected text "]>"'),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_frame_that_cannot_be_read(make, source, message):
    with pytest.raises(FrameError) as caught:
        make(source)
    assert message in str(caught.value)


ARGUMENTS = st.sampled_from(
    [None, "", "a", "b|int", "#1", "td", "(.*?)", "<td>", "$", "1..2", 1, 2, -1, ".", "//*", len]
)
OPS = st.recursive(
    st.just([]),
    lambda ops: st.lists(
        st.builds(
            lambda name, arguments, block: [name, *arguments, *block],
            st.sampled_from(sorted(OPCODES)),
            st.lists(ARGUMENTS, max_size=3),
            st.lists(ops, max_size=1),
        ),
        max_size=2,
    ),
)


@given(OPS, st.sampled_from(["HTML", "TidyXML"]), st.text("<td>/a 1\0\ud800", max_size=20))
def test_any_lists_are_refused_or_run_to_an_end(ops, start, junk):
    try:
        frame = Frame([start, [["HIT*", ops]]])
        records = frame.extract(f"<table><tr><td>1<td><a href=x>y</a></table>{junk}")
    except FrameError as error:
        assert str(error).startswith(f"{start} > HIT*")
    else:
        assert all(set(record) <= set(frame.fields) for record in records)
