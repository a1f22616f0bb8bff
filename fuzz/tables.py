"""Fuzzes tables, and the templates that read them by heading, with atheris, outside CI.

    pip install atheris
    python fuzz/tables.py [libFuzzer's options]

It runs for ten minutes. Any exception but our own errors is a finding, and so is an input that takes 20 s, a
cell that is not at its own place in the grid, or records that differ when their spans are asked for.
"""

import json
import logging
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

import atheris

with atheris.instrument_imports(include=["scrapy_templates"]):
    from scrapy_templates import Template, TemplatesError
    from scrapy_templates.markup import Page
    from scrapy_templates.template.engine.python import shortcut

CASES = Path(__file__).parent.parent / "tests" / "cases"
# Separates the template from the page that it is run on.
BREAK = "\f\f"


def check(data):
    source, _, page = data.decode(errors="replace").partition(BREAK)
    for grid in Page(page).grids.all:
        for number, row in enumerate(grid.rows):
            for cell in row.cells:
                assert grid.cell_at(number, cell.column) is cell
                assert grid.cell_at(number + cell.height - 1, cell.column + cell.width - 1)
    with suppress(TemplatesError):
        template = Template(source)
        hits = template.run(page, spans=True).hits
        assert repr(template.extract(page)) == repr([hit.record for hit in hits])
        template.explain(page)


def seeds():
    for name in ("tables.json", "more_tables.json"):
        for case in json.loads((CASES / name).read_text(encoding="utf-8")):
            yield case["template"] + BREAK + case["page"]


def main(*options):
    shortcut.USES_BEFORE_COMPILING = 0
    logging.disable()
    folder = Path(mkdtemp())
    for number, seed in enumerate(seeds()):
        (folder / str(number)).write_text(seed, encoding="utf-8")
    limits = ["-max_total_time=600", "-timeout=20", "-max_len=2000"]
    atheris.Setup([sys.argv[0], str(folder), *limits, *options], check)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
