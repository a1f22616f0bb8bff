"""Records that are rendered into generated JSON come back unmixed, from every kind of source."""

import html
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_templates import Template

PATTERN = '{"sku": ${sku}, "name": ${name}, "offer"?: {"price": ${price}}, "sizes"?: [{"label": ${sizes}}]}'
TEMPLATES = [Template(PATTERN), Template(f"[{PATTERN}]"), Template(f'{{"items": [{PATTERN}]}}')]

WORDS = st.text("ab é€😀\"'\\</>&$\n{}", min_size=1, max_size=8)
# Noise has the same keys as the records, but never all that a record needs.
NOISE = st.recursive(
    st.none() | st.booleans() | st.integers(0, 9) | WORDS,
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["name", "price", "label", "offer", "sizes"]), inner, max_size=3)
    ),
    max_leaves=4,
)


@st.composite
def members(draw):
    """An object of the page, and its record; None if it lacks a required key."""
    price = draw(st.none() | st.integers(1, 9999).map(lambda cents: cents / 100))
    record = {"sku": draw(st.integers(0, 99)), "name": draw(WORDS), "price": price}
    record["sizes"] = draw(st.lists(WORDS, max_size=2))
    pairs = {"sku": record["sku"], "name": record["name"], "related": draw(NOISE)}
    if price is not None:
        pairs["offer"] = {"was": draw(NOISE), "price": price}
    elif draw(st.booleans()):
        pairs["offer"] = {"was": {"price": 1}}
    if record["sizes"]:
        pairs["sizes"] = [{"label": size} for size in record["sizes"]]
    if missing := draw(st.sampled_from([None, None, None, "sku", "name"])):
        del pairs[missing]
    return dict(draw(st.permutations(list(pairs.items())))), None if missing else record


def in_script(value):
    return json.dumps(value).replace("<", "\\u003c")


def as_javascript(value):
    if isinstance(value, dict):
        return "{" + "".join(f"{key}: {as_javascript(inner)}," for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_javascript, value)) + "]"
    return in_script(value)


def as_nuxt(root):
    table = []

    def add(value):
        index = len(table)
        table.append(value)
        if isinstance(value, dict):
            table[index] = {key: add(inner) for key, inner in value.items()}
        elif isinstance(value, list):
            table[index] = [add(inner) for inner in value]
        return index

    add(root)
    return f'<script type="application/json" id="__NUXT_DATA__">{in_script(table)}</script>'


def as_flight(root):
    def escaped(value):
        if isinstance(value, dict):
            return {key: escaped(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return list(map(escaped, value))
        return f"${value}" if isinstance(value, str) and value.startswith("$") else value

    rest = escaped(root)
    items, rest["items"] = rest["items"], "$1a"
    stream = f"1a:{json.dumps(items)}\n2:{json.dumps(rest)}\n"
    halves = stream[: len(stream) // 2], stream[len(stream) // 2 :]
    return "".join(f"<script>self.__next_f.push([1, {in_script(half)}])</script>" for half in halves)


SOURCES = {
    "body": json.dumps,
    "guarded body": lambda data: ")]}'\n" + json.dumps(data, indent=1, ensure_ascii=False),
    "JSONP": lambda data: f"cb({json.dumps(data)});",
    "JSON Lines": lambda data: json.dumps(data) + "\n",
    "JSON-LD": lambda data: f'<p>a</p><script type="application/ld+json">{in_script(data)}</script>',
    "literal": lambda data: f"<script>var a = 1; window.state = {as_javascript(data)}; go()</script>",
    "JSON.parse": lambda data: f"<script>s = JSON.parse({in_script(json.dumps(data))})</script>",
    "attribute": lambda data: f'<div data-page="{html.escape(json.dumps(data))}"></div>',
    "flight": as_flight,
    "Nuxt": as_nuxt,
}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(members(), max_size=4), NOISE, NOISE)
def test_records_come_back_unmixed(drawn, before, after):
    data = {"before": before, "items": [member for member, _ in drawn], "after": after}
    records = [record for _, record in drawn if record]
    for kind, render in SOURCES.items():
        page = render(data)
        for template in TEMPLATES:
            assert template.extract(page) == records, kind
            result = template.run(page, spans=True)
            assert result.records == records, kind
            assert result.near_misses == (len(drawn) - len(records) if records else 0), kind
