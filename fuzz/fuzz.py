"""Fuzzes one of our parsers with atheris, outside CI.

    pip install atheris
    python fuzz/fuzz.py {templates,markup,scaffolds,plugins,json_templates} [libFuzzer's options]

It runs for ten minutes. Any exception but our own errors is a finding, and so is an input that takes 20 s.
"""

import json
import logging
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

import atheris

with atheris.instrument_imports(include=["scrapy_templates"]):
    from json_templates import json_template_seeds, json_templates

    from scrapy_templates import Frame, Next, Template, TemplatesError
    from scrapy_templates.search.sherlock.frame import PluginFrame
    from scrapy_templates.search.sherlock.plugin import parse_plugin
    from scrapy_templates.template.engine.python import shortcut

ROOT = Path(__file__).parent.parent
URL = "http://site.example/list?page=2"
# Separates what is compiled from the page that it is run on.
BREAK = "\f\f"
PLUGIN = """# A comment
<search name="Demo" method=GET action="http://site.example/s" queryCharset="utf-8">
<input name="q" user> <input name=lang value='en'> <inputnext name="start" factor="10">
<interpret browserResultType="result" resultListStart="<!--list-->" resultListEnd="<!--/list-->"
  resultItemStart="<li>" resultItemEnd="</li>" priceStart="Price:" priceEnd="<br>" skipLocal=true>
</search>"""


def cases(*names):
    files = (ROOT / "tests" / "cases" / f"{name}.json" for name in names)
    return [case for file in files for case in json.loads(file.read_text(encoding="utf-8"))]


TEMPLATE_CASES = cases("templates", "more_templates")
FRAME_CASES = cases("frames", "more_frames")
READERS = [Template(case["template"]) for case in TEMPLATE_CASES]
READERS += [Frame(case["frame"]) for case in FRAME_CASES if "frame" in case]


def templates(source, page):
    with suppress(TemplatesError):
        template = Template(source)
        template.extract(page, URL)
        template.explain(page)


def markup(choice, page):
    READERS[sum(map(ord, choice)) % len(READERS)].extract(page, URL)
    Next().find(f'<base href="{URL}">{page}')


def scaffolds(source, page):
    with suppress(TemplatesError):
        Frame.from_scaffold(source).extract(page, URL)


def plugins(source, page):
    with suppress(TemplatesError):
        PluginFrame(parse_plugin(source)).extract(page, URL)


def seeds(target):
    if target is json_templates:
        return json_template_seeds()
    if target is templates:
        return [
            (case["template"], case["page"]) for case in TEMPLATE_CASES if "|date" not in case["template"]
        ]
    if target is markup:
        pages = [case["page"] for case in [*TEMPLATE_CASES, *FRAME_CASES, *cases("clues")]]
        return [(chr(len(READERS) + index), page) for index, page in enumerate(pages)]
    if target is scaffolds:
        return [(case["scaffold"], case["page"]) for case in FRAME_CASES if "scaffold" in case]
    page = '<!--list--><li><a href="/a">A</a> Price: 4<br></li><!--/list-->'
    return [(PLUGIN, page)]


def main(name, *options):
    target = {each.__name__: each for each in (templates, markup, scaffolds, plugins, json_templates)}[name]
    shortcut.USES_BEFORE_COMPILING = 0
    logging.disable()
    folder = Path(mkdtemp())
    for number, pair in enumerate(seeds(target)):
        (folder / str(number)).write_text(BREAK.join(pair), encoding="utf-8")
    limits = ["-max_total_time=600", "-timeout=20", "-max_len=2000"]
    atheris.Setup(
        [sys.argv[0], str(folder), *limits, *options],
        lambda data: target(*data.decode(errors="replace").partition(BREAK)[::2]),
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
