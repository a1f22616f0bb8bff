import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_templates import LimitError, Template
from scrapy_templates.data import LinkedNodes, data_in, is_json_page, markup_in_json, read_lenient
from scrapy_templates.markup import Page


def values(text, keys=(), broken=None):
    return [source.value for source in data_in(Page(text), 0, len(text), keys, broken)]


def flight(*pieces):
    return "".join(f"<script>self.__next_f.push([1,{json.dumps(piece)}])</script>" for piece in pieces)


def nuxt(members):
    return f'<script type="application/json" id="__NUXT_DATA__">{json.dumps(members)}</script>'


@pytest.mark.parametrize(
    "body",
    ['\ufeff {"a": 1}\r\n', ')]}\',\n{"a": 1}', '/**/ cb.x_1({"a": 1});', "cb({a: 1,})", 'for(;;);{"a":1}'],
)
def test_a_body_in_each_wrapping(body):
    assert values(body) == [{"a": 1}]


@pytest.mark.parametrize(
    "text", ["<p>{}</p>", "[1] <b>Note</b>", "{{ x }}<b>", '{"a": 1}<p>x</p>', "f([x]) <b>"]
)
def test_markup_that_starts_with_a_bracket_is_not_json(text):
    assert not is_json_page(Page(text))


@pytest.mark.parametrize("body", ['{"a": 1}\r\n{"a": \r\n\r\n{"a": 2}', '{"a": "x\n{"a": 1}\n{"a": 2}\n'])
def test_a_broken_line_costs_only_itself(body):
    broken = []
    assert (values(body, (), broken), len(broken)) == ([{"a": 1}, {"a": 2}], 1)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("x = {a: undefined, b: !0, c: !1, d: void 0}", [{"a": None, "b": True, "c": False, "d": None}]),
        (
            "x = {a: b + 1, c: 1 + 2, d: 'x' + y, e: `${z}`, f: p ? 1 : 2, g: 010, h: 0}",
            [dict.fromkeys("acdefg") | {"h": 0}],
        ),
        ("const {a: b} = c; track({item: {a: c.a}}); x = {a: null}", [{"a": None}]),
        ("if (a) /{'/.test(b); x = {a: 1}", [{"a": 1}]),
        ("x = {a: [1, 2].length, f() { return {b: 1}; }, ...c, d}", [[1, 2], {"b": 1}]),
        (r"x = {a: '\x41\'\u{1F600}\ud83d\ude00', b: `t`}", [{"a": "A'😀😀", "b": "t"}]),
        (
            "x = {1: 0xFFFFFFFFFFFFFFFFFF, true1: -.5, $: 0e1, n: +1_0}",
            [{"1": 16**18 - 1, "true1": -0.5, "$": 0, "n": 10}],
        ),
        ("// {a: 1}\n s = '{a: 2}'; r = /['{]/; if (s) { go(rows[0], {a: 3}); }", [{"a": 3}]),
        ("""x = {a: {"b": 1}, c: JSON.parse('[\\x32]')}""", [{"a": {"b": 1}, "c": None}, [2]]),
        ("""JSON.parse('[1]' + more)""", []),
    ],
)
def test_code_gives_its_literals_and_never_a_guess(code, expected):
    assert values(f"<script>{code}</script>") == expected


@pytest.mark.parametrize(
    "text", ["", "{a: b}", "{a: 1} {a: 2}", '{"a": "12" pie"}', "[1,,2]", "[1", "[" * 5000, "x"]
)
def test_lenient_reading_takes_exactly_one_value(text):
    with pytest.raises(ValueError, match="JSON|short|follows|deeply"):
        read_lenient(text)


def test_sloppy_scripts_are_read_and_broken_ones_reported():
    scripts = ['//<![CDATA[\n{"a": "x\ny\\d",}\n//]]>', '{"a": ', '{"a": 2},{"a": 3};']
    page = "".join(f'<script type="application/ld+json">{each}</script>' for each in scripts)
    broken = []
    assert values(page, (), broken) == [{"a": "x\ny\\d"}, {"a": 2}, {"a": 3}]
    assert [(page[slice(*each.span)], each.cause) for each in broken] == [('{"a": ', "it is cut short")]


def test_numbers_keep_their_spelling():
    for number in (read_lenient("1.250"), read_lenient("{a: 1.250}")["a"]):
        assert pickle.loads(pickle.dumps(number)).written == "1.250"


def test_keys_rule_sources_out_unless_they_may_be_escaped():
    page = (
        r"""<p a='{"b": 1}' b='{"\u0073ku": 2}' c="{&quot;&#115;ku&quot;: 3}"><!-- <p a='{"sku": 4}'> -->"""
    )
    assert values(page, [{"sku"}]) == [{"sku": 2}, {"sku": 3}]


def test_a_range_gives_only_its_own_data_decoded_once():
    first = "<li data-a='[1]'><script>x = [2]</script></li>"
    page = Page(first + "<li data-a='[3]'></li>")
    found = list(data_in(page, 0, len(first)))
    assert [source.value for source in found] == [[1], [2]]
    assert next(data_in(page, 0, len(page.text))).value is found[0].value


def test_flight_rows_refer_to_each_other():
    page = flight(
        '1:I[5]\n7:T5,$1é!2:["$","p",null,{"cost":"$$7"}]\n5:{"na',
        'me":"$7","cost":"$2:props:cost","no":"$undefined","lost":"$ff","self":"$5"}\n',
    )
    ((_, row),) = values(page, [{"name"}])
    assert row.pop("self") is row
    assert row == {"name": "$1é!", "cost": "$7", "no": None, "lost": None}


def test_nuxt_members_refer_to_each_other():
    fields = {"self": 0, "day": 2, "set": 3, "map": 5, "no": -1, "loop": 6, "zero": 7}
    rest = [["Date", "2024"], ["Set", 4], "x", ["Map", 4, 3], ["Ref", 6], ["EmptyRef", 8], "0"]
    (root,) = values(nuxt([["Reactive", 1], fields, *rest]))
    assert root.pop("self") is root
    assert root == {"day": "2024", "set": ["x"], "map": {"x": ["x"]}, "no": None, "loop": None, "zero": 0}


def test_very_deep_data_is_a_limit_or_a_broken_source():
    deep, broken = "[" * 200_000 + "]" * 200_000, []
    with pytest.raises(LimitError):
        values(deep)
    assert (values(f"<script>x = {deep}</script>", (), broken), len(broken)) == ([], 1)


def test_a_reference_finds_its_node_in_another_script():
    nodes = LinkedNodes(Page("""<p a='{"@id": "k"}'><p a='[{"@id": "k", "name": "Kim"}]'>"""))
    assert nodes.resolve({"@id": "k", "@type": "Person"})["name"] == "Kim"


@pytest.mark.parametrize(
    "tail", ["", "<!-- x", '<a href="x', "<script>x", "<textarea>", "<script><!--<script>"]
)
def test_what_one_string_leaves_open_does_not_take_the_next(tail):
    markup = markup_in_json(Page(json.dumps([f"<div>a{tail}", "1 < 2", "<i>b</i>", "<div>c</div>"])))
    assert Template("<div>${x}</div>").extract(markup) == [{"x": "a"}, {"x": "c"}]


@pytest.mark.parametrize("name", ["li", "p", "td", "tr", "option", "dd"])
def test_an_element_that_needs_no_end_tag_ends_with_its_string(name):
    page = json.dumps([f"<{name}>a<{name}><i>b", "<b>x</b>", f"<{name}>c"])
    assert Template(f"<{name}>${{x}}</{name}>").extract(page) == [{"x": "a"}, {"x": "b"}, {"x": "c"}]


@pytest.mark.parametrize("markup", ["<p>a<div>b</div>c", "<p>a<hr>b", "<dt>a<dd>b</dd>", "<td>a<th>b</th>"])
def test_an_element_that_another_has_ended_stays_ended(markup):
    name = markup[1 : markup.index(">")]
    assert Template(f"<{name}>${{x}}</{name}>").extract(json.dumps([markup])) == [{"x": "a"}]


SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
)


@given(
    st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=10),
    st.booleans(),
)
def test_any_value_comes_back_from_a_loose_literal(value, only_ascii):
    written = json.dumps(value, ensure_ascii=only_ascii).replace("<", "\\u003c")
    assert read_lenient(f"{{a: {written},}}") == {"a": value}
    assert values(f"<script>x = {{a: {written}}}</script>") == [{"a": value}]
