"""Pages of any size whose data is awkward to find or to decode."""

import json

from shapes import awkward

ID = '{"id": ${id}}'


def data(name, source, page, records=0):
    return awkward(name, source, page, records)._replace(name=f"data: {name}")


def script(code):
    return f"<script>{code}</script>"


def flight(rows):
    return "".join(script(f"self.__next_f.push([1,{json.dumps(row)}])") for row in rows)


def nuxt(members):
    return f'<script type="application/json" id="__NUXT_DATA__">{json.dumps(members)}</script>'


def shared_rows(size):
    """Each row holds the next one twice, and the last holds the first."""
    rows = [f'{n:x}:["${n + 1:x}","${n + 1:x}"]\n' for n in range(size)]
    return flight([*rows, f'{size:x}:{{"id":1,"first":"$0"}}\n'])


DATA_SHAPES = [
    data("JSON Lines, half broken", ID, lambda n: '{"id": 1}\n{"id": \n' * n, int),
    data("many literals", ID, lambda n: script("go({id: 1, f: a + b});" * n), int),
    data("one long literal", ID, lambda n: script("x = [" + "{id: 1, s: 'a'}," * n + "]"), int),
    data("nearly JSON in code", ID, lambda n: script('go({"id": 1,});\n' * n), int),
    data("literals in functions", ID, lambda n: script("{id: 1, f: go(" * n + ")}" * n), int),
    data("unclosed literals", ID, lambda n: script('{"id": [' * n)),
    data("a deep literal", ID, lambda n: script("x = " + "{id: " * n + "1" + "}" * n)),
    data("unclosed strings in code", ID, lambda n: script("id = /[ '\\\" {id: \n" * n)),
    data("data in attributes", ID, lambda n: '<i data-a="{&quot;id&quot;: 1}"></i>' * n, int),
    data(
        "data in each record",
        f"<li><b>${{name}}</b><anywhere>{ID}</anywhere></li>",
        lambda n: ("<li><b>a</b>" + script("x = {id: 1}") + "</li>") * n,
        int,
    ),
    data("shared flight rows", ID, shared_rows, 1),
    data("Nuxt wrappers", ID, lambda n: nuxt([*(["Ref", i + 1] for i in range(n)), {"id": n + 1}, 7]), 1),
    data("markup in strings", "<li>${a}</li>", lambda n: json.dumps(["<li>a<!--"] * n), int),
]
