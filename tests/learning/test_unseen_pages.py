"""Templates that are learned from one page, on pages that differ from it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_templates import LearnError, learn
from scrapy_templates.learning.page.names import kind_of_class

pytestmark = pytest.mark.filterwarnings("ignore:one example is weak evidence")


def site(inside, head="<title>Pot Luck</title>"):
    return (
        f'<!doctype html><html><head>{head}</head><body><div id="page"><nav><a href="/">Home</a></nav>'
        f"<main>{inside}</main><footer><p>Pot Luck</p></footer></div></body></html>"
    )


def on_next_page(first, values, second):
    return learn([(site(first), values)]).first(site(second))


NO_RECORD = {
    "block": "<html><title>Denied</title><body><div><h1>Access denied</h1><p>Ray 7</p></div></body>",
    "challenge": '<div class="main-content"><h1>pot.example</h1><h2>Are you human?</h2></div>',
    "login": site(
        '<h1>Log in</h1><form><label>Name:</label><input name="user"><p><a href="/new">Join</a></form>'
    ),
    "not found": site(
        '<section><h1 class="page-title">Not found</h1><p>Try:</p><ul><li>Home</li></ul></section>'
    ),
}
DISH = {"title": "Stew", "cook": "Ann Lee", "steps": ["Chop", "Boil"]}
DATA = json.dumps({"@type": "Recipe", "name": "Stew", "author": "Ann Lee", "steps": ["Chop", "Boil"]})
DISH_PAGES = {
    "classes": site(
        '<div class="dish"><h1>Stew</h1><p class="cook">Ann Lee</p>'
        '<ul class="steps"><li>Chop<li>Boil</ul></div>'
    ),
    "bare tags": site("<article><h1>Stew</h1><p>Ann Lee</p><ul><li>Chop</li><li>Boil</li></ul></article>"),
    "data": site(
        "<h1>Stew</h1><p>Ann Lee</p><ul><li>Chop</li><li>Boil</li></ul>",
        f'<title>Stew</title><script type="application/ld+json">{DATA}</script>',
    ),
}


@pytest.mark.parametrize("layout", DISH_PAGES)
def test_block_login_and_not_found_pages_give_no_record(layout):
    template = learn([(DISH_PAGES[layout], DISH)])
    assert template.extract(DISH_PAGES[layout]) == [DISH]
    assert {kind: template.extract(page) for kind, page in NO_RECORD.items()} == {
        kind: [] for kind in NO_RECORD
    }


def test_a_field_that_fails_does_not_lose_the_record():
    first = '<div class="dish"><h1>Stew</h1></div><p class="cook">Ann</p>'
    found = on_next_page(first, {"title": "Stew", "cook": "Ann"}, '<p class="cook">Bo</p>')
    assert found == {"title": None, "cook": "Bo"}


@pytest.mark.parametrize(
    "row",
    [
        "<li><b>{}</b>{}</li>",
        "<p><span>{}</span>{}</p>",
        "<div><span>{}:</span>{}</div>",
        "<div><label>{}</label>{}</div>",
        '<div class="fact"><div>{}</div>{}</div>',
    ],
)
@pytest.mark.parametrize("empty", ["", "<span></span>"])
def test_a_label_with_no_value_does_not_take_the_next_row(row, empty):
    def facts(court):
        rows = [("Case", "<span>12-A</span>"), ("Court", court), ("County", "<span>Kent</span>")]
        return '<div class="docket"><h1>Docket</h1>' + "".join(row.format(*each) for each in rows) + "</div>"

    template = learn([(site(facts("<span>High</span>")), {"court": "High", "county": "Kent"})])
    assert template.first(site(facts(empty))) == {"court": None, "county": "Kent"}
    assert template.first(site(facts("<span>Crown</span>"))) == {"court": "Crown", "county": "Kent"}


def test_another_value_is_no_label():
    form = '<div class="card"><h3>{}</h3><div>{}</div><div>In stock</div></div>'
    found = on_next_page(
        form.format("Aurora Lamp", "$19"), {"name": "Aurora Lamp", "price": "$19"}, form.format("Stool", "$8")
    )
    assert found == {"name": "Stool", "price": "$8"}


def test_words_after_a_value_are_not_required_on_the_word_of_one_page():
    form = '<p><b>Kind:</b> <span class="kinds">{}</span></p>'
    assert on_next_page(form.format("Soup, Vegan"), {"x": "Soup"}, form.format("Cake, Sweet")) == {
        "x": "Cake"
    }


def test_an_old_price_is_not_glued_to_the_price():
    form = '<div class="price">{}<span class="font-semibold">{}</span></div>'
    found = on_next_page(form.format("", "$19"), {"price": "$19"}, form.format("<s>$12</s>", "$10"))
    assert found == {"price": "$10"}


@pytest.mark.parametrize(
    ("word", "kind"),
    [
        *((word, "generated") for word in ("css-l74ltq", "_4NtqZU", "x203", "sc-bdVaJa")),
        *((word, "utility") for word in ("mt-4", "font-semibold", "md:flex", "max-w-xl")),
        *((word, "state") for word in ("offline", "odd", "is-open")),
        ("ProductCard_card__x7Gh2", "stem"),
        ("price", "common"),
        ("seller-name", "name"),
    ],
)
def test_kinds_of_class(word, kind):
    assert kind_of_class(word) == kind


def test_generated_utility_and_state_classes_are_not_required():
    form = '<section data-testid="seller"><span class="{}">{}</span></section>'
    first, second = form.format("css-l74ltq mt-4 offline", "Ann"), form.format("css-9xk2pa mt-2 online", "Bo")
    assert on_next_page(first, {"who": "Ann"}, second) == {"who": "Bo"}


def test_a_template_is_in_the_pages_order_with_one_piece_for_a_link():
    page = site(
        '<h1 class="dish">Stew</h1><p>By <a class="cook" href="/u/ann">Ann</a></p><i class="time">Slow</i>'
    )
    template = learn([(page, {"time": "Slow", "link": "/u/ann", "cook": "Ann", "dish": "Stew"})])
    assert str(template).splitlines() == [
        '<anywhere><h1 class="dish">${dish}</h1></anywhere>',
        '<anywhere><a class="cook" href="${link}">${cook}</a></anywhere>',
        '<anywhere><i class="time">${time}</i></anywhere>',
    ]


def offer(name, banner=""):
    return site(f'{banner}<div class="offer"><span>{name}</span><hr><p>Sold by us</p></div>')


@pytest.mark.parametrize(
    "on_sisters", ["", '<b itemprop="name">Lamp</b>'], ids=["missing", "always the same"]
)
def test_further_pages_rule_out_a_place(on_sisters):
    examples = [(offer("Lamp", '<b itemprop="name">Lamp</b>'), {"name": "Lamp"})]
    assert learn(examples).first(offer("Rug", on_sisters)) != {"name": "Rug"}
    template = learn(examples, pages=[offer("Desk", on_sisters), offer("Vase", on_sisters)])
    assert template.first(offer("Rug", on_sisters)) == {"name": "Rug"}


def test_further_pages_of_another_kind_change_nothing():
    examples = [(DISH_PAGES["classes"], DISH)]
    assert learn(examples, pages=[NO_RECORD["block"], ""]) == learn(examples)


def test_partial_gives_the_other_fields_and_names_the_one_left_out():
    examples = [(DISH_PAGES["classes"], {"title": "Stew", "cook": "Anne Lee"})]
    with pytest.warns(UserWarning, match="left out \"cook\": .* the nearest text is 'Ann Lee'"):
        assert learn(examples, partial=True).fields == ("title",)
    with pytest.raises(LearnError, match='"cook"'):
        learn(examples)
    with pytest.raises(LearnError, match="is on no page"):
        learn([(DISH_PAGES["classes"], {"cook": "Anne Lee"})], partial=True)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.text('ab $.{}<>&"\\*:', max_size=8), st.text('ab $.{}<>&"\\*', max_size=8))
def test_a_pages_text_stays_text_in_the_template(before, after):
    def page(value):
        text = f"{before} {value} {after}".replace("&", "&amp;").replace("<", "&lt;")
        return site(f'<p class="note">{text}</p>')

    template = learn([(page(value), {"x": value}) for value in ("Kent", "York")])
    assert template.extract(page("Fife")) == [{"x": "Fife"}]


def table(*rows):
    head, *body = [row.split() for row in rows]
    cells = ["".join(f"<th>{text}</th>" for text in head)]
    cells += ["".join(f"<td>{text}</td>" for text in row) for row in body]
    return "<table>" + "".join(f"<tr>{each}</tr>" for each in cells) + "</table>"


def test_a_column_is_read_by_its_heading():
    first, second = table("Town Opens Closes", "Alby 9 17"), table("Town Closes Opens", "Brill 16 8")
    assert on_next_page(first, {"opens": "9", "x": "17"}, second) == {"opens": "8", "x": "16"}


def test_a_cell_is_read_by_its_row_and_its_column():
    first = table("Season Games Goals", "Spring 11 4", "Total 30 9")
    second = table("Season Goals Games", "Spring 2 12", "Autumn 1 10", "Total 3 22")
    assert on_next_page(first, {"goals": "9"}, second) == {"goals": "3"}


def test_a_value_with_nothing_to_go_by_is_read_by_its_position():
    def grid(start):
        rows = ("".join(f"<div>{start + 20 * row + n}</div>" for n in range(20)) for row in range(3))
        return "".join(f"<div>{row}</div>" for row in rows)

    assert on_next_page(grid(100), {"x": "157"}, grid(200)) == {"x": "257"}


def test_metadata_is_read_only_from_pages_of_the_examples_type():
    def page(kind, image):
        return site(
            "", f'<meta property="og:type" content="{kind}"><meta property="og:image" content="{image}">'
        )

    template = learn([(page("article", "/stew.jpg"), {"image": "/stew.jpg"})])
    assert template.extract(page("article", "/cake.jpg")) == [{"image": "/cake.jpg"}]
    assert template.extract(page("website", "/logo.png")) == []


def test_a_column_with_an_empty_heading():
    form = "<table><tr><th><th>Opens<th>Closes</tr><tr><td>{}</td><td>9<td>17</tr></table>"
    assert on_next_page(form.format("Alby"), {"town": "Alby"}, form.format("Brill")) == {"town": "Brill"}


def test_one_value_after_a_label_is_learned_as_a_list():
    def credits(**roles):
        rows = {role: ", ".join(f"<a>{name}</a>" for name in names) for role, names in roles.items()}
        return "".join(f'<div class="credit"><h4>{role}:</h4>{links}</div>' for role, links in rows.items())

    first, second = credits(Music=["Ann"], Words=["Bo"]), credits(Words=["Cy", "Di"], Music=["Ed", "Flo"])
    assert on_next_page(first, {"x": ["Ann"]}, second) == {"x": ["Ed", "Flo"]}


def test_a_lone_member_is_not_told_by_its_id_or_its_list():
    def steps(*texts):
        items = "".join(f'<li id="step-{n}">{text}</li>' for n, text in enumerate(texts))
        return f'<div class="method"><ol class="steps">{items}</ol></div>'

    assert on_next_page(steps("Stir"), {"steps": ["Stir"]}, steps("Chop", "Boil")) == {
        "steps": ["Chop", "Boil"]
    }
