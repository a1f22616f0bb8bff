"""A target for fuzz.py: JSON templates, on pages that hold data."""

import json
from contextlib import suppress
from pathlib import Path

from scrapy_templates import Template, TemplatesError
from scrapy_templates.template.syntax import parse, to_source

CASES = Path(__file__).parent.parent / "tests" / "cases"
URL = "http://site.example/list?page=2"


def json_templates(source, page):
    """Besides raising nothing but our own errors, every way to run a template gives the same records."""
    with suppress(TemplatesError):
        template = Template(source)
        records = template.extract(page, URL)
        result = template.run(page, URL, spans=True)
        assert repr(result.records) == repr(records)
        for miss in result.misses:
            getattr(miss, "path", None)
        template.explain(page)
        try:
            printed = to_source(*parse(source))
        except ValueError:  # a few texts of a script cannot be written
            return
        assert repr(Template(printed).extract(page, URL)) == repr(records)


def json_template_seeds():
    files = (CASES / name for name in ("json.json", "more_json.json"))
    cases = [case for file in files for case in json.loads(file.read_text(encoding="utf-8"))]
    return [(case["template"], case["page"]) for case in cases]
