import warnings
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_templates import Template, learn
from scrapy_templates.learning.lists import Mark, Rejection, learn_list_from_marks
from scrapy_templates.learning.page.spots import find_spots
from scrapy_templates.learning.page.tree import Tree

NAMES = ["Oak desk", "Elm stool", "Pine shelf", "Ash bench", "Teak tray", "Fir box"]
PRICED = [{"name": name, "price": f"£{n}.50"} for n, name in enumerate(NAMES, 11)]
SOME_UNPRICED = [{**each, "price": None} if n in (3, 5) else each for n, each in enumerate(PRICED)]


def page(inside):
    return f'<body><main class="goods">{inside}</main><footer><p>Acme</p></footer></body>'


def learned(whole, records):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "one example is weak evidence")
        return learn([(whole, records)])


def listing(row, price, records):
    return page(
        "".join(
            row.format(each["name"], price.format(each["price"]) if each["price"] else "") for each in records
        )
    )


@pytest.mark.parametrize("taught_on", [PRICED, SOME_UNPRICED])
@pytest.mark.parametrize(
    ("row", "price"),
    [
        ('<div class="card"><h3>{}</h3>{}</div>', '<span class="price">{}</span>'),
        ('<li><a href="/">{}</a>{}</li>', '<span class="offer-amount">{}</span>'),
        ("<h3>{}</h3>{}", "<p>{}</p>"),
        ("<dt>{}</dt>{}", "<dd>{}</dd>"),
        ('<tr class="head"><td><a>{}</a></td></tr><tr><td>{}</td></tr>', '<b class="cost">{}</b>'),
    ],
)
def test_a_record_with_no_price_is_kept_and_borrows_none(row, price, taught_on):
    template = learn([(listing(row, price, taught_on), PRICED[:3])])
    assert template.extract(listing(row, price, SOME_UNPRICED)) == SOME_UNPRICED


@pytest.mark.parametrize("value", [" {}", "<span>{}</span>"])
def test_an_icon_is_a_label(value):
    homes = [{"name": name, "beds": str(n + 2), "baths": str(n + 1)} for n, name in enumerate(NAMES)]
    homes[4]["beds"] = None

    def card(home):
        facts = (
            f'<li><i class="fa fa-{key}"></i>{value.format(home[key])}</li>'
            for key in ("beds", "baths")
            if home[key]
        )
        return f'<div class="home"><h3>{home["name"]}</h3><ul>{"".join(facts)}</ul></div>'

    whole = page("".join(map(card, homes)))
    assert learn([(whole, homes[:3])]).extract(whole) == homes


@pytest.mark.parametrize(("start", "end"), [('<div class="comment">', "</div>"), ("<ul><li>", "</li></ul>")])
def test_replies_inside_the_comments_that_they_answer(start, end):
    posts = [{"who": name, "says": f"Hello {n}"} for n, name in enumerate(NAMES)]
    thread = "".join(
        f"{start}<b>{post['who']}</b><p>{post['says']}</p>{end * closed}"
        for post, closed in zip(posts, [0, 2, 1, 0, 0, 3], strict=True)
    )
    assert learn([(page(thread), posts[:3])]).extract(page(thread)) == posts


def cards(kind, records):
    return "".join(
        f'<div class="{kind}"><h3>{each["name"]}</h3><b>{each["price"]}</b></div>' for each in records
    )


def test_the_first_records_have_a_class_of_their_own():
    whole = page(cards("premium", PRICED[:3]) + cards("plain", PRICED[3:]))
    assert learn([(whole, PRICED[:3])]).extract(whole) == PRICED


def test_look_alikes_that_are_left_out_are_named():
    whole = page(
        f'<div id="sale">{cards("card", PRICED[:4])}</div><aside>{cards("card", PRICED[4:])}</aside>'
    )
    with pytest.warns(UserWarning, match="leaves out 2 .* such as 'Teak tray £15.50'"):
        assert learn([(whole, PRICED[:3])]).extract(whole) == PRICED[:4]


UTILITY_CARD = (
    '<li class="group relative flex css-l74ltq">'
    '<a class="block" href="/p/{n}"><h3 class="mt-4">{name}</h3></a>'
    '<div class="flex gap-2">{old}<span class="font-semibold">{price}</span></div></li>'
)
SHOP = [{**each, "url": f"/p/{n}"} for n, each in enumerate(PRICED)]


def shop(records=SHOP, reduced=(2,)):
    cards = (
        UTILITY_CARD.format(**each, n=n, old='<span class="line-through">£99.00</span>' * (n in reduced))
        for n, each in enumerate(records)
    )
    return page(f'<nav><ul><li><a href="/">Home</a></li></ul></nav><ul class="grid">{"".join(cards)}</ul>')


def test_one_row_of_a_shop_with_utility_classes():
    template = learned(shop(), SHOP[:1])
    assert template.extract(shop(reduced=(0, 4))) == SHOP
    for unsteady in ("Oak", "css-l74ltq", "mt-4", "anywhere"):
        assert unsteady not in str(template)
    assert '<a href="${url}"><h3>${name}</h3></a>' in str(template)


@pytest.mark.parametrize(
    "row",
    [
        "<p><span>by {name} »</span> {price}</p>",
        "<div><h3>{name}</h3><p>{name} costs {price} today</p></div>",
        "<li><b>{name}</b><span>{name}</span><span>{price}</span></li>",
        "<div><a href='/{name}'>{name}</a><i>new</i><i>{price}</i></div>",
    ],
)
def test_one_records_words_are_no_label(row):
    whole = page("".join(row.format(**each) for each in PRICED))
    assert learned(whole, PRICED[:1]).extract(whole) == PRICED


@pytest.mark.parametrize(
    "fact",
    [
        "<dt>{}</dt><dd>{}</dd>",
        "<p><b>{}:</b> {}</p>",
        "<li><span>{}</span><span>{}</span></li>",
        "<p>{}: {}</p>",
    ],
)
@pytest.mark.parametrize("keeps_label", [True, False])
@pytest.mark.parametrize("shown", [1, 2])
def test_an_empty_or_missing_value_takes_no_other(fact, keeps_label, shown):
    def cases(courts):
        return [{"name": name, "court": court} for name, court in zip(NAMES, courts, strict=True)]

    def docket(records):
        def facts(each):
            court = fact.format("Court", each["court"] or "") if each["court"] or keeps_label else ""
            return court + fact.format("County", "Kent")

        return page(
            "".join(f"<article><h3>{each['name']}</h3><dl>{facts(each)}</dl></article>" for each in records)
        )

    full, gaps = cases(["High", "Crown", "Youth"] * 2), cases(["High", None, "Youth", None, "Crown", None])
    assert learned(docket(full), full[:shown]).extract(docket(gaps)) == gaps


def table(columns, records, heading="th"):
    head = "".join(f"<{heading}>{name.title()}</{heading}>" for name in columns)
    rows = "".join(
        "<tr>" + "".join(f"<td>{each.get(name) or ''}</td>" for name in columns) for each in records
    )
    return page(f"<table><tr>{head}</tr>{rows}</table>")


@pytest.mark.parametrize("heading", ["th", "td"])
@pytest.mark.parametrize("shown", [1, 3])
def test_columns_go_by_their_headings(heading, shown):
    template = learned(table(["name", "stock", "price"], PRICED, heading), PRICED[:shown])
    assert template.extract(table(["price", "name"], SOME_UNPRICED, heading)) == SOME_UNPRICED


def test_a_table_with_no_headings_keeps_its_first_row():
    whole = page(
        "<table>" + "".join("<tr><td>{name}<td>-<td>{price}".format(**each) for each in PRICED) + "</table>"
    )
    assert learned(whole, PRICED[:1]).extract(whole) == PRICED
    assert Template(marked(whole, name="Pine shelf", price="£13.50").source).extract(whole) == PRICED


def test_a_cell_that_spans_rows():
    whole = page(
        "<table><tr><th>Town<th>Shop<tr><td rowspan=2>Alby<td>Mill<tr><td>Quay"
        "<tr><td rowspan=2>Cray<td>Park<tr><td>Hill</table>"
    )
    shops = [
        {"town": town, "shop": name}
        for town, name in zip(["Alby"] * 2 + ["Cray"] * 2, ["Mill", "Quay", "Park", "Hill"], strict=True)
    ]
    assert learned(whole, shops[:2]).extract(whole) == shops


GROUPS = {"Desks": PRICED[:2], "Seats": PRICED[2:5], "Boxes": PRICED[5:]}
GROUPED = [{"kind": kind, **each} for kind, records in GROUPS.items() for each in records]


@pytest.mark.parametrize("shown", [1, 2, 3])
@pytest.mark.parametrize(
    ("outer", "group", "row"),
    [
        ("{}", "<h2>{}</h2><ul>{}</ul>", "<li><a>{name}</a><b>{price}</b></li>"),
        (
            "{}",
            "<section><header><h2>{}</h2></header>{}</section>",
            '<div class="card"><h3>{name}</h3><b>{price}</b></div>',
        ),
        (
            "<table>{}</table>",
            '<tr><th colspan="2">{}</th></tr>{}',
            "<tr><td>{name}</td><td>{price}</td></tr>",
        ),
        ("<div>{}</div>", "<h2>{}</h2>{}", "<h3>{name}</h3><p>{price}</p>"),
    ],
)
def test_a_heading_above_a_group_is_a_field_of_its_records(outer, group, row, shown):
    groups = (
        group.format(kind, "".join(row.format(**each) for each in records))
        for kind, records in GROUPS.items()
    )
    whole = page(outer.format("".join(groups)))
    assert learned(whole, GROUPED[:shown]).extract(whole) == GROUPED


def test_a_value_of_the_whole_page_goes_into_every_record():
    whole = page("<h1>Furniture</h1>" + cards("card", PRICED))
    records = [{"aisle": "Furniture", **each} for each in PRICED]
    assert learned(whole, records[:2]).extract(whole) == records


@pytest.mark.parametrize("shown", [1, 3])
@pytest.mark.parametrize(
    "row",
    [
        "<dt>{name}</dt><dd>{price}</dd>",
        "<div>{name}</div><div>in stock</div><div>{price}</div><div>buy</div>",
        '<p class="name">{name}</p><p class="cost">{price}</p><hr>',
        "<b>{name}</b> for {price}<br>",
        '<tr class="head"><td>{name}</td></tr><tr><td><i>{price}</i></td></tr><tr class="gap"></tr>',
    ],
)
def test_records_that_span_siblings(row, shown):
    whole = page("".join(row.format(**each) for each in PRICED))
    assert learned(whole, PRICED[:shown]).extract(whole) == PRICED


def test_words_that_only_the_first_row_has_are_not_required():
    rows = (
        f"<li><h3>{each['name']}</h3><p>{'from ' * (n < 3)}{each['price']}</p></li>"
        for n, each in enumerate(PRICED)
    )
    whole = page("".join(rows))
    assert learned(whole, PRICED[:1]).extract(whole) == PRICED


def test_a_list_in_each_row():
    tagged = [{"name": name, "tags": ["wood", "new", "big"][: (n + 2) % 4]} for n, name in enumerate(NAMES)]

    def card(each):
        tags = "".join(f"<li><a>{tag}</a></li>" for tag in each["tags"])
        return f"<article><h3>{each['name']}</h3><ul>{tags}</ul></article>"

    whole = page("".join(map(card, tagged)))
    assert learned(whole, tagged[:1]).extract(whole) == tagged
    tree = Tree(whole)
    marks = [mark(tree, "name", "Oak desk"), replace(mark(tree, "tags", "new"), is_member=True)]
    assert Template(learn_list_from_marks(marks).source).extract(whole) == tagged


def test_further_pages_show_what_the_first_does_not():
    def forum(kinds):
        posts = (
            f'<div class="post"><h4><a class="{kind}">{name}</a></h4><a>Quote</a></div>'
            for kind, name in zip(kinds, NAMES, strict=True)
        )
        return page("".join(posts))

    first, second = forum(["member"] * 6), forum(["member", "moderator"] * 3)
    names = [{"name": name} for name in NAMES]
    assert learn([(first, names[:2])], pages=[second]).extract(second) == names


def test_partial_leaves_out_a_field_that_is_on_no_page():
    shown = [{**each, "colour": "mauve"} for each in SHOP[:2]]
    with pytest.warns(UserWarning, match='left out "colour"'):
        assert learn([(shop(), shown)], partial=True).extract(shop()) == SHOP


def test_a_page_that_is_not_the_list_gives_no_record():
    blocked = "<body><ul><li><a href='/'><h3>Home</h3></a></li></ul><h1>Access denied</h1></body>"
    assert learned(shop(), SHOP[:1]).extract(blocked) == []


def mark(tree, field, value):
    return Mark(field, find_spots(tree, value)[0], value)


def marked(whole, **values):
    tree = Tree(whole)
    return learn_list_from_marks([mark(tree, field, value) for field, value in values.items()])


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    row=st.sampled_from(
        [
            '<div class="card"><h3>{name}</h3><span class="price">{price}</span></div>',
            '<div class="flex"><div class="p-2">{name}</div><div class="p-4">{price}</div></div>',
            "<tr><td>{name}</td><td>{price}</td></tr>",
            "<dt>{name}</dt><dd>{price}</dd>",
            '<p class="name">{name}</p><p class="cost">{price}</p>',
        ]
    ),
    named=st.sampled_from(PRICED),
    priced=st.sampled_from(PRICED),
)
def test_marks_in_any_rows_give_all_the_records(row, named, priced):
    whole = page("".join(row.format(**each) for each in PRICED))
    assert Template(marked(whole, price=priced["price"], name=named["name"]).source).extract(whole) == PRICED


def test_a_mark_that_is_in_no_list():
    assert marked(page("<h1>Oak desk</h1><p>Solid</p>"), name="Oak desk") is None


def test_a_wrong_value_is_pointed_out_and_can_be_rejected():
    rows = [f"<li><h3>{each['name']}</h3><p>{each['price'] or 'Sold out'}</p></li>" for each in SOME_UNPRICED]
    whole = page(
        f"<ul>{''.join(rows)}</ul>".replace("<p>Sold", '<p class="gone">Sold').replace(
            "<p>£", '<p class="p-2">£'
        )
    )
    tree = Tree(whole)
    marks = [mark(tree, "name", "Oak desk"), mark(tree, "price", "£11.50")]
    sold_out = find_spots(tree, "Sold out")[0].node
    assert learn_list_from_marks(marks).doubtful["price"] is sold_out.parent
    for rejection in (Rejection("price", sold_out), Rejection("price", sold_out, has_none=True)):
        assert (
            Template(learn_list_from_marks(marks, rejections=[rejection]).source).extract(whole)
            == SOME_UNPRICED
        )


def test_a_rejected_row_and_its_like_give_no_record():
    advert = cards("card advert", [{"name": "Win", "price": "£1.00"}])
    whole = page(cards("card product", PRICED[:3]) + advert + cards("card product", PRICED[3:]) + advert)
    tree = Tree(whole)
    marks = [mark(tree, "name", "Oak desk"), mark(tree, "price", "£11.50")]
    rejection = Rejection(None, find_spots(tree, "Win")[0].node)
    assert Template(learn_list_from_marks(marks, rejections=[rejection]).source).extract(whole) == PRICED


def test_more_marks_bring_more_confidence():
    tree = Tree(shop())
    marks = [mark(tree, "name", name) for name in NAMES[:3]]
    one, three = (learn_list_from_marks(each).confidence["name"] for each in (marks[:1], marks))
    assert 0 < one < three <= 1


@pytest.mark.parametrize("fields", [["name"], ["name", "price"]])
@pytest.mark.parametrize("shown", [1, 3])
def test_the_shown_records_are_each_alone_in_their_group(fields, shown):
    days = [PRICED[:1], PRICED[1:2], PRICED[2:3], PRICED[3:]]
    whole = page("".join(f'<div class="day"><p>Monday</p>{cards("post", day)}</div>' for day in days))
    records = [{field: each[field] for field in fields} for each in PRICED]
    assert learned(whole, records[:shown]).extract(whole) == records


def test_a_date_that_the_rows_share_by_chance_is_no_label():
    def thread(ages):
        rows = (
            f"<li><h3>{each['name']}</h3><p><i>new</i><time>{age}</time><i>{each['price']}</i></p></li>"
            for age, each in zip(ages, PRICED, strict=True)
        )
        return page("".join(rows))

    template = learned(thread(["last month"] * 6), PRICED[:3])
    assert template.extract(thread(["today", "last year"] * 3)) == PRICED
