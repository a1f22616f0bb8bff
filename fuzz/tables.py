"""The ``tables`` target of fuzz.py: templates that read a table by its headings, on any page."""

import json
from contextlib import suppress
from pathlib import Path

from scrapy_templates import Template, TemplatesError
from scrapy_templates.markup import Page

CASES = Path(__file__).parent.parent / "tests" / "cases"


def tables(source, page):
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


def table_seeds():
    files = (CASES / name for name in ("tables.json", "more_tables.json"))
    cases = [case for file in files for case in json.loads(file.read_text(encoding="utf-8"))]
    return [(case["template"], case["page"]) for case in cases]
