"""One test for each rule that ``infer`` goes by. Each reads a page that the template was not made from."""

import json
import re

import pytest

from scrapy_templates import LearnError, infer

NAMES = ["Oak desk", "Brass lamp", "Wool rug", "Pine shelf"]
ERROR_PAGES = [
    "<html><head><title>Just a moment</title></head><body><h1>Checking your browser</h1></body></html>",
    '<body><form><h1>Log in</h1><label>Name:</label><input name="user"></form></body>',
    '<head><meta property="og:title" content="Not found"></head><nav><a href="/">Home</a></nav><h1>404</h1>',
]


def page(number, content=""):
    name = NAMES[number]
    return (
        f'<html><head><title>{name}</title><meta property="og:title" content="{name}!"></head><body>'
        f'<nav><a href="/">Home</a></nav><div class="sheet"><h1>{name}</h1>{content}</div></body></html>'
    )


def fourth_record(*contents):
    """What a template made from the first three contents gives for the fourth, without the title."""
    pages = [page(number, content) for number, content in enumerate(contents)]
    (record,) = infer(pages[:3]).extract(pages[3])
    assert record.pop("title") == NAMES[3]
    return record


def filled(form, *values):
    return [form.replace("@", value) for value in values]


@pytest.mark.parametrize(
    "form",
    [
        "<p>Maker: @</p>",
        "<ul><li><b>Maker:</b> @</li><li><b>Made of:</b> wood</li></ul>",
        "<p><b>Maker</b>: @<br><b>Made of</b>: wood</p>",
        "<p>Made of: wood<br>Maker: @<br>Sold: singly</p>",
        "<dl><dt>Maker</dt><dd>@</dd></dl>",
        "<table><tr><td>Maker</td><td>@</td></tr></table>",
        "<div><div>Maker</div><div>@</div></div>",
        '<p>Maker: @ <a href="/makers">See all makers</a></p>',
        "<table><tr><th>Made of</th><th>Maker</th></tr><tr><td>wood</td><td>@</td></tr></table>",
    ],
)
def test_a_label_names_its_value_and_is_no_part_of_it(form):
    assert fourth_record(*filled(form, "Ash", "Elm", "Fir", "Yew")) == {"maker": "Yew"}


def test_a_label_with_no_value_does_not_take_the_next_one():
    form = "<ul><li><b>Maker</b><span>{}</span></li><li><b>Size</b><span>{}</span></li></ul>"
    shown = [form.format(*each) for each in [("Ash", "S"), ("Elm", "M"), ("Fir", "L")]]
    last = "<ul><li><b>Maker</b></li><li><b>Size</b><span>XL</span></li></ul>"
    assert fourth_record(*shown, last) == {"maker": None, "size": "XL"}


def test_a_label_that_is_empty_on_a_shown_page_does_not_take_the_next_row():
    form = "<div><dl><dt>Maker:</dt><dd>{}</dd></dl><dl><dt>Size:</dt><dd>{}</dd></dl></div>"
    contents = [form.format(*each) for each in [("", "S"), ("Elm", "M"), ("Fir", "L"), ("", "XL")]]
    assert fourth_record(*contents) == {"maker": None, "size": "XL"}


def test_a_heading_is_not_the_value_of_the_heading_before_it():
    form = "<table><tr><td>Width</td><td>{}</td><td>Mass</td></tr>"
    form += "<tr><td>1{n}</td><td>2</td><td>3</td></tr></table>"
    contents = [form.format(word, n=n) for n, word in enumerate(["Depth", "Height", "Depth", "Height"])]
    assert fourth_record(*contents).get("width") != "Height"


def test_a_label_may_be_singular_or_plural():
    contents = [
        "<p>Maker: Ash</p>",
        "<p>Makers: Elm and Fir</p>",
        "<p>Maker: Fir</p>",
        "<p>Makers: A and B</p>",
    ]
    assert fourth_record(*contents) == {"maker": "A and B"}


def test_the_links_after_a_label_are_a_list():
    links = [["a1"], ["b1", "b2"], ["c1", "c2", "c3"], ["d1", "d2"]]
    contents = [
        "<p><b>Rooms:</b> " + ", ".join(f'<a href="#">{room}</a>' for room in each) + "</p>" for each in links
    ]
    assert fourth_record(*contents)["rooms"] == ["d1", "d2"]


def test_a_list_in_groups_keeps_every_group():
    def groups(*each):
        lists = ("".join(f'<li class="part">{part}</li>' for part in parts.split()) for parts in each)
        return '<div class="parts">' + "".join(f"<div><ul>{items}</ul></div>" for items in lists) + "</div>"

    record = fourth_record(groups("a b", "c"), groups("d e f g"), groups("h i", "j k l"), groups("m", "n o"))
    assert list(record.values()) == [["m", "n", "o"]]


def test_members_with_several_parts_are_records():
    def reviews(*people):
        form = '<div class="review"><h3><a href="/{0}">{0}</a></h3><p class="said">{0} likes it</p></div>'
        return '<div class="reviews">' + "".join(map(form.format, people)) + "</div>"

    record = fourth_record(reviews("Al", "Bo"), reviews("Cy", "Di", "Ed"), reviews("Flo"), reviews("Gus"))
    assert record == {"reviews": [{"title": "Gus", "url": "/Gus", "said": "Gus likes it"}]}


def test_an_old_price_is_not_glued_to_the_price():
    form = '<div class="pricing">{}<p class="price">{}</p></div>'
    prices = [("", "£1"), ('<s class="was">£5</s>', "£2"), ('<s class="was">£6</s>', "£3"), ("", "£4")]
    assert fourth_record(*(form.format(*each) for each in prices)) == {"was": None, "price": "£4"}


def test_a_value_that_every_menu_has_too_is_a_field():
    menu = "<ul><li>Hall</li><li>Study</li><li>Porch</li></ul>"
    contents = filled(f'<p class="room">@</p>{menu}', "Hall", "Study", "Porch", "Attic")
    assert fourth_record(*contents) == {"room": "Attic"}


def test_an_article_is_one_field_and_the_places_in_it_are_none():
    def article(word):
        paragraph = f"<p>The <b>{word}</b> one is {'very ' * 30}good.</p>"
        return f'<div class="story"><h2>On {word}</h2>{paragraph * 5}<div>Advert</div></div>'

    assert list(fourth_record(*map(article, ["old", "new", "big", "odd"]))) == ["story"]


def test_no_generated_utility_or_state_class_is_used():
    form = '<div class="css-1x2y3z flex"><p class="mt-4 active">@ left</p>'
    form += '<p class="Price_amount__x7Kq2">£@</p></div>'
    contents = filled(form, "1", "2", "3", "4")
    source = str(infer([page(number, each) for number, each in enumerate(contents)]))
    assert not re.search("css-|flex|mt-4|active|x7Kq2", source)
    rebuilt = contents[3].replace("1x2y3z", "9q8w7e").replace("mt-4 active", "mb-2").replace("x7Kq2", "b3Zt9")
    assert list(fourth_record(*contents[:3], rebuilt).values()) == ["4 left", "£4"]


def test_no_line_is_required_and_error_pages_give_no_record():
    template = infer([page(number, f"<p>Code: {number}</p>") for number in range(3)])
    assert all(line.startswith("<anywhere>") for line in str(template).splitlines())
    assert template.first(page(3, "<p>Code: 9</p>").replace("sheet", "other")) == {"title": None, "code": "9"}
    assert [template.extract(each) for each in ERROR_PAGES] == [[], [], []]


def test_text_of_a_page_stays_text_in_the_template():
    form = "<dl><dt>Cost ${x} &lt;b&gt;...</dt><dd>@</dd></dl>"
    assert fourth_record(*filled(form, "Ash", "Elm", "Fir", "Yew")) == {"cost_x_b": "Yew"}


def test_the_data_of_a_page_comes_first_and_is_not_repeated():
    def with_data(number):
        data = {
            "@type": "Product",
            "name": NAMES[number],
            "sku": f"S{number}",
            "offers": {"price": number + 1},
        }
        script = f'<script type="application/ld+json">{json.dumps(data)}</script>'
        return page(number, f'{script}<p class="stock">{number} left</p>')

    record = infer(map(with_data, range(3))).first(with_data(3))
    assert record == {"name": "Pine shelf", "sku": "S3", "price": 4, "stock": "3 left"}


@pytest.mark.parametrize("records", [False, True])
def test_a_json_list_gives_its_members(records):
    template = infer(['{"total": 2, "hits": [{"id": 1, "name": "Pen"}, {"id": 2, "name": "Ink"}]}'], records)
    assert template.extract('{"hits": [{"name": "Pad", "id": 3}]}') == [{"id": 3, "name": "Pad"}]


def test_a_json_object_gives_one_record():
    template = infer(['{"name": "Pen", "sku": "P1", "price": 2}', '{"name": "Ink", "sku": "I1", "price": 3}'])
    assert template.extract('{"price": 4, "name": "Pad", "sku": "D1"}') == [
        {"name": "Pad", "sku": "D1", "price": 4}
    ]


@pytest.mark.parametrize(
    ("pages", "records", "message"),
    [
        (['{"name": "Pen", "sku": "P1", "price": 2}'], True, "the response is about one thing"),
        (['{"name": null}'], False, "no values that could be fields"),
        (['{"id": 1}', '{"id": 2}', page(0), page(1)], False, "JSON|built unlike"),
    ],
)
def test_json_that_cannot_be_inferred_from(pages, records, message):
    with pytest.raises(LearnError, match=message):
        infer(pages, records)


def table(headings, *rows, cell="th"):
    head = "".join(f"<{cell}>{each}</{cell}>" for each in headings)
    body = "".join("<tr>" + "".join(f"<td>{each}</td>" for each in row) + "</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>"


@pytest.mark.parametrize("cell", ["th", "td"])
def test_columns_keep_their_values_when_they_move(cell):
    shown = table(["Town", "Opens at"], ["Alby", "9:00"], ["Brill", "8:30"], ["Crewe", "7:00"], cell=cell)
    moved = table(["Opens at", "Phone", "Town"], ["6:00", "101", "Deal"], cell=cell)
    assert infer([shown], records=True).extract(moved) == [{"town": "Deal", "opens_at": "6:00"}]


def test_columns_with_one_name_are_told_apart_by_the_headings_above():
    head = '<tr><th rowspan="2">Shop<th colspan="2">Old<th colspan="2">New<tr><th>In<th>Out<th>In<th>Out'
    whole = f"<table>{head}<tr><td>North<td>1<td>2<td>3<td>4<tr><td>South<td>5<td>6<td>7<td>8</table>"
    record = infer([whole], records=True).first(whole)
    assert record == {"shop": "North", "old_in": "1", "old_out": "2", "new_in": "3", "new_out": "4"}


def test_a_table_in_a_page_is_a_list_of_records():
    towns = [["Alby", "Brill"], ["Crewe", "Deal", "Ely"], ["Frome"]]
    pages = [table(["Town", "Size"], *([town, len(town)] for town in each)) for each in towns]
    assert list(infer(pages[:2]).first(pages[2]).values()) == [[{"town": "Frome", "size": "5"}]]


def test_the_first_row_of_a_table_with_no_headings_is_a_record():
    whole = table(["Pen", "2"], ["Ink", "3"], ["Pad", "4"], cell="td")
    records = infer([whole], records=True).extract(whole)
    assert [list(each.values()) for each in records] == [["Pen", "2"], ["Ink", "3"], ["Pad", "4"]]


def test_a_row_with_no_link_is_still_a_record():
    shown = table(["Town", "Size"], ['<a href="/a">Alby</a>', "1"], ['<a href="/b">Brill</a>', "2"])
    record = infer([shown], records=True).first(table(["Town", "Size"], ["Crewe", "3"]))
    assert record == {"town": "Crewe", "town_url": None, "size": "3"}


@pytest.mark.parametrize(
    ("holder", "form"),
    [
        ("dl", "<dt>{}</dt><dd>{}</dd>"),
        ("div", "<h3>{}</h3><p>{}</p><hr>"),
        ("div", "<b>{}</b> {}<br>"),
        ("table", '<tr class="thing"><td>{}</td></tr><tr><td></td><td>{}</td></tr>'),
    ],
)
def test_a_record_may_be_a_run_of_siblings(holder, form):
    def listing(pairs):
        rows = "".join(form.format(*pair) for pair in pairs)
        return f'<body><{holder} id="goods">{rows}</{holder}><footer><p>Open daily</p></footer></body>'

    template = infer([listing([(name, f"{len(name)} of {name.lower()}") for name in NAMES])], records=True)
    pairs = [["Pen", "blue"], ["Ink", "black"]]
    assert [list(record.values()) for record in template.extract(listing(pairs))] == pairs


def test_a_run_that_lacks_a_part_takes_none_from_its_neighbour():
    jobs = "".join(f'<h3>{name}</h3><p class="pay">£{number}</p>' for number, name in enumerate(NAMES))
    template = infer([f'<div id="jobs">{jobs}</div>'], records=True)
    other = '<div id="jobs"><h3>A</h3><h3>B</h3><p class="pay">£7</p><h3>C</h3></div><p class="pay">£9</p>'
    assert [record["pay"] for record in template.extract(other)] == [None, "£7", None]


def cards(form, names=NAMES):
    return "".join(form.format(name=name, number=len(name) * 10 + n) for n, name in enumerate(names))


def test_cards_with_only_utility_classes():
    form = (
        '<div class="flex p-4"><div class="w-8"><a href="/p/{number}">{name}</a></div>'
        '<div class="ml-2"><div class="text-sm">£{number}</div>'
        '<div class="mt-1">{number} left</div></div></div>'
    )
    template = infer([f'<main><div class="grid">{cards(form)}</div></main>'], records=True)
    records = template.extract(f'<main><div class="flex">{cards(form, ["Pen", "Inks"])}</div></main>')
    assert "class" not in str(template)
    assert [sorted(each.values()) for each in records] == [
        ["/p/30", "30 left", "Pen", "£30"],
        ["/p/41", "41 left", "Inks", "£41"],
    ]


def test_an_advert_among_the_cards_gives_no_record():
    form = '<li class="card"><h3><a href="/p/{number}">{name}</a></h3><b class="price">£{number}</b></li>'
    template = infer([f"<ul>{cards(form)}</ul>"], records=True)
    assert '<a href="${url}">${title}</a>' in str(template)
    other = f'<ul><li class="card"><b class="price">Sale</b></li>{cards(form, ["Pen"])}</ul>'
    assert template.extract(other) == [{"title": "Pen", "url": "/p/30", "price": "£30"}]


def test_a_list_under_several_headings_keeps_all_its_rows():
    form = '<li class="card"><h3>{name}</h3><b class="price">£{number}</b></li>'
    groups = [["Pen", "Ink", "Pad"], ["Mug", "Jug"], ["Rug", "Mat", "Bed", "Cot"]]
    sections = (
        f"<section><h2>Aisle {n}</h2><ul>{cards(form, each)}</ul></section>" for n, each in enumerate(groups)
    )
    whole = f"<main>{''.join(sections)}</main>"
    titles = [record["title"] for record in infer([whole], records=True).extract(whole)]
    assert titles == [name for each in groups for name in each]


def test_look_alikes_that_are_left_out_are_counted():
    form = '<li class="card"><h3>{name}</h3><b class="price">£{number}</b></li>'
    whole = f'<div id="found"><ul>{cards(form)}</ul></div><aside><ol>{cards(form, ["Pen"])}</ol></aside>'
    with pytest.warns(UserWarning, match="leaves out 1 of the page's elements .* such as 'Pen"):
        assert len(infer([whole], records=True).extract(whole)) == len(NAMES)
