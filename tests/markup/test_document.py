from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_templates import Template
from scrapy_templates.markup import Document, Elements, Stretches, document, scan, tags_named

from .plain import PlainPage

PIECES = (
    "<b> </b> <b/> <li> </li> <ul> </ul> <p> </p> <td> <tr> </tr> <table> </table> <div> </div> <dd> <dt>"
    " <a > <div/> <title> </title> <textarea> </TEXTAREA> <xmp> </xmp> <svg>"
    " x=\" x=' \" ' = <!-- --> <script> </script> <STYLE> </style> <![CDATA[ ]]> < <!x"
)
SOUP = st.lists(st.sampled_from([*PIECES.split(), " ", " "]), max_size=40).map("".join)


@given(SOUP, st.integers(), st.sampled_from([4, 4096]))
def test_seeking_in_any_order_finds_the_tags_and_ends_that_tokenising_does(text, seed, stride):
    plain, page = PlainPage(text), Document(text, "html")
    elements, real = Elements(page), {tag.start: tag for tag in plain.tags}
    pattern = tags_named("b", "li", "p", "td", "tr", "div", "dd")
    places = [at for at in range(len(text)) if (tag := pattern.match(text, at)) and tag.end() < len(text)]
    Random(seed).shuffle(places)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(document, "_STRIDE", stride)
        patch.setattr(document, "_WORTH_SKIPPING", stride)
        patch.setattr(document, "_LOOK_AHEAD", stride)
        for at in places:
            assert (page.hiding(at) is None) == (at in real)
            if (tag := real.get(at)) and not tag.closing:
                assert elements.end(tag.name, pattern.match(text, at), len(text)) == plain.end(tag)


HIDERS = ("<!--", "-->", "<script>", "</script>", "<style>", "</style>", '<a x="', '">')


def test_a_first_lookup_that_skips_ahead_is_right_after_any_five_hiders(monkeypatch):
    """Chance seldom deals the few that mislead it, so every order is tried."""
    monkeypatch.setattr(document, "_WORTH_SKIPPING", 0)
    for pieces in product(HIDERS, repeat=5):
        text = "".join([*pieces, "<b>"])
        page, at = Document(text, "html"), len(text) - 3
        is_real = any(tag and tag.start() == at for _, tag in scan(text, dialect=page.dialect))
        assert (page.hiding(at) is None) == is_real, text


@pytest.mark.usefixtures("each_engine")
def test_a_comment_goes_on_past_a_script_inside_it():
    page = "<p>x</p>" * 60 + "<!-- <script></script> <h1>Old</h1> --><h1>New</h1>"
    assert Template("<h1>${title}</h1>").extract(page) == [{"title": "New"}]


@pytest.mark.parametrize(
    ("text", "served_as"),
    [
        ("<tr><td>a</body>b<tr>", "html"),
        ("<optgroup><option>a</div>b<optgroup>", "html"),
        ("<tr><td>a<td>b</td></td><tr>", "xml"),
    ],
)
def test_an_end_does_not_depend_on_which_element_was_looked_up_first(text, served_as):
    page = Document(text, served_as)
    tags = [tag for _, tag in scan(text) if tag and not tag["closing"]]
    alone = {tag: Elements(page).end(tag["name"], tag, len(text)) for tag in tags}
    for order in (tags, tags[::-1]):
        elements = Elements(page)
        assert {tag: elements.end(tag["name"], tag, len(text)) for tag in order} == alone


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20))))
def test_the_gaps_of_stretches_are_what_was_not_added(spans):
    stretches = Stretches()
    for span in spans:
        stretches.add(*span)
    left = [place for gap in stretches.gaps(2, 18) for place in range(*gap)]
    assert left == [place for place in range(2, 18) if not any(a <= place < b for a, b in spans)]
