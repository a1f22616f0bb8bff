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
        (f"{DETAIL}<anywhere><s>${{was}}</s></anywhere>", OLD, '"was": it has no value on the old pages'),
        ("<u>${x}</u>", OLD, "the template gives no record on the old pages"),
        ('<repeat as="r"><h1>${x}</h1></repeat>', OLD, 'cannot place "r": it holds records or lists'),
    ],
)
def test_it_never_guesses(template, new, message):
    with pytest.raises(LearnError, match=message):
        repair(template, OLD, new)
