import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scrapy_templates import TemplatesError
from tests.picker.session.user import GOODS, User, listing, product, row

NAME, PRICE = '<span class="name">', '<b class="price">'


def offered(user, place):
    offers = user.ask("offers", place=place)["offers"]
    return [(each["kind"], each["value"], each["name"], each["filter"]) for each in offers]


def test_a_click_lights_up_every_row(user):
    assert [user.click(NAME), user.click(PRICE)] == ["name", "price"]
    state = user.state
    assert state["isList"] and not state["isListChosen"]
    assert user.column("price") == ["1.50", "2.50", "3.50", "4.50"]
    assert [(each["filter"], each["color"], each["filled"], each["total"]) for each in state["fields"]] == [
        ("", 0, 4, 4),
        ("price", 1, 4, 4),
    ]
    assert {"field": "name", "color": 0, "row": 1, "place": user.at(f"{NAME}Ink")} in state["marks"]
    assert len(state["marks"]) == 8


def test_a_place_offers_its_text_link_image_and_attributes(user):
    assert offered(user, user.at(NAME))[:2] == [("text", "Pen", "name", ""), ("link", "/p/pen", "url", "url")]
    assert offered(user, user.at("<img"))[0] == ("image", "/Pen.png", "image", "url")
    assert ("attribute", "S-Pen", "sku", "") in offered(user, user.at("<li"))
    assert offered(user, user.at(PRICE, text="1.50"))[0][:2] == ("part", "1.50")


def test_a_lazy_image_gives_its_true_address(user_at, site):
    user = user_at(listing(f'<li>{name}<img src="blank.gif" data-src="/{name}.png"></li>' for name in GOODS))
    assert user.click("<img") == "image"
    assert user.column("image") == [site.url(f"/{name}.png") for name in GOODS]


def test_a_marked_value_offers_its_field_and_its_row(user):
    user.click(NAME)
    user.click('<a href="/p/pen"', attribute="href")
    result = user.ask("offers", place=user.at(f"{NAME}Ink"))
    assert [each["field"] for each in result["fields"]] == ["name", "url"]
    assert result["row"] == 1
    assert result["link"] == user.at('<a href="/p/ink"', attribute="href")


def test_empty_cells_are_corrected_by_a_click_or_by_saying_none(user_at):
    user = user_at(
        listing([row("Pen"), row("Ink"), row("Pad", '<em class="offer">£0.20</em>'), row("Nib", "")])
    )
    user.click(NAME)
    user.click(PRICE)
    assert [(each["kind"], each["row"]) for each in user.state["problems"]] == [("empty", 2), ("empty", 3)]
    user.click("<em", "price")
    user.do("has_none", field="price", row=3)
    assert user.column("price") == ["1.50", "2.50", "0.20", ""]
    assert user.state["problems"] == []


def test_a_missed_link_is_corrected_by_a_click_on_its_text(user_at, site):
    odd = '<li class="item"><span class="name">Pad</span><h4><a href="/p/pad"><i>See</i></a></h4></li>'
    user = user_at(listing([row("Pen"), row("Ink"), odd, row("Nib")]))
    user.click(NAME)
    user.click('<a href="/p/pen"', attribute="href")
    user.click("<i>", "url")
    assert user.column("url")[2] == site.url("/p/pad")


def test_a_row_is_rejected(user_at):
    advert = row("Pad").replace('class="item"', 'class="ad"')
    user = user_at(listing([row("Pen"), row("Ink"), advert, row("Nib")]))
    user.click(NAME)
    assert "Pad" in user.column("name")
    user.do("reject", place=user.at(f"{NAME}Pad"))
    assert user.column("name") == ["Pen", "Ink", "Nib"]


def test_unreadable_values_and_near_misses_have_their_places(user_at):
    user = user_at(listing([row("Pen"), row("Ink", f"{PRICE}ask us</b>"), row("Pad", ""), row("Nib")]))
    user.do("edit", text='<li class="item"><span>${name}</span><b>${price|price}</b></li>')
    state = user.state
    cell = state["rows"][1]["cells"]["price"]
    assert (cell["status"], cell["place"]) == ("unreadable", user.at(f"{PRICE}ask"))
    assert '"ask us"' in cell["note"]
    assert state["misses"] == [user.at('<li class="item" data-sku="S-Pad"')]
    assert [(each["kind"], each["row"]) for each in state["problems"]] == [("unreadable", 1), ("miss", None)]


def test_fields_are_renamed_retyped_and_deleted_and_keep_their_colours(user):
    user.click(NAME)
    user.click(PRICE)
    user.do("delete", field="name")
    user.do("rename", field="price", name=" cost ")
    user.do("retype", field="cost", filter="")
    assert user.column("cost")[0] == "£1.50"
    assert [(each["name"], each["color"]) for each in user.state["fields"]] == [("cost", 1)]
    assert "cannot name a field" in user.refused("rename", field="cost", name="a b")
    assert "prize" in user.refused("retype", field="cost", filter="prize")


def test_a_page_is_switched_to_one_record_with_a_list_of_values(user):
    user.click(NAME)
    user.do("set_list", isList=False)
    assert user.column("name") == ["Pen"]
    user.do("set_many", field="name", many=True)
    assert user.column("name") == ["Pen, Ink, Pad, Nib"]
    assert user.state["links"]["next"]["status"] == "off"


def test_a_syntax_error_loses_nothing(user):
    user.click(NAME)
    typed = "<li>\n  <span>${name|nope}</span></li>"
    user.do("edit", text=typed)
    template = user.state["template"]
    assert (template["text"], template["error"]["line"]) == (typed, 2)
    assert typed.split("\n")[1][template["error"]["column"] - 1 :].startswith(("nope", "|nope", "${name"))
    assert user.column("name") == GOODS[:4]
    assert "has a mistake" in user.refused("pick", place=user.at(PRICE))
    assert "has a mistake" in user.refused("save", name="shop")
    user.do("discard_draft")
    assert user.state["template"]["error"] is None
    user.do("undo")
    assert user.state["template"]["text"] == typed


def test_a_click_adds_to_a_hand_edit(user):
    user.click(NAME)
    user.do("edit", text="<!-- mine -->\n" + user.state["template"]["text"])
    user.click(PRICE)
    assert "<!-- mine -->" in user.state["template"]["text"]
    assert user.column("price") == ["1.50", "2.50", "3.50", "4.50"]


def test_a_run_of_typing_is_one_step(user):
    user.click(NAME)
    learned = user.state["template"]["text"]
    for text in ("", "<h1>${", "<h1>${t}</h1>", "<h1>${title}</h1>"):
        user.do("edit", text=text)
    user.do("undo")
    assert user.state["template"]["text"] == learned
    user.do("redo")
    assert user.column("title") == ["Stationery"]
    assert not user.state["canRedo"]


def test_a_thousand_rows_all_have_their_cells_and_marks(user_at):
    user = user_at(listing(f"<li>{NAME}Item {n}</span>{PRICE}£{n}.00</b></li>" for n in range(1000)))
    user.click(NAME)
    user.click(PRICE)
    assert (len(user.state["marks"]), user.column("name")[-1]) == (2000, "Item 999")


SHELL = '<title>App</title><div id="app"></div><script src="app.js"></script>'


@pytest.mark.parametrize(
    ("page", "render", "kind", "words"),
    [
        (SHELL, False, "scripts", "--render"),
        (SHELL + '<script type="application/json">{"a": [1]}</script>', False, "data", "Data tab"),
        (f"<nav>{'Menu ' * 100}</nav>{SHELL}", False, "scripts", "--render"),
        (SHELL, True, "nothing", "no text"),
        ("<html><body></body></html>", False, "nothing", "no text"),
    ],
)
def test_a_page_that_looks_empty_has_a_hint(user_at, page, render, kind, words):
    hint = user_at(page, render=render).state["page"]["hint"]
    assert hint["kind"] == kind and words in hint["text"]


def test_an_ordinary_page_has_no_hint(user_at):
    assert user_at(product("Pen")).state["page"]["hint"] is None


def test_the_hint_goes_once_there_are_records(user_at):
    user = user_at(f"<h1>Pen</h1>{SHELL}")
    assert user.state["page"]["hint"]
    user.click("<h1")
    assert user.state["page"]["hint"] is None


def test_plain_text_is_refused(user_at):
    with pytest.raises(TemplatesError, match="nothing to pick"):
        user_at("just words")


def test_a_session_with_no_page_asks_for_one(tmp_path, site):
    user = User(tmp_path)
    assert "add a URL" in user.refused("pick", place={"start": 0})
    assert "add a URL" in user.refused("save", name="shop")
    user.do("add_url", url=site.url())
    assert user.click(NAME) == "name"


ACTIONS = """offers data pick reject has_none rename retype set_many delete set_list edit discard_edit
set_next open_detail remove_detail undo redo show_page show_theme fetch_more preview_save nonsense"""


@settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_any_run_of_actions_gets_answers_and_can_be_undone(site, tmp_path, data):
    user = User(tmp_path, site.url())
    starts = [offset for offset, letter in enumerate(site.pages["/"]) if letter == "<"]
    odd = st.sampled_from(
        [None, True, -1, 0, 1, 99, "", "name", "url", "detail", "off", "<b>${a}</b>", [], {}]
    )
    places = st.fixed_dictionaries(
        {"start": st.sampled_from(starts)}, optional={"attribute": st.just("href"), "text": odd, "path": odd}
    )
    names = [
        "field",
        "name",
        "filter",
        "many",
        "isList",
        "text",
        "mode",
        "row",
        "page",
        "theme",
        "search",
        "start",
    ]
    arguments = st.fixed_dictionaries({"place": places | odd}, optional=dict.fromkeys(names, odd))
    user.click(NAME)
    user.click('<a href="/p/pen"', attribute="href")
    for action in data.draw(st.lists(st.sampled_from(ACTIONS.split()), max_size=8)):
        assert user.session.act(action, data.draw(arguments)).keys() & {"state", "result", "error"}
    while user.state["canUndo"]:
        user.do("undo")
    assert (user.fields, len(user.state["themes"])) == ([], 1)
