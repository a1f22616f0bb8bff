import json
from urllib.parse import parse_qs, urlsplit

from tests.picker.session.user import GOODS
from tests.support.processes import crawl
from tests.support.server import Reply


def as_json(value):
    return Reply(json.dumps(value), content_type="application/json")


def by_offset(visit):
    offset = int(parse_qs(urlsplit(visit.path).query).get("offset", [0])[0])
    return as_json(
        {"total": 8, "goods": [{"name": name, "tags": ["a", name]} for name in GOODS[offset:][:3]]}
    )


def test_a_json_response_is_picked_from_its_tree(user_at):
    user = user_at(by_offset)
    assert user.state["page"]["isJson"]
    (source,) = user.ask("data")["nodes"]
    goods = source["children"][1]
    assert (goods["label"], goods["text"], goods["pickable"]) == ("goods", "3 members", False)
    for node in goods["children"][0]["children"]:
        assert user.ask("offers", place=node["place"])["offers"][0]["name"] == node["label"]
        user.do("pick", place=node["place"])
    assert user.column("tags") == ["a, Pen", "a, Ink", "a, Pad"]
    assert {"start": 0, "path": ["goods", 1, "name"]} in [mark["place"] for mark in user.state["marks"]]


def test_a_guessed_paging_parameter_is_tried_before_it_is_saved(user_at, tmp_path):
    user = user_at(by_offset)
    user.do("pick", place={"start": 0, "path": ["goods", 0, "name"]})
    assert "guess" in user.state["links"]["next"]["text"]
    user.do("save", name="api")
    assert user.state["links"]["next"]["clue"] == 'Increment("offset", by="records")'
    assert crawl("runspider", "api.py", cwd=tmp_path).values("name") == sorted(GOODS)


def test_a_list_that_no_parameter_continues_is_saved_with_a_warning(user_at):
    user = user_at(as_json({"total": 8, "goods": [{"name": name} for name in GOODS[:3]]}))
    user.do("pick", place={"start": 0, "path": ["goods", 0, "name"]})
    assert "seems to have more records" in user.ask("preview_save", name="api")["notes"][0]


def test_a_long_array_comes_in_parts_and_is_searched(user_at):
    user = user_at(as_json({"goods": [{"name": f"Item {number}"} for number in range(450)]}))
    part = user.ask("data", start=0, path=["goods"], offset=200)
    assert (part["nodes"][0]["label"], len(part["nodes"]), part["more"]) == ("200", 200, 50)
    assert [node["label"] for node in user.ask("data", search="item 449")["nodes"]] == ["goods.449.name"]
    assert user.ask("data", search="NAME")["more"] == 250
    assert "no data" in user.refused("data", start=0, path=["nope"])


def test_a_script_in_a_page_is_a_source(user_at):
    user = user_at('<h1>Pen</h1><script type="application/ld+json">{"sku": "P-1", "price": 2.50}</script>')
    (node,) = user.ask("data", search="price")["nodes"]
    assert (node["kind"], node["text"]) == ("number", "2.50")
    user.do("pick", place=node["place"])
    assert user.column("price") == ["2.5"]


def test_json_that_is_too_deep_is_refused_and_loses_nothing(user, site):
    site.pages["/deep"] = Reply("[" * 200_000 + "]" * 200_000, content_type="application/json")
    assert "cannot be read" in user.refused("add_url", url=site.url("/deep"))
