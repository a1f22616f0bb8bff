"""What a JSON template tells besides its records, and what it does with data that has no end."""

import json
import pickle

import pytest

from scrapy_templates import Frame, LimitError, Template


def script(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def nuxt(table):
    return f'<script type="application/json" id="__NUXT_DATA__">{json.dumps(table)}</script>'


def test_hits_and_captures_have_paths_within_their_source():
    data = {"v": [{"b": 0}, {"n": "Mug", "o": [{"p": "3 €"}], "by": {"@id": "#k"}}]}
    maker = {"@graph": [{"@id": "#k", "name": "Kiln"}]}
    page = f"<p>{script(data)}{script(maker)}"
    result = Template('{"v": [{"n": ${n}, "o": {"p": "${p} €"}, "by": {"name": ${by}}}]}').run(
        page, spans=True
    )
    (hit,) = result.hits
    assert (json.loads(page[slice(*hit.span)]), hit.path) == (data, ("v", 1))
    assert [(each.field, each.text, each.path) for each in hit.captures] == [
        ("n", "Mug", ("v", 1, "n")),
        ("p", "3", ("v", 1, "o", 0, "p")),
        ("by", "Kiln", ("@graph", 0, "name")),
    ]
    assert json.loads(page[slice(*hit.captures[-1].span)]) == maker
    assert [(miss.span, miss.path) for miss in result.misses] == [(hit.span, ("v", 0))]


def test_spans_of_markup_in_json_are_in_the_results_markup():
    result = Template("<b>${x}</b>").run(json.dumps({"html": "<b>Café</b>"}), spans=True)
    assert result.markup[slice(*result.hits[0].captures[0].span)] == "Café"


def test_bogus_records_take_their_refusals_along():
    page = json.dumps([{"p": "Price"}, {"p": "4"}, {"p": "ask"}])
    result = Template('{"p": ${p|int}}${n=position}').run(page, bogus=1)
    assert result.records == [{"p": 4, "n": 1}, {"p": None, "n": 2}]
    assert [refusal.value for refusal in result.refusals] == ["ask"]


def test_an_object_that_does_not_fit_leaves_no_refusal():
    result = Template('{"p": ${p|int}, "o": {"a": ${a}}}').run('{"p": "ask", "o": {}}')
    assert (result.records, result.refusals) == ([], [])


@pytest.mark.parametrize(
    ("source", "page"),
    [
        ('{"a": ${a|default:0}, "b"?: [${b|join:;|default:none}]}', '[{"a": null}, {"a": 0, "b": [1]}]'),
        (
            "<p><i>${a|int|default:0}</i><repeat><b>${b|join:;|default:none}</b></repeat></p>",
            "<p><i></i></p><p><i>0</i><b>1</b></p>",
        ),
    ],
)
def test_a_hit_names_the_fields_that_hold_a_default(source, page):
    result = Template(source).run(page)
    assert result.records == [{"a": 0, "b": "none"}, {"a": 0, "b": "1"}]
    assert [hit.defaulted for hit in result.hits] == [{"a", "b"}, set()]


@pytest.mark.parametrize(
    "source",
    ['{"t": [${t}], "v": [<each>{"a": ${a}}</each>]}', '<anywhere>{"t": [${t}]}</anywhere>{"a": ${a}}'],
)
def test_records_share_no_list(source):
    first, second = Template(source).extract('{"t": [[1]], "v": [{"a": 1}, {"a": 2}]}')
    first["t"][0].append(2)
    assert second["t"] == [[1]]


def test_numbers_are_plain_floats_and_a_template_pickles():
    template = pickle.loads(pickle.dumps(Template('{"a": ${a}, "b": ${b}, "b": ${c|first}}')))
    record = template.first('{"a": 1.50, "b": [2.50]}')
    assert {type(record["a"]), type(record["b"][0]), type(record["c"])} == {float}


def test_a_frame_takes_one_record_after_another():
    frame = Frame(["HTML", [["HIT*", [["TEMPLATE", '{"a": ${a}}']]]]])
    assert frame.extract(script([{"a": 1}, {"a": 2}]) + script({"a": 3})) == [{"a": 1}, {"a": 2}, {"a": 3}]
    assert frame.extract('[{"a": 1}, {"a": 2}]') == [{"a": 1}, {"a": 2}]


DOUBLING = [{"a": 1}, *([index + 1, index + 1] for index in range(1, 60)), "leaf"]
CHAIN = [*({"a": index + 1} for index in range(5000)), {"end": 5001}, "here"]


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ([{"a": 0}], "contains itself"),
        (CHAIN, "nested more than 100"),
        (DOUBLING, "far larger than the page"),
    ],
    ids=["cyclic", "deep", "shared"],
)
def test_a_value_that_no_feed_could_hold_is_refused(table, reason):
    with pytest.raises(LimitError, match=reason):
        Template('{"a": ${a}}').extract(nuxt(table))


def test_deep_shared_and_cyclic_data_can_still_be_searched():
    template = Template('{"end": ${x}}')
    (hit,) = template.run(nuxt(CHAIN), spans=True).hits
    assert (hit.record, len(hit.path)) == ({"x": "here"}, 5000)
    assert Template('{"a": "${x}f"}').extract(nuxt(DOUBLING)) == [{"x": "lea"}]
    assert Template('{"a": {"b": ${x}}}').explain(nuxt([{"a": 1}, [1]])).startswith("No match.")


EXPLANATIONS = [
    (
        '{"@type": "Product", "name": ${n}, "offers": {"price": ${p}}}',
        script(
            [
                {"@type": "Shop", "name": "", "offers": {}},
                {"@type": "Product", "offers": [{"prices": 1}], "name": ""},
            ]
        ),
        [
            "No match.",
            "closest object is at [1] in the data",
            'Its offers[0] lacks the key "price"; did you mean "prices"?',
        ],
    ),
    (
        '{"v": [{"a": ${a}}]}',
        '{"v": [{"a": 1}, {"b": 2}]}',
        ["1 record, and 1 near miss.", "at v[1]", 'lacks the key "a"'],
    ),
    ('{"v": [{"a": ${a}}]}', '{"v": [{"b": 2}]}', ['Its v[0] lacks the key "a"', "Its keys: b"]),
    ('{"v": [{"a": ${a}}]}', '{"v": []}', ["Its v has no members"]),
    ('{"k": "video", "a": ${a}}', '{"k": "Video", "a": 1}', ['Its k is "Video", which does not fit "video"']),
    ('{"a": ${a}}', "<p>Access denied</p>", ["No data was found"]),
    ('{"a": ${a}}', '<script type="application/ld+json">{"a": </script>', ["is broken, and was passed over"]),
    (
        '<anywhere><h1>${h}</h1></anywhere><anywhere>{"a": ${a}}</anywhere>',
        "<h1>a</h1>" + script({"b": 1}),
        ["1 record", "has any of its keys"],
    ),
    ("<b>${x}</b>", '{"a": 1}', ["The page is JSON with no markup"]),
]


@pytest.mark.parametrize(("source", "page", "phrases"), EXPLANATIONS)
def test_explain(source, page, phrases):
    explanation = Template(source).explain(page)
    assert all(phrase in explanation for phrase in phrases), explanation


def test_there_is_no_remark_on_a_fallback_that_was_not_needed():
    assert Template('<anywhere>{"a": ${a}}<split><i>${a}</i></anywhere>').remarks(script({"a": 1})) == ""


@pytest.mark.parametrize("source", ["<p>[edit] ${x}</p>", "<p><b>a</b>{{ ${x} }}</p>", '<s>{"<i>":${x}}'])
def test_a_bracket_after_a_tag_is_text_for_explain_too(source):
    assert Template(source).explain("<p>other</p>").startswith("No match.")


@pytest.mark.parametrize("capture", ["${price|price}", '"${price|price}"'])
def test_a_doubtful_point_is_refused_whether_or_not_the_capture_is_quoted(capture):
    template = Template('{"sku": ${sku}, "price": ' + capture + "}")
    assert template.extract('{"sku": "a", "price": "19.990"}') == [{"sku": "a", "price": None}]


@pytest.mark.parametrize(
    ("page", "misses"),
    [
        ('{"sku": 1}\n{"sk\n{"sku": 3}\n', 1),
        (script({"sku": 1}) + '<script type="application/ld+json">{"sku": 2 "inch"}</script>', 1),
        ("""<p data-row='{"sku": 1}'><p data-row='{"sku": 2, "a'>""", 1),
        (script({"sku": 1}) + '<script type="application/ld+json">{"a": "\\u0041" "b"}</script>', 0),
        (script({"sku": 1}) + "<script>track({sku: 2, a: [</script>", 0),
        ('<script type="application/ld+json">{"sku": 2 "inch"}</script>', 0),
    ],
)
@pytest.mark.usefixtures("each_engine")
def test_broken_data_beside_records_is_a_near_miss_if_it_may_have_held_one(page, misses):
    template = Template('{"sku": ${sku}}')
    result = template.run(page, spans=True)
    assert [miss.path for miss in result.misses] == [()] * misses
    if misses:
        assert "1 near miss" in template.explain(page)
        assert "is broken, and was passed over" in template.explain(page)


GRID = json.dumps({"t": "T", "rows": [[{"n": "a"}, {"n": "b"}], [], [{"x": 1}, {"n": "c"}, [{"n": "d"}]]]})


@pytest.mark.parametrize(
    ("source", "records"),
    [
        ('{"rows": [{"n": ${n}}]}', [{"n": "a"}, {"n": "c"}]),
        ('{"rows": [{"n": ${n}}<split>{"name": ${n}}]}', [{"n": "a"}, {"n": "c"}]),
        ('{"t": ${t}, "rows": [{"n": ${n}}]}', [{"t": "T", "n": ["a", "c"]}]),
    ],
)
def test_what_an_inner_array_holds_after_its_first_fit_is_a_near_miss(source, records):
    template = Template(source)
    result = template.run(GRID)
    assert result.records == records
    assert [miss.path for miss in result.misses if len(miss.path) > 2] == [("rows", 0, 1), ("rows", 2, 2, 0)]
    assert "The first near miss is at rows[0][1].\nIt fits, but an array inside" in template.explain(GRID)


@pytest.mark.parametrize(
    ("source", "rows", "values"),
    [
        ('{"rows": [[{"n": ${n}}]]}', [[{"n": 1}, {"n": 2}]], [1, 2]),
        ('{"rows": [[{"n": ${n}}]<split>{"n": ${n}}]}', [[{"n": 1}, {"n": 2}]], [1, 2]),
        ('{"rows": [{"n": ${n}}]}', [["key", {"n": 1}], ["other", {"n": 2}]], [1, 2]),
        ('{"rows": [{"n": ${n}}]}', [["$", "p", None, {"n": 1}]], [1]),
        ('{"rows": [${n}]}', [[1, 2], [3]], [[[1, 2], [3]]]),
    ],
)
def test_an_inner_array_that_loses_nothing_has_no_near_miss(source, rows, values):
    result = Template(source).run(json.dumps({"rows": rows}))
    assert ([record["n"] for record in result.records], result.near_misses) == (values, 0)
