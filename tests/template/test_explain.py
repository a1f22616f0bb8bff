import pytest

from scrapy_templates import Template

CARD = '<article class="p odd">\n  <h3>${t}</h3>\n  <p class="price">${price}</p>\n</article>'
GOOD = '<article class="p odd"><h3>a</h3><p class="price">1</p></article>\n'


def test_the_best_attempt_and_the_closest_tag():
    page = '<article class="p odd"></article>\n<article class="p odd">\n'
    page += '<h3>a</h3><p></p>\n<p class="price-now">1</p></article>'
    assert Template(CARD).explain(page).splitlines()[:5] == [
        "No match. The best attempt, at page line 2, stopped at template line 3:",
        '    <p class="price">${price}</p>',
        "Inside that <article>, the closest tag is at page line 4:",
        '    <p class="price-now">',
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
