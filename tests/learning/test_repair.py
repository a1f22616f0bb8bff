import json
from decimal import Decimal

import pytest

from scrapy_templates import LearnError, Template, repair
from scrapy_templates.learning.repairing import mend

GOODS = [
    ("Pen", "2.10", "blue, thin"),
    ("Ink pot", "4.50", ""),
    ("Pad", "3.20", "ruled"),
    ("Nib", "0.80", "steel"),
]
OLD_ROW = '<li class="good"><a href="/p/{0}">{0}</a><b>£{1}</b><i>{2}</i></li>'
NEW_ROW = '<div class="tile"><span class="cost">£{1}</span>'
NEW_ROW += '<div><em>{2}</em><h4><a href="/p/{0}">{0}</a></h4></div></div>'
LIST = Template(
    '<anywhere><h1>${aisle}</h1></anywhere><li class="good"><a href="${url|url}">${name|up}</a>'
    "<b>${price|price}</b><i>${tags|split:,}</i></li>",
    {"up": str.upper},
)


def listing(row, goods):
    return f"<body><h1>Stationery</h1><main>{''.join(row.format(*each) for each in goods)}</main></body>"


def test_a_list_that_is_redesigned_reordered_and_repriced():
    now = [GOODS[2], ("Pen", "4.50", "blue, thin"), GOODS[1], GOODS[3]]
    mended = mend(LIST, [listing(OLD_ROW, GOODS)], [listing(NEW_ROW, now)])
    assert mended.template.extract(listing(NEW_ROW, now), "http://shop.example/") == LIST.extract(
        listing(OLD_ROW, now), "http://shop.example/"
    )
    assert mended.agreement == {
        "aisle": (4, 4),
        "url": (4, 4),
        "name": (4, 4),
        "price": (3, 4),
        "tags": (3, 3),
    }


DETAIL = '<anywhere><h1>${name}</h1></anywhere><anywhere><b class="p">${price|price}</b></anywhere>'
OLD = [f'<body><h1>{name}</h1><b class="p">£{price}</b></body>' for name, price, _ in GOODS]


PRICES = [price for _, price, _ in GOODS]


def details(*prices):
    form = '<body><dl class="sheet"><dt>Cost<dd>£{}<dt>Item<dd>{}</dl></body>'
    return [form.format(price, good[0]) for price, good in zip(prices, GOODS, strict=True)]


def test_detail_pages_where_some_prices_changed():
    new = details("2.10", "5.00", "3.20", "0.90")
    assert repair(DETAIL, OLD, new).extract(new[1]) == [{"name": "Ink pot", "price": Decimal("5.00")}]


@pytest.mark.parametrize(
    ("template", "new", "message"),
    [
        (DETAIL, details(11, 12, 13, 14), 'cannot place "price": no value from the old pages'),
        (DETAIL, OLD[:1], "expected the same pages old and new, got 4 and 1"),
        (
            f"{DETAIL}<anywhere><s>${{was}}</s></anywhere>",
            details(*PRICES),
            '"was": it has no value on the old pages',
        ),
        ("<u>${x}</u>", OLD, "the template gives no record on the old pages"),
        ('<repeat as="r"><h1>${x}</h1></repeat>', OLD, 'cannot place "r": it holds records or lists'),
    ],
)
def test_it_never_guesses(template, new, message):
    with pytest.raises(LearnError, match=message):
        repair(template, OLD, new)


def test_the_other_fields_are_mended_when_asked():
    new = details(11, 12, 13, 14)
    with pytest.warns(UserWarning, match='cannot place "price"'):
        assert repair(DETAIL, OLD, new, partial=True).extract(new[1]) == [{"name": "Ink pot"}]


def test_a_field_whose_values_all_changed_keeps_its_place():
    new = [f'<body><h2>{name}</h2><b class="p">£1{price}</b></body>' for name, price, _ in GOODS]
    mended = mend(DETAIL, OLD, new)
    assert mended.template.extract(new[0]) == [{"name": "Pen", "price": Decimal("12.10")}]
    assert mended.agreement["price"] == (0, 4)


def test_a_template_that_still_works_is_kept_with_its_nested_records():
    template = Template('<h1>${aisle}</h1><repeat as="goods"><li><b>${price}</b></li></repeat>')
    mended = mend(template, [listing(OLD_ROW, GOODS)], [listing(OLD_ROW, GOODS[1:])])
    assert (mended.template, mended.lost) == (template, {})


def test_new_rows_above_the_old_ones_are_records_and_given_values_stay():
    template = Template('<li><a>${name}</a><b>${price|price}</b></li>${rank=position}${shop="Acme"}')
    now = [("Saw", "9.00", ""), ("Awl", "1.00", "thin"), *GOODS]
    mended = repair(template, [listing(OLD_ROW, GOODS)], [listing(NEW_ROW, now)])
    assert mended.extract(listing(NEW_ROW, now)) == template.extract(listing(OLD_ROW, now))


def test_an_old_price_beside_the_new_one_is_not_taken():
    row = '<div class="tile"><h4>{0}</h4><s class="was">{2}</s><span class="now">£{1}</span></div>'
    now = [("Pen", "1.90", "£2.10"), *((name, price, "") for name, price, _ in GOODS[1:])]
    mended = repair("<li><a>${name}</a><b>${price}</b></li>", [listing(OLD_ROW, GOODS)], [listing(row, now)])
    assert [record["price"] for record in mended.extract(listing(row, now))] == [
        "£1.90",
        "£4.50",
        "£3.20",
        "£0.80",
    ]


def test_a_row_of_another_kind_whose_name_is_all_over_the_page_is_not_lost():
    card = '<article class="card"><h4>{0}</h4><span>£{1}</span></article>'
    rows = "".join(f'<li class="reply">{card.format(*each)}</li>' for each in GOODS[1:])
    new = f"<title>Pen</title><h1>Pen</h1><section>{card.format(*GOODS[0])}</section><ul>{rows}</ul>"
    old = listing(OLD_ROW, GOODS)
    assert repair(FROM_MARKUP, [old], [new]).extract(new) == FROM_MARKUP.extract(old)


def table(headings, row):
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    return f"<table><tr>{head}</tr>{''.join(row.format(*each) for each in GOODS)}</table>"


def test_columns_that_are_renamed_and_moved_are_found_by_their_new_headings():
    template = Template('<tr><td under="Item">${name}</td><td under="Cost">${price|price}</td></tr>')
    old = table(["Item", "Cost"], "<tr><td>{0}</td><td>{1}</td></tr>")
    mended = repair(template, [old], [table(["Price", "Name"], "<tr><td>{1}</td><td>{0}</td></tr>")])
    assert mended.extract(table(["Name", "Price"], "<tr><td>{0}</td><td>{1}</td></tr>")) == template.extract(
        old
    )


FROM_JSON = Template('{"results": [{"name": ${name}, "price": ${price|price}}]}')
OLD_JSON = json.dumps({"results": [{"name": name, "price": float(price)} for name, price, _ in GOODS]})
NEW_JSON = json.dumps({"hits": [{"cost": {"net": price}, "title": name} for name, price, _ in GOODS]})
FROM_MARKUP = Template("<li><a>${name}</a><b>${price|price}</b></li>")


@pytest.mark.parametrize(
    ("template", "old", "new"),
    [
        (FROM_JSON, OLD_JSON, NEW_JSON),
        (FROM_JSON, OLD_JSON, listing(NEW_ROW, GOODS)),
        (
            FROM_MARKUP,
            listing(OLD_ROW, GOODS),
            f'<div></div><script type="application/json">{OLD_JSON}</script>',
        ),
        (FROM_MARKUP, listing(OLD_ROW, GOODS), listing(NEW_ROW.replace("£{1}", "{1} GBP"), GOODS)),
    ],
    ids=["keys renamed", "JSON to markup", "markup to JSON", "respelled"],
)
def test_values_are_followed_between_markup_and_json(template, old, new):
    assert repair(template, [old], [new]).extract(new) == template.extract(old)
