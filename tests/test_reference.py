"""Every setting, stat and subcommand in the source is in the docs."""

import ast
import re

from scrapy_templates.commands.dispatch import SUBCOMMANDS
from tests.support.processes import ROOT

REFERENCE = (ROOT / "docs/reference.md").read_text("utf-8")
NODES = [
    node
    for file in (ROOT / "scrapy_templates").rglob("*.py")
    for node in ast.walk(ast.parse(file.read_text("utf-8")))
]


def text_of(node):
    """A string literal, with * for each part that is computed."""
    if isinstance(node, ast.JoinedStr):
        return "".join(text_of(part) or "*" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def named_in_tables(pattern):
    first_cells = " ".join(re.findall(r"^\|(.*?)\|", REFERENCE, re.MULTILINE))
    return set(re.findall(f"`({pattern})`", first_cells))


def stats_in_source():
    parts = {id(part) for node in NODES if isinstance(node, ast.JoinedStr) for part in node.values}
    for node in NODES:
        if id(node) not in parts and re.fullmatch(r"templates/[\w*]+/[\w*/]+", text_of(node)):
            yield text_of(node)
        is_count = isinstance(node, ast.Call) and re.search(r"(stats|self)\.count$", ast.unparse(node.func))
        if is_count and (key := text_of(node.args[1])):
            yield f"templates/*/{key}"
        is_amount = isinstance(node, ast.Subscript) and ast.unparse(node.value) == "amounts"
        if is_amount and (key := text_of(node.slice)):  # As ThemeStats collects the counts of one page.
            yield f"templates/*/{key}"


def test_the_reference_has_every_setting_and_no_other():
    settings = {text_of(node) for node in NODES if re.fullmatch("TEMPLATE_[A-Z_]+", text_of(node))}
    assert "TEMPLATE_FILTERS" in settings
    assert named_in_tables("TEMPLATE_[A-Z_]+") == settings


def test_the_reference_has_every_stat():
    stats = set(stats_in_source()) - {"templates/*/*"}
    assert {"templates/*/near_misses", "templates/*/merged", "templates/search/failures"} <= stats
    names = named_in_tables(r"[\w/]+")
    documented = {
        re.sub("[A-Z]+", "*", name if name.startswith("templates/") else f"templates/THEME/{name}")
        for name in names
    }
    missing = [
        stat
        for stat in stats - documented
        if not (stat.endswith("/*") and any(name.startswith(stat[:-1]) for name in documented))
    ]
    assert missing == []


def test_every_subcommand_has_a_section_that_the_reference_links_to():
    sections = re.findall(r"^##+ `?(\w+)`?$", (ROOT / "docs/commands.md").read_text("utf-8"), re.MULTILINE)
    assert [name for name in SUBCOMMANDS if name not in sections] == []
    assert [name for name in SUBCOMMANDS if f"(commands.md#{name})" not in REFERENCE] == []
