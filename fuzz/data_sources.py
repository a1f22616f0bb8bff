"""Fuzzes the readers of a page's data with atheris, outside CI.

    pip install atheris
    python fuzz/data_sources.py [libFuzzer's options]

It runs for ten minutes. Any exception but LimitError is a finding, and so is an input that takes 20 s, or
JSON that the lenient reader reads differently from the json module.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

import atheris

with atheris.instrument_imports(include=["scrapy_templates"]):
    from scrapy_templates import Template
    from scrapy_templates.data import LinkedNodes, data_in, markup_in_json, read_lenient
    from scrapy_templates.data.values import read_json
    from scrapy_templates.errors import LimitError
    from scrapy_templates.markup import Page

TEMPLATE = Template('{"a": ${a}, "b"?: [${b}]}')
SEEDS = [
    '{"@id": "a", "b": [1.50, true, null, "<li>\\u00e9<!--"]}',
    '{"a": 1}\n{"a": 2}',
    ")]}'\ncb({a: 1});",
    "x = {a: !0, b: '\\x41', c: f(/[/]/, `t`), 0x1F: [.5, {\"d\": 1}], ...e}; JSON.parse('[1]') // c",
    '1:I[5]\n7:T2,ab2:["$","p",null,{"a":"$$7"}]\n5:{"a":"$7","b":"$2:props:a","c":"$n1"}\n',
    '[["Ref",1],{"a":2,"b":3,"c":5},["Set",4],["Map",4,0],"0",["EmptyRef",4],["BigInt","1"],[-7,2,0,4]]',
    "<p a='{\"a\": 1}' b=[1]><script type=json>//<![CDATA[\n{a: 1,}]]></script>",
]


def pages(text):
    """The text as a page, and in each place where a page keeps data."""
    yield text
    yield f"<script>{text}</script>"
    yield f'<script type="application/json">{text}</script>'
    yield f'<script id="__NUXT_DATA__">{text}</script>'
    yield f"<script>self.__next_f.push([1,{json.dumps(text)}])</script>"


def check(data):
    text = data.decode(errors="replace")
    for page in map(Page, pages(text)):
        with suppress(LimitError):
            for source in data_in(page, 0, len(page.text), broken=[]):
                assert 0 <= source.span[0] <= source.span[1] <= len(page.text)
            LinkedNodes(page).resolve({"@id": "a"})
            markup_in_json(page)
            TEMPLATE.run(page, spans=True)
    with suppress(ValueError):
        read_lenient(text)
    try:
        expected = read_json(text)
        # The comma makes it something that the json module refuses.
        (found,) = read_lenient(f"[{text},]")
    except ValueError:
        return
    assert found == expected


def main(*options):
    folder = Path(mkdtemp())
    for number, seed in enumerate(SEEDS):
        (folder / str(number)).write_text(seed, encoding="utf-8")
    limits = ["-max_total_time=600", "-timeout=20", "-max_len=2000"]
    atheris.Setup([sys.argv[0], str(folder), *limits, *options], check)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
