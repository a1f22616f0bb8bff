import pytest

from tests.picker.session.user import GOODS, listing, product, row

NAME, LINK = '<span class="name">', '<a href="/p/pen"'


def test_it_shows_what_next_found_and_fetches_it(user, site):
    user.click(NAME)
    found = user.state["links"]["next"]
    assert (found["status"], found["clue"], found["url"]) == ("found", "Next()", site.url("/?page=2"))
    assert found["place"] == user.at('<a href="/?page=2"')
    user.do("fetch_next")
    assert user.column("name") == GOODS[4:]
    assert user.fetcher.named_by[-1] == site.url()
    assert "no next page" in user.refused("fetch_next")


def test_a_click_in_a_tab_that_shows_an_earlier_page_changes_nothing(user):
    user.click(NAME)
    stale = {"shownPage": user.state["page"]["id"], "place": user.at('<b class="price"')}
    user.do("fetch_next")
    answer = user.session.act("pick", stale)
    assert "another tab" in answer["error"]
    assert answer["state"]["page"]["id"] == user.state["page"]["id"] != stale["shownPage"]
    assert user.fields == ["name"]


def test_a_click_on_another_link_overrides_next(user, site):
    user.click(NAME)
    user.do("set_next", place=user.at('<a href="/archive"'))
    found = user.state["links"]["next"]
    assert (found["clue"], found["url"]) == ('Marker("Archive", exact=True)', site.url("/archive"))
    assert "no link" in user.refused("set_next", place=user.at("<h1"))
    user.do("undo")
    assert user.state["links"]["next"]["clue"] == "Next()"
    user.do("set_next", mode="off")
    assert user.state["links"]["next"]["clue"] is None


@pytest.mark.parametrize(
    ("pager", "clue"),
    [
        ('<a class="on" href="/b"><i></i></a>', 'Single("a.on")'),
        (
            '<p><b class="here">1</b> <a class="n" href="/b">2</a> <a class="n" href="/c">3</a></p>',
            'Relative("b.here")',
        ),
    ],
)
def test_a_link_with_no_words_gets_a_clue_that_suits_later_pages(user_at, pager, clue):
    user = user_at(listing(map(row, GOODS), f'{pager}<a rel="next" href="/other?page=2">Next</a>'))
    user.do("set_next", place=user.at(pager[pager.index("<a") :]))
    assert user.state["links"]["next"]["clue"] == clue


def test_a_page_number_that_nothing_sets_apart_is_refused(user_at):
    user = user_at(listing(map(row, GOODS), '<a href="/b">7</a>'))
    assert "found nothing that tells" in user.refused("set_next", place=user.at('<a href="/b"'))


def test_it_points_to_the_page_where_it_is_least_sure(user, site):
    site.pages["/empty"] = "<h1>Closed</h1>"
    user.click(NAME)
    for path in ("/empty", "/archive", "/archive"):
        user.do("add_url", url=site.url(path))
    state = user.state
    assert state["leastSure"] == {"page": 1, "text": "this page gives no record"}
    assert [(page["records"], page["leastSure"]) for page in state["pages"]] == [
        (4, False),
        (0, True),
        (2, False),
    ]


def test_a_bad_url_loses_nothing(user, site):
    user.click(NAME)
    assert "404" in user.refused("add_url", url=site.url("/gone"))
    assert "http://" in user.refused("add_url", url="shop")
    assert "environment variable" in user.refused("add_url", url=site.url("/${env:NAME}"))


def test_a_link_field_opens_a_detail_theme(user, site):
    user.click('<b class="price">')
    user.click(LINK, attribute="href")
    user.click("<img")
    assert user.state["links"]["linkFields"] == ["url"]
    user.do("open_detail", field="url", row=1)
    state = user.state
    assert (state["theme"], state["page"]["url"], state["links"]["next"]) == (
        "detail",
        site.url("/p/ink"),
        None,
    )
    assert user.click('<p class="price">') == "detail_price"
    assert "both have" in user.do("rename", field="detail_price", name="price")["notice"]
    assert "have been tried" in user.refused("fetch_more")


def test_undo_crosses_themes(user):
    user.pick_list_with_details()
    user.do("show_theme", theme="default")
    user.do("undo")
    assert (user.state["theme"], user.fields) == ("detail", [])
    user.do("undo")
    assert (len(user.state["themes"]), len(user.state["pages"]), user.fields) == (1, 1, ["name", "url"])
    user.do("redo")
    user.do("redo")
    assert user.column("weight") == ["10 g"]


def test_detail_pages_follow_their_field(user):
    user.pick_list_with_details()
    user.do("show_page", page=0)
    user.do("rename", field="url", name="link")
    user.do("edit", text=user.state["template"]["text"].replace("${link", "${page"))
    assert user.state["links"]["details"] == [{"field": "page", "theme": "detail"}]
    assert "Undo" in user.do("delete", field="page")["notice"]
    assert len(user.state["themes"]) == 1


def test_dead_detail_links_get_a_message(user, site):
    user.click(LINK, attribute="href")
    del site.pages["/p/pen"]
    assert "404" in user.refused("open_detail", field="url", row=0)
    assert "1 page failed" in user.do("open_detail", field="url")["notice"]
    user.do("remove_detail", field="url")
    assert user.state["theme"] == "default"


def test_a_single_page_fetches_its_like(user_at):
    user = user_at(product("Nib") + '<a href="/p/ink">Ink</a>', "/p/nib")
    user.click("<h1")
    user.do("fetch_more")
    assert user.column("title") == ["Ink"]
