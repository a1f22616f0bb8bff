import pytest

from scrapy_templates import learn

NAMES = ["Oak desk", "Elm stool", "Pine shelf", "Ash bench", "Teak tray", "Fir box"]
PRICED = [{"name": name, "price": f"£{n}.50"} for n, name in enumerate(NAMES, 11)]
SOME_UNPRICED = [{**each, "price": None} if n in (3, 5) else each for n, each in enumerate(PRICED)]


def page(inside):
    return f'<body><main class="goods">{inside}</main><footer><p>Acme</p></footer></body>'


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
