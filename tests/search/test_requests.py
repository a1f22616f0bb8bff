"""From arguments to the request that would be sent, with no crawl."""

from dataclasses import dataclass, field, make_dataclass
from datetime import date
from decimal import Decimal
from types import SimpleNamespace
from typing import Literal

import pytest
import scrapy
from scrapy.http import HtmlResponse

from scrapy_templates import Form, Lookup, Query, TemplatesError
from scrapy_templates.crawling.searching.plan import checks_of, plan_of

URL = "http://board.example/"
AREAS = Lookup("area", {"San Jose": 408, "Oakland": ["510", "925"], "Bay, all": ["408", "510"]})
FORMS = """<form id=login><input name=user></form>
<form name=find method=post action=/s><input type=hidden name=token value=t><input name=q>
<select name=area><option value=1>Leeds<option value=2> New  York </select>
<input type=radio name=kind value=full checked><input type=radio name=kind value=part>
<button name=go value=1>Go</button><button name=clear value=1>Clear</button></form>"""


@dataclass
class Ask:
    places: list[str] = field(default_factory=list)
    rate: Decimal | None = None
    since: date | None = None
    remote: bool | None = None
    size: int = 20


def spider(search, **arguments):
    return type("Board", (scrapy.Spider,), {"name": "board", "SEARCH": search})(**arguments)


def links(search, **arguments):
    plan, page = plan_of(spider(search, **arguments)), HtmlResponse(URL, body=FORMS.encode())
    return [plan.front_end.link(fields, page) for fields in plan.searches.values()]


def test_each_native_value_is_one_search_and_values_beat_defaults():
    translate = {"places": AREAS, "since": lambda day: {"year": day.year}, "remote": "r", "size": "n"}
    search = Query(
        f"{URL}?area=0&v=1#top", request=Ask, translate=translate, defaults={"year": 1, "x": [1, 2]}
    )

    sent = links(search, places='oakland , "Bay, all"', since="2024-06-28", remote="No")

    assert [link.url for link in sent] == [
        f"{URL}?v=1&area={area}&year=2024&r=false&n=20&x=1&x=2" for area in (510, 925, 408)
    ]


def test_only_requested_fields_are_checked_with_their_typed_values():
    checks = {"rate": lambda job, rate: job["pay"] >= rate, "since": lambda job, since: False}

    [(name, check)] = checks_of(
        SimpleNamespace(spider=spider(Query(URL, request=Ask, checks=checks), rate="9.5"))
    )

    assert (name, check({"pay": 10}), check({"pay": 9})) == ("rate", True, False)


def test_arguments_that_change_nothing_get_warnings(caplog):
    links(Query(URL, translate={"skills": "q", "pay": None}), skils="c", pay="5", _job="1")

    assert caplog.messages == [
        'Spider "board" ignores the argument "skils"; the fields of its search are: skills, pay; '
        'did you mean "skills"?',
        'Spider "board" neither sends nor checks "pay", so its results are not limited by it',
    ]


@pytest.mark.parametrize("form", [None, "find", 1, "[action='/s']", "//form[2]"])
def test_a_form_is_filled_by_label_and_keeps_its_other_fields(form):
    [link] = links(Form(URL, form, translate={"place": "area"}, defaults={"kind": "part"}), place="new york")

    assert (link.method, link.url, link.body) == ("POST", f"{URL}s", b"token=t&q=&area=2&kind=part&go=1")


@pytest.mark.parametrize(
    ("search", "arguments", "words"),
    [
        (Query(URL, translate={"at": AREAS}), {"at": "Okland"}, 'no key "Okland"; did you mean "Oakland"?'),
        (Query(URL, translate={"at": AREAS}), {"at": "x"}, "it has: San Jose, Oakland"),
        (Query(URL, translate={"name": "n"}), {}, '"name" is named like an attribute of Spider'),
        (Query(URL, request=Ask), {"rate": "high"}, '"rate": expected a number, such as 49.50, got "high"'),
        (
            Query(URL, request=Ask, translate={"place": "p"}),
            {},
            'no field of the request; did you mean "places"',
        ),
        (Query(URL, request=make_dataclass("Must", ["words"])), {}, 'requires "words"; pass -a words='),
        (Query(URL, translate={"q": str.upper}), {"q": "x"}, "expected the function to return fields"),
        (Query(URL, charset="klingon"), {}, "expected a charset"),
        (Query(URL, "PUT"), {}, 'expected "GET" or "POST"'),
        (Query("board.example"), {}, "expected a URL that starts with http"),
        (Form(URL, "search"), {}, 'no form "search"; it has: login, find'),
        (
            Form(URL, "find", defaults={"zip": 1}),
            {},
            'no field "zip"; it has: token, q, area, kind, go, clear',
        ),
        (Form(URL, defaults={"area": "Hull"}), {}, 'no option "Hull"; it has: Leeds (1), New York (2)'),
    ],
)
def test_a_mistake_says_what_would_be_right(search, arguments, words):
    with pytest.raises(TemplatesError) as error:
        links(search, **arguments)

    assert words in str(error.value)


@pytest.mark.parametrize(("typed", "sent"), [("m", "m"), ("M", "M"), ("D", "d")])
def test_a_choice_in_its_exact_letter_case_comes_first(typed, sent):
    request = make_dataclass("Within", [("unit", Literal["m", "d", "M"])])
    [link] = links(Query(URL, request=request, translate={"unit": "u"}), unit=typed)
    assert link.url == f"{URL}?u={sent}"


@pytest.mark.parametrize("form", [None, "find", 1, "td > form"])
def test_a_field_outside_the_forms_element_can_be_filled(form):
    markup = """<form action=/login><input name=user></form><select name=area form=find><option value=1>Leeds
        </select><table><tr><td><form id=find action=/s><input type=button name=help></td>
        <td><input name=q><input type=hidden name=token value=t></form></td></tr></table>"""

    link = Form(URL, form).link([("q", "c"), ("area", "leeds")], HtmlResponse(URL, body=markup.encode()))

    assert link.url == f"{URL}s?area=1&q=c&token=t"
