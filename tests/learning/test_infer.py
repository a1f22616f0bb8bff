import html
from random import Random
from urllib.request import urlopen

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from demo_site import serve
from scrapy_templates import LearnError, classify, infer, learn


def product(name, facts, tags=(), menu="Home"):
    rows = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in facts.items())
    links = "".join(f'<li class="tag">{tag}</li>' for tag in tags)
    return (
        f'<body><nav><a href="/">{menu}</a></nav><main class="product"><h1>{name}</h1>'
        f'<p>Code: {name.upper()}</p><table>{rows}</table><ul class="tags">{links}</ul></main></body>'
    )


PAGES = [
    product("Desk", {"Colour": "oak", "Weight": "30 kg"}, ["wood", "office"]),
    product("Lamp", {"Weight": "2 kg", "Colour": "red"}, ["light"]),
    product("Rug", {"Weight": "4 kg"}, ["wool", "floor", "soft"]),
]


def test_fields_are_named_optional_and_repeated_and_the_menu_does_not_matter():
    template = infer(PAGES)
    assert template.extract(product("Cup", {"Weight": "1 kg"}, ["tea"], menu="<b>New</b>")) == [
        {"title": "Cup", "code": "CUP", "colour": None, "weight": "1 kg", "tags": ["tea"]}
    ]
    assert template.extract("<h1>Access denied</h1>") == []
    assert str(infer(PAGES)) == str(template)


def test_a_wrapped_block_whose_first_label_differs_from_page_to_page():
    facts = [{"maker": "Ash", "size": "S"}, {"size": "M", "maker": "Elm"}, {"maker": "Fir", "size": "L"}]
    blocks = ["".join(f"<p><b>{label}:</b> {value}</p>" for label, value in each.items()) for each in facts]
    pages = [f'<body><section><div class="sheet">{block}</div></section></body>' for block in blocks]
    template = infer(pages[:2])
    assert [template.first(page) for page in pages] == facts


@pytest.mark.parametrize(("row", "cell"), [("tr", "td"), ("section", "div")])
@pytest.mark.parametrize("count", [8, 9])
def test_the_records_of_a_grid_are_its_cells(row, cell, count):
    goods = [{"title": f"Desk {n}", "price": f"£{n}"} for n in range(count)]
    cells = [
        f'<{cell}><h3>{each["title"]}</h3><b class="price">{each["price"]}</b></{cell}>' for each in goods
    ]
    whole = "<main>" + "".join(f"<{row}>{''.join(cells[n : n + 3])}</{row}>" for n in (0, 3, 6)) + "</main>"
    assert infer([whole], records=True).extract(whole) == goods


def test_records_from_one_page():
    rows = "".join(f"<tr><td>{name}</td><td>{n}</td></tr>" for n, name in enumerate(["Pen", "Ink", "Pad"]))
    whole = f"<ul><li>Home<li>Help</ul><table><tr><th>Item</th><th>In stock</th></tr>{rows}</table>"
    assert infer([whole], records=True).extract(whole)[1:] == [
        {"item": "Ink", "in_stock": "1"},
        {"item": "Pad", "in_stock": "2"},
    ]


@pytest.mark.parametrize(
    ("pages", "records", "message"),
    [
        (PAGES[:1], False, "there is only one page, so nothing varies"),
        (PAGES[:1] * 2, False, "the pages are identical, so nothing varies"),
        (PAGES[0], False, "expected a list of pages"),
        ([PAGES[0], " "], False, "page 2 is empty"),
        ([*PAGES, "<dl><dt><b>a</b><dd>b</dl>"], False, "page 4 is built unlike the others"),
        (["<h1>One</h1>"], True, "found no repeated record"),
        (["<div>" * 3000 + "a", "<div>" * 3000 + "b"], True, "page 1 is nested more than 500 deep"),
    ],
)
def test_pages_that_cannot_be_inferred_from(pages, records, message):
    with pytest.raises(LearnError, match=message):
        infer(
            [each + "</div>" * each.count("<div>") for each in pages] if isinstance(pages, list) else pages,
            records,
        )


def test_the_demo_shops_lists_are_told_from_its_details():
    paths = [
        "/shop/",
        "/shop/product/PP-1001/",
        "/shop/page/2/",
        "/shop/product/PP-1003/",
        "/shop/product/PP-1008/",
    ]
    with serve() as site:
        pages = [urlopen(site.rstrip("/") + path).read() for path in paths]
    assert classify(pages) == [[0, 2], [1, 3, 4]]


def test_one_page_is_not_classified_letter_by_letter():
    with pytest.raises(LearnError, match="expected a list of pages"):
        classify(PAGES[0])


FORMS = [
    '<p class="{name}">{value}</p>',
    "<p><b>{name}:</b> {value}</p>",
    "<table><tr><th>{name}</th><td>{value}</td></tr></table>",
    '<meta itemprop="{name}" content="{value}">',
    '<div id="{name}"><span>About {value} or so</span></div>',
]


@settings(max_examples=25)
@given(st.integers(), st.lists(st.text("ab$<{&.\\ é", max_size=5), min_size=12, max_size=12))
def test_on_generated_sites_the_examples_come_back_and_every_page_matches(seed, texts):
    random, unused = Random(seed), iter(enumerate(texts))
    forms = {name: random.choice(FORMS) for name in ("maker", "colour", "size", "origin")}
    examples = []
    for _ in range(3):
        values = {name: "v{} {}z".format(*next(unused)) for name in forms}
        parts = [form.format(name=name, value=html.escape(values[name])) for name, form in forms.items()]
        random.shuffle(parts)
        record = {name: " ".join(value.split()) for name, value in values.items()}
        examples.append((f'<body><div class="sheet">{"".join(parts)}</div></body>', record))
    learned, inferred = learn(examples), infer([page for page, _ in examples])
    for page, record in examples:
        assert learned.extract(page) == [record]
        assert len(inferred.extract(page)) == 1
