from itertools import takewhile

import pytest
from scrapy import Request
from scrapy.http import HtmlResponse

from scrapy_templates import Template
from scrapy_templates.template.explanations import trials

CARD = '<article class="p odd">\n  <h3>${t}</h3>\n  <p class="price">${price}</p>\n</article>'
GOOD = '<article class="p odd"><h3>a</h3><p class="price">1</p></article>\n'


def test_the_best_attempt_and_the_closest_tag():
    page = '<article class="p odd"></article>\n<article class="p odd">\n'
    page += '<h3>a</h3><p></p>\n<p class="price-now">1</p></article>'
    assert Template(CARD).explain(page).splitlines()[:6] == [
        "No match. The best attempt, at page line 2, stopped at template line 3:",
        '    <p class="price">${price}</p>',
        "Inside that <article>, the closest tag is at page line 4:",
        '    <p class="price-now">',
        'It lacks the class word "price".',
        "A record began but did not complete (2 near misses) at page lines 1, 2.",
    ]


@pytest.mark.parametrize(
    ("source", "page", "words"),
    [
        (CARD, GOOD * 2, "2 records, and no near misses."),
        (
            CARD,
            GOOD + GOOD.replace("h3", "h4"),
            "1 record, and 1 near miss. The best attempt, at page line 2,",
        ),
        (
            CARD,
            GOOD + GOOD.replace(" odd", ""),
            'Without the class word "odd" on template line 1, the template would give 2 records',
        ),
        ('<td style="a">${x}</td>', "<td style=a>1</td><td>2</td>", 'Without style="a" on template line 1'),
        (
            CARD,
            GOOD + '<article class="p odd"><p class=price>1</p>\n<h3>b</h3></article>',
            "One fits earlier, at page line 2; order matters",
        ),
        (CARD, "", "On the page, there is no tag like it."),
        ("<td>${x}</td>", "<td>1", "found an element that never ends."),
        (
            "<li><b>Price: ${p}</b></li>",
            "<li><b>Price 5</b></li>",
            "The text there, at page line 1, is:\n    Price 5",
        ),
        ("<li><b>Price: ${p}</b></li>", "<li><b>Cost \x1b[2J</b></li>", r"<b>Cost \x1b[2J</b>"),
        (
            "<ul class=a><each><li>${x}</li></each></ul>",
            "<ul class=b><li>1</ul>",
            "closest tag is at page line 1:\n    <ul class=b>",
        ),
        (
            "<anywhere><h1>${t}</h1></anywhere>\n<anywhere><th>Weight</th><td>${w}</td></anywhere>",
            "<h1>a</h1><th>Size</th>\n<th>Net weight</th>",
            "On the page, the closest tag is at page line 2:\n    <th>Net weight</th>",
        ),
    ],
)
def test_what_it_says(source, page, words):
    assert words in Template(source).explain(page)


def test_a_layout_table_is_no_near_miss():
    page = "<tr><td>menu<td><table><tr><td>1<td>2</table></tr>"
    assert Template("<tr><td>${a}</td><td>${b}</td></tr>").explain(page) == "1 record, and no near misses."


@pytest.mark.parametrize(
    ("in_template", "in_page", "how"),
    [
        ("Cou\u0302t", "Coût", "joined to their letters (NFC)"),
        ("Cou\u0302t", "Co&ucirc;t", "joined to their letters (NFC)"),
        ("Coût", "Cou\u0302t", "as separate characters (NFD)"),
    ],
)
def test_accents_saved_in_another_form_are_named(in_template, in_page, how):
    template = Template(f"<li><b>${{a}}</b><optional><i>{in_template}: ${{b}}</i></optional></li>")
    assert f'"{in_template}" with its accents {how}' in template.explain(
        f"<li><b>a</b><i>{in_page}: 5</i></li>"
    )
    assert "accents" not in template.explain(f"<li><b>a</b><i>{in_template}: 5</i></li>")


def changed_template(explanation):
    lines = explanation.partition("The changed template is:\n")[2].splitlines()
    return Template("\n".join(takewhile(lambda line: line.startswith("    "), lines)))


TABLE = "".join(f'<tr><td>{n}</td><td>x</td><td><a href="/{n}">n{n}</a></td></tr>\n' for n in range(3))


def test_a_trimmed_cell_names_the_cell_rule_and_the_right_cell():
    source = '<tr>\n<td>${id}</td>\n<td><a href="${url}">${name}</a></td>\n</tr>'
    text = Template(source).explain(TABLE)
    assert "The cell rule" in text
    assert 'With "..." before the <td> on template line 3, the template would give 3 records' in text
    assert '{"id": "0", "url": "/0", "name": "n0"}' in text


def test_the_cell_rule_is_named_for_a_group():
    source = "<anywhere><h1>${t}</h1></anywhere>\n<anywhere><th>Maker</th><td><a>${maker}</a></td></anywhere>"
    text = Template(source).explain("<h1>a</h1><tr><th>Maker</th><td>:</td><td><a>Acme</a></td></tr>")
    assert "The cell rule" in text
    assert "would fill maker" in text


def test_the_cell_rule_is_not_blamed_for_something_else():
    assert "cell rule" not in Template("<tr><td>${a}</td><td><b>${b}</b></td></tr>").explain(TABLE)


POSTS = """
<div class="post odd" id="p11"><h3>Ink</h3><i>by Ann Lee on 3 May</i><b>4 replies</b><p>a <u>b</u></p></div>
<div class="post even" id="p12"><h3>Pen</h3><i>by Bob on 4 May</i><b>0 replies</b><p>c</p></div>
<div class="post odd" id="p13"><h3>Nib</h3><i>by Cy on 5 May</i><p><s>d</s></p></div>
<div class="advert"><h3>Buy</h3><i>by us on sale</i><b>1 replies</b><p>e</p></div>"""


def test_all_that_varies_in_a_pasted_record_is_put_right_at_once():
    source = POSTS.splitlines()[1].replace("Ink", "${title|text}").replace("3 May", "${day}")
    text = Template(source).explain(POSTS)
    assert "would give 3 records instead of 1" in text
    assert changed_template(text).extract(POSTS) == [
        {"title": "Ink", "day": "3 May"},
        {"title": "Pen", "day": "4 May"},
        {"title": "Nib", "day": "5 May"},
    ]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ('<div class="post"><i>by Bob on ${day}</i></div>', 'With "..." for the text "Bob"'),
        ('<div id="p11"><h3>${title}</h3></div>', 'With "..." for the number in id="p11"'),
        ('<div class="post"><h3>${t}</h3><b>${n}</b></div>', "With <optional> around the <b>"),
    ],
)
def test_one_change_is_told_with_its_count(source, words):
    assert f"{words} on template line 1, the template would give 3 records" in Template(source).explain(POSTS)


def test_a_number_after_a_dot_can_be_skipped():
    page = '<p id="post.1">a</p><p id="post.2">b</p>'
    assert 'number in id="post.1"' in Template('<p id="post.1">${x}</p>').explain(page)


def test_a_part_without_fields_is_skipped_whole():
    first = "<li><div><div/><u>a</u></div><b>1</b></li>"
    text = Template(first.replace("1", "${n}")).explain(first + "<li><div>b</div><b>2</b></li>")
    assert 'With "..." for all that is in the <div> on template line 1, the template would give 2' in text


def test_a_word_before_a_capture_is_dropped_rather_than_skipped():
    text = Template("<p><i>written by ${author}</i></p>").explain("<p><i>Ann Lee</i></p>")
    assert 'Without the text "written by"' in text
    assert '{"author": "Ann Lee"}' in text


def test_a_row_pasted_with_its_table_is_told_of_each():
    text = Template("<table><tr><td>${id}</td></tr></table>").explain(f"<table>{TABLE}</table>")
    assert "With <each> around the <tr> on template line 1, the template would give 3 records" in text


def test_a_change_that_empties_a_field_is_not_advised():
    template = Template('<li><p class="price">${p}</p><b>${n}</b></li>')
    assert "would give" not in template.explain('<li><p></p><b>a</b><p class="price">1</p></li>')


def test_a_label_is_never_loosened():
    text = Template("<anywhere><th>Weight</th><td>${w}</td></anywhere>").explain("<th>Size</th><td>L</td>")
    assert "its text does not" in text
    assert "would give" not in text


def test_explaining_runs_no_filter():
    calls = []
    template = Template('<div class="post odd"><h3>${t|note}</h3></div>', {"note": calls.append})
    assert "would give 3 records" in template.explain(POSTS)
    assert calls == []


@pytest.mark.parametrize("before", ['<div id="prices" class="a b"></div>', "<div></div>" * 31000], ids=len)
def test_the_tag_with_the_same_id_is_the_closest(before):
    text = Template('<div id="price" class="a b">${p}</div>').explain(f'{before}<span id="price">1</span>')
    assert '    <span id="price">\nIt is <span>, not <div>, has no class.' in text


def test_a_minified_page_gets_columns():
    text = Template("<li><b>${a}</b></li>").explain("<li>x</li>" * 30)
    assert "The best attempt, at page line 1, column 1," in text
    assert "at page line 1, column 1; line 1, column 11; line 1, column 21;" in text


@pytest.mark.parametrize(
    ("source", "page", "what"),
    [
        ("<b>${a}</b>", "<!-- <i>no</i> -->\n<!-- <b>1</b> -->", "comment"),
        ("<b>${a}</b>", '\n<script type="text/template"><b>1</b></script>', "<script>"),
        (
            "<anywhere><i>${i}</i></anywhere><anywhere><b>${b}</b></anywhere>",
            "<i>0</i><!-- <i>1</i> -->\n<!-- <b>1</b> -->",
            "comment",
        ),
    ],
)
def test_a_match_in_a_comment_or_script_is_named(source, page, what):
    assert f"a match inside the {what} at page line 2" in Template(source).explain(page)


def test_a_redirect_is_named():
    url, body = "http://shop.example/login", b'<input type="password">'
    request = Request(url, meta={"redirect_urls": ["http://shop.example/a"]})
    text = Template(CARD).explain(HtmlResponse(url, body=body, request=request))
    assert f"http://shop.example/a was redirected to {url}, which asks for a password." in text
    assert "redirected" not in Template(CARD).explain(HtmlResponse(url, body=body))


def test_a_large_page_is_sampled_but_counted_whole(monkeypatch):
    page = f'<li class="row first">a</li>{" " * 4000}' + f'<li class="row">b</li>{" " * 4000}' * 499
    spans, run = [], trials.Trials._run
    monkeypatch.setattr(trials.Trials, "_run", lambda *given: spans.append(given[2]) or run(*given))
    assert "would give 500 records" in Template('<li class="row first">${a}</li>').explain(page)
    assert spans.count((0, len(page))) == 1
