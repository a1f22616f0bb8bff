import json
import unicodedata
from pathlib import Path

import pytest

from scrapy_templates import Template
from tests.commands.shop import DESK, STOOL, UNSEEN, listing

LAMP = {"title": "Lamp", "price": "9,99", "tags": ["light", "brass"]}
CSV = """page,title,price,tags,tags,tags
desk.html,Oak desk,"120,50",wood,office,
stool.html.gz,Café stool,"35,00",seating,bar,tall
"""
SEMICOLONS = """My examples, May;;;;;

Page;title;price;tags;tags;tags
desk.html; Oak desk ;120,50;wood;office
;;;;;
stool.html.gz;Café stool;35,00;seating;bar;tall
"""
VALUES = {
    "desk.html": {"title": "Oak desk", "price": "120,50", "tags": ["wood", "office"]},
    "stool.html.gz": {"title": "Café stool", "price": "35,00", "tags": ["seating", "bar", "tall"]},
}


def test_values_give_a_template_and_one_line_of_warning(call):
    status, out, err = call('learn saved/desk.html title="Oak desk" price=120,50 tags=wood tags=office')
    assert (status, Template(out).extract(UNSEEN)) == (0, [LAMP])
    assert err.startswith("warning: one example") and err.count("\n") == 1


@pytest.mark.parametrize(
    ("name", "data", "pages"),
    [
        ("a.csv", CSV.encode(), ""),
        ("a.CSV", SEMICOLONS.replace("\n", "\r\n").encode("utf-8-sig"), ""),
        ("a.csv", f"sep=;\n{SEMICOLONS}".encode(), ""),
        ("a.tsv", SEMICOLONS.replace(";", "\t").encode("utf-16"), ""),
        ("a.csv", f"```csv\n{CSV}```\n".encode(), ""),
        ("a.csv", unicodedata.normalize("NFD", CSV).encode(), ""),
        ("a.json", f"```json\n{json.dumps(VALUES)}\n```".encode(), ""),
        ("a.json", json.dumps(VALUES).encode("utf-8-sig"), ""),
        ("a.json", json.dumps([{"page": page, **shown} for page, shown in VALUES.items()]).encode(), ""),
        ("a.json", json.dumps(list(VALUES.values())).encode(), "saved"),
    ],
    ids=range(10),
)
def test_examples_as_people_save_them(call, name, data, pages):
    Path("saved", name).write_bytes(data)
    status, out, err = call(f"learn {pages} --examples saved/{name}")
    assert (status, err) == (0, "")
    assert Template(out).extract(UNSEEN) == [LAMP]
    assert [Template(out).first(page) for page in (DESK, STOOL)] == list(VALUES.values())


def test_rows_for_one_page_are_a_list(call):
    Path("rows.csv").write_text("item name,code\nTape,epaT7\nClip,pilC7\n")
    _, out, _ = call("learn list=2.html --examples rows.csv")
    assert [row["item_name"] for row in Template(out).extract(listing("Aa", "Bb", "Cc"))] == [
        "Aa",
        "Bb",
        "Cc",
    ]


@pytest.mark.parametrize(
    "text", ["name\nTape\nClip\n", "\nname\r\r\nTape\r\r\nClip\r\r\n", "name,\nTape,\nClip,"]
)
def test_a_file_may_have_one_column(call, text):
    Path("rows.csv").write_bytes(text.encode())
    _, out, _ = call("learn list=2.html --examples rows.csv")
    assert Template(out).extract(listing("Aa", "Bb")) == [{"name": "Aa"}, {"name": "Bb"}]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.csv", "Products\n\nname\nTape\nClip\n", '"Products" may be a title'),
        ("a.csv", "My products\nname\nTape\nClip\n", '"My products" may be a title'),
        ("a.csv", "name\nTape, red\nClip, blue\n", "quotes around values that hold a separator"),
        ("a.json", '{"name": "Tape", "name": "Clip"}', '"name" is given twice'),
        ("a.csv", "name,left\nTape,1.5\nClip,2\nTotal,3.50\n", '"Total", is a total'),
        ("a.csv", "page,name\na.html,Tape\nTOTAL,\n", '"TOTAL", is a total'),
        ("a.json", '{"name": NaN}', "write null"),
        ("a.json", '{"name": "Tape",}', "no comma before"),
    ],
)
def test_ambiguous_examples_are_refused(call, name, text, words):
    Path(name).write_text(text)
    status, out, err = call(f"learn list=2.html --examples {name}")
    assert (status, out) == (2, "")
    assert words in err


def test_a_record_may_be_named_total(call):
    Path("fuel.html").write_text(listing("Shell", "Total", "Esso"))
    Path("rows.csv").write_text("name,code\nShell,llehS7\nTotal,latoT7\n")
    assert call("learn fuel.html --examples rows.csv")[0] == 0


def test_the_fields_that_can_be_learned_are_given_and_the_others_named(call):
    status, out, err = call('learn saved/desk.html title="Oak desk" price=130,50')
    assert (status, Template(out).extract(UNSEEN)) == (1, [{"title": "Lamp"}])
    assert 'not in the template: "price"' in err and "120,50" in err


def test_further_pages_tell_a_value_from_a_fixed_text(call):
    Path("more").mkdir()
    for number, colour in enumerate(["Red", "Blue", "Green"]):
        Path(f"more/{number}.html").write_text(f'<p class="colour">Red</p><div><span>{colour}</span></div>')
    status, out, _ = call("learn more/0.html colour=Red --pages more")
    assert (status, Template(out).first(Path("more/2.html").read_text())) == (0, {"colour": "Green"})


def test_a_file_is_replaced_only_when_asked(call):
    learn = 'learn saved/desk.html title="Oak desk"'
    assert call(f"{learn} -o new/t.html")[:2] == (0, "")
    status, _, err = call(f"{learn} price=120,50 -o new/t.html")
    assert status == 2 and "use -O" in err
    assert Template(Path("new/t.html").read_text()).fields == ("title",)
    assert call(f"{learn} price=120,50 -O new/t.html")[0] == 0
    assert Template(Path("new/t.html").read_text()).fields == ("title", "price")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("absent.html a=b", 'no file or folder is named "absent.html"'),
        ("logo.png a=b", "is binary"),
        ("cut.html.gz a=b", 'cannot read "cut.html.gz"'),
        ("desk.mhtml a=b", "is an MHTML archive"),
        ("blank.html a=b", "is empty"),
        ("list.html", "give either values"),
        ("a=b", "name the PAGE"),
        ("saved a=b", "2 pages and values for 1"),
        ("saved/desk.html title='Oak dusk'", "Oak desk"),
        ("list.html --examples absent.csv", 'no file is named "absent.csv"'),
        ("list.html --examples a.xlsx", "expected a .json, .csv or .tsv"),
        ("list.html --examples stray.csv", '"50" is under no heading'),
        ("list.html --examples bad.json", "line 1 column 2"),
    ],
)
def test_a_mistake_is_one_line(call, arguments, words):
    Path("stray.csv").write_text("title,price\nDesk,120,50\n")
    Path("desk.mhtml").write_bytes(
        b"From: <Saved by Blink>\r\nSubject: O\r\n ak\r\nContent-Type: multipart/related;\r\n\r\n<p>"
    )
    Path("bad.json").write_text("{title}")
    status, out, err = call(f"learn {arguments}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err
