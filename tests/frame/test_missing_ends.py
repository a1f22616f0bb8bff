"""Regions that lack their end marker, and those that only seem to."""

import pytest

from scrapy_templates import Frame


def values(op, page):
    return [record["x"] for record in Frame(["HTML", [op]]).extract(page)]


def each(*ops):
    return ["HIT*", list(ops)]


@pytest.mark.parametrize("name", ["BODY", "DATA"])
@pytest.mark.parametrize(
    ("start", "end", "page", "expected"),
    [
        ("<li>", "</li>", "<li>a<li>b</li><li>c</li>", ["a", "b", "c"]),
        ("<li>", "</li>", "<ul><li>a<li>b<li>c</ul>footer", ["a", "b", "c"]),
        ("<li>", r"<\/li>", "<li>a</li><li>b", ["a", "b"]),
        ("<div class=r>", "</div>", "<div><div class=r>a<div class=r>b</div></div>", ["a", "b"]),
        ("Job:", ";", "Job: a Job: b; Job: c;", ["a", "b", "c"]),
        ("<li>", "</li>", "<li>a <ul><li>sub</li></ul></li><li>b</li>", ["a sub", "b"]),
        (r"^\s*\w", ";", "1a b;", ["a b"]),
    ],
)
def test_a_repeated_region_ends_at_the_next_start(name, start, end, page, expected, caplog):
    assert values(each([name, start, end, "x"]), page) == expected
    assert not caplog.messages


def test_a_callbacks_region_does_too():
    callback = ["CALLBACK", lambda context: context.text, "<li>", "</li>", "x"]
    assert values(each(callback), "<li>a<li>b</li>") == ["a", "b"]


def test_a_region_that_is_taken_once_may_hold_its_start_again():
    links = [each(["TAG", "b", "x"])]
    assert values(["BODY", "<h2>", "<hr>", links], "<h2><b>a</b><h2><b>b</b><hr>") == ["a", "b"]
    assert values(["BODY", "<div", "</div>", links], "<div><b>a</b><div><b>b</b></div></div>") == ["a", "b"]
    assert values(each(["TR", [["DATA", "<b>", "<br>", "x"]]]), "<tr><b>a</b> <b>b</b><br></tr>") == ["a b"]
    assert values(["DATA", "<li>", "</li>", "x"], "<li>a<li>b</li>") == ["a"]


def test_starts_with_only_tags_between_them_lead_to_one_value():
    frame = Frame(["HTML", [each(["DATA", "<(?:p|b)>", "</b>", "x"], ["TAG", "i", "y"])]])
    assert frame.extract("<p><b>a</b><i>1</i><p><b>b</b><i>2</i>") == [
        {"x": "a", "y": "1"},
        {"x": "b", "y": "2"},
    ]


def test_a_last_region_with_no_known_end_is_left_out_with_one_warning(caplog):
    frame = Frame(["HTML", [each(["DATA", "Job:", ";", "x"])]])
    for _ in range(2):
        assert frame.extract("Job: a;\nJob: b <p>footer") == [{"x": "a"}]
    assert caplog.messages == [
        'HTML > HIT* > [0] DATA: the last "Job:" at line 2 has no ";" after it, and is left out'
    ]
