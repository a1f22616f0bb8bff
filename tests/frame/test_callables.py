import logging
import pickle

import pytest

from scrapy_templates import Frame, FrameError, LimitError
from scrapy_templates.frame import patterns

URL = "http://jobs.example/a/"


def extract(page, *ops):
    return Frame(["HTML", list(ops)]).extract(page, URL)


def test_a_field_has_its_filters_and_then_its_callables():
    ops = [
        ["TD", "n|int", abs, str],
        ["REGEX", r"(\w)-(\w)", "a", str.upper, "url", "job/{}".format],
        ["TD", "z", abs],
    ]
    assert extract("<td>-5</td>x-y", *ops) == [{"n": "5", "a": "X", "url": f"{URL}job/y", "z": None}]


def test_next_and_cleaners_may_be_functions():
    frame = Frame(["TidyXML", str.lower, [["NEXT", lambda markup: markup.split("'")[1]], ["TAG", "p", "t"]]])
    result = frame.run("<p>GO('P2')", URL)
    assert (result.records, result.next_url) == ([{"t": "go('p2')"}], f"{URL}p2")


def test_a_callback_sees_the_region_the_hit_and_its_arguments():
    def describe(context):
        context.store("seen", [context.markup, context.marked, context.text, context.hit["t"], *context.args])
        return "7"

    assert extract(
        "<b>a</b>[<i>x</i>]", ["TAG", "b", "t"], ["CALLBACK", describe, r"\[", "]", "n|int", 1, [2]]
    ) == [{"t": "a", "n": 7, "seen": ["<i>x</i>", "[<i>x</i>]", "x", "a", 1, [2]]}]


@pytest.mark.parametrize(("consume", "left"), [(True, "b"), (False, "a")])
def test_a_callback_may_leave_its_region(consume, left):
    callback = ["CALLBACK", lambda context: setattr(context, "consume", consume), "<p>", "</p>"]
    assert extract("<p>a</p><p>b</p>", callback, ["TAG", "p", "t"]) == [{"t": left}]


def test_a_callback_may_declare_hits():
    def each_word(context):
        for word in context.text.split():
            context.declare_hit({"word": word})

    ops = [["TAG", "h1", "t"], ["CALLBACK", each_word, "", ""], ["BOGUS", 1]]
    assert extract("<h1>T</h1>a b c", *ops) == [{"t": "T", "word": "b"}, {"t": "T", "word": "c"}]
    empty_rows = ["HIT*", [["CALLBACK", lambda context: context.declare_hit(), "<hr>", ""], ["TD", "a"]]]
    assert extract("<hr><hr>", empty_rows) == [{"a": None}, {"a": None}]


@pytest.mark.parametrize(
    ("choose", "found"),
    [(lambda c: None, None), (lambda c: c.marked, "a"), (lambda c: f"<b>{c.text.upper()}</b>", "A")],
)
def test_a_callback_runs_its_opcodes_on_markup_of_its_choice(choose, found):
    callback = ["CALLBACK", lambda c: c.run(choose(c)), "<b>", "</b>", [["TAG", "b", "t"], ["TAG", "i", "i"]]]
    assert extract("<b><i>a</i></b>", callback) == [{"t": found, "i": None if found else "a"}]


def test_a_callback_that_never_consumes_cannot_loop():
    def stubborn(context):
        context.consume = False
        context.run("<td>again</td>")
        context.run()

    assert (
        extract("<p>a</p>", ["HIT*", [["CALLBACK", stubborn, "", "", [["TD", "t"], ["XPath", "p"]]]]]) == []
    )


def test_an_exception_names_the_opcode_and_keeps_its_traceback():
    def broken(value):
        raise KeyError(value)

    nested = ["CALLBACK", lambda context: context.run(), "", "", [["TD", "a", broken]]]
    with pytest.raises(FrameError) as caught:
        extract("<td>x</td>", nested)
    assert str(caught.value) == "HTML > CALLBACK > [0] TD: broken raised KeyError: 'x'"
    assert caught.value.__cause__.__traceback__.tb_next.tb_frame.f_code.co_name == "broken"


def test_a_runaway_pattern_fails_its_page_alone(monkeypatch):
    monkeypatch.setattr(patterns, "SECONDS_A_PAGE", 0.2)
    frame = Frame(["HTML", [["REGEX", "<b>(a|aa)+$", "x"]]])
    with pytest.raises(
        LimitError, match=r'HTML > \[0\] REGEX: the pattern ".*" ran past the limit of 0.2 s a page'
    ):
        frame.extract("<b>" + "a" * 80 + "!")
    assert frame.extract("<b>a") == [{"x": "a"}]


def test_what_a_filter_refuses_in_a_bogus_hit_does_not_count():
    frame = Frame(["HTML", [["HIT*", [["TD", "n|int"]]], ["BOGUS", 1]]])
    assert [each.value for each in frame.run("<td>Pay</td><td>1</td><td>?</td>").refusals] == ["?"]


def test_an_explanation_names_the_opcode_that_takes_nothing():
    frame = Frame(["HTML", [["NEXT", "next"], ["HIT*", [["TR", [["TH", "a"]]]]]]])
    assert frame.explain("<table>\n<tr><td>1</td></tr><tr><td>2</td></tr></table>").splitlines() == [
        "No match. The first opcode that never took anything is HTML > HIT* > TR > [0] TH.",
        "Its first scope at page line 2 began:",
        "    <td>1</td>",
        "Times that each opcode took something, of the times that it ran:",
        "    0 of 1: HTML > [0] NEXT",
        "    2 of 3: HTML > HIT* > [0] TR",
        "    0 of 2: HTML > HIT* > TR > [0] TH",
    ]


def test_trace_logs_what_is_left(caplog):
    with caplog.at_level(logging.INFO):
        extract("<td>1</td><td>2</td>", ["TD"], ["TRACE"])
    assert caplog.messages == ["HTML > [1] TRACE: '<td>2</td>'"]


def test_a_frame_is_immutable_and_picklable():
    ops = ["TidyXML", [["HIT*", dict, [["XPath", "//b", "x|up"]]]]]
    frame = Frame(ops, {"up": str.upper})
    ops[1].clear()
    with pytest.raises(AttributeError):
        frame.name = "x"
    (hit,) = pickle.loads(pickle.dumps(frame)).run("<b>a</b>").hits
    assert (hit.record, hit.type) == ({"x": "A"}, dict)


def test_accents_saved_in_another_form_are_named():
    frame = Frame(["HTML", [["REGEX", "Cou\u0302t: (.)", "cost"]]])
    assert '"Cou\u0302t" with its accents joined to their letters' in frame.explain("Coût: 5")
