import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_templates import Template, TemplateSyntaxError
from scrapy_templates.template.syntax import Gap, build, build_json, highlights, is_source, parse, to_source

# The "‸" stands before the place of the mistake.
MISTAKES = {
    '‸{"a": ${a}': 'unclosed "{"',
    '<anywhere>{"a": ‸[${a}</anywhere>': 'unclosed "["',
    '{"a": ${a}\n ‸"b": 1}': 'expected "," or "}"',
    '{"a" ‸${a}}': 'expected ":"',
    '{"a": ‸}': "expected a value",
    '{"a": ‸True, "b": ${b}}': "expected a value",
    '{"a": ‸"${a}}': "unclosed string",
    '{"a": "‸\\q${a}"}': "unknown escape",
    '{"a": "${a}‸${b}"}': "two captures",
    '{"a": ‸1e999, "b": ${b}}': "too large",
    '{"‸${a}": 1}': "a key cannot be captured",
    '{"a": ${a|‸prise}}': 'did you mean "price"',
    '{"v": [{"a": ${a}}, ‸{"a": 2}]}': "keep one member",
    '{"v": [‸<each>{"a": ${a}}]}': "unclosed <each>",
    '{"a": ${a}, "v": [‸<repeat as="v">1</repeat>]}': "captures nothing",
    '{‸<optional>"a": ${a}</optional>}': 'a "?" after a key',
    '{"a": ‸${a=url}}': "before or after the JSON",
    '‸{"a": 1}': "captures nothing",
    '{"a": ${a}}‸;': "text beside the JSON",
    '{"a": ${a}}‸<b>${b}</b>': "an <anywhere> of its own",
    '<p><optional>‸{"a": ${a}}</optional></p>': "put it in an <anywhere>",
    '<p><optional>‸<anywhere>{"a": ${a}}</anywhere></optional></p>': "optional already",
    '{"a": ${x}, "b": [‸${x}]}': "both a list and a single value",
    '{"a": [<each>${a}</each>], "b": ‸[<each>${b}</each>]}': "side by side",
    '{"n": ${n}, "a": ‸[{"b": [<each>${b}</each>]}]}': "give it an <each> too",
    "[" * 51 + "‸" + "[" * 5000: "nested more than 50",
}


@pytest.mark.parametrize(("marked", "reason"), MISTAKES.items(), ids=lambda text: text[:40])
def test_a_mistake_has_its_place(marked, reason):
    with pytest.raises(TemplateSyntaxError) as caught:
        Template(marked.replace("‸", ""))
    assert reason in caught.value.reason
    assert caught.value.offset == marked.index("‸")
    assert str(caught.value).endswith("^")


def test_pasted_json_is_a_source_and_a_name_with_brackets_is_not():
    assert is_source('[{"name": "Mug"}]')
    assert not is_source("[old] shop.html")
    assert not is_source("{site}.html")


def test_highlights():
    source = '{"a": "${a} €", "v": [<each>${b|int}</each>]}'
    assert [each.name for each in highlights(source)] == ["a", "each", "b", "each"]


def test_built_nodes_are_printed():
    pattern = {
        "@type": "Product",
        "name": build.capture("name"),
        "gtin": build_json.optional(build_json.choice({"id": build.capture("gtin")}, build.skip())),
        "sizes": build_json.repeat({"sku": build_json.text("S-", build.capture("sku", "int"))}, "sizes"),
    }
    assert to_source([build_json.piece(pattern)], readable=True) == (
        "{\n"
        '  "@type": "Product",\n'
        '  "name": ${name},\n'
        '  "gtin"?: {"id": ${gtin}}<split>...,\n'
        '  "sizes": [<repeat as="sizes">{"sku": "S-${sku|int}"}</repeat>]\n'
        "}"
    )


AWKWARD = st.lists(st.sampled_from([*".*${}<>\\\"'\né \ud83d", "...", "${a}", "<split>"]), max_size=6).map(
    "".join
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(key=AWKWARD, literal=AWKWARD, first=AWKWARD, second=AWKWARD, third=AWKWARD)
def test_any_string_comes_back_from_its_source(key, literal, first, second, third):
    text = build_json.text(first, build.skip(), second, build.capture("x"), third)
    ((data,),) = parse(to_source([build_json.piece({key: literal, "text": text})]))
    plain, patterned = data.value.members
    assert (plain.key, plain.value.value) == (key, literal)

    def spelled(parts):
        return [(bool(part.chain), part.greedy) if isinstance(part, Gap) else part for part in parts]

    assert spelled(patterned.value.parts) == spelled(text.parts)
