import re

import scrapy_templates
from tests.support.processes import ROOT


def test_the_api_page_has_every_public_name_and_each_has_a_docstring():
    page = (ROOT / "docs/api.md").read_text("utf-8")
    names = re.findall(r"^::: scrapy_templates\.(\w+)$", page, re.MULTILINE)
    assert sorted(names) == sorted(scrapy_templates.__all__)
    assert [name for name in names if not getattr(scrapy_templates, name).__doc__] == []
