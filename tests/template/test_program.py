"""A program is frozen, plain data, and the engine needs nothing else."""

import dataclasses
import gc
import json
import pickle
import weakref
from pathlib import Path

import pytest

from scrapy_templates import Template
from scrapy_templates.filters import Refusals
from scrapy_templates.markup import Page
from scrapy_templates.template import engine
from scrapy_templates.template.compiler import compile_template
from scrapy_templates.template.engine.python import linker, shortcut
from scrapy_templates.template.matches import Round

CASES = [
    case
    for name in ("templates.json", "more_templates.json")
    for case in json.loads((Path(__file__).parent.parent / "cases" / name).read_text(encoding="utf-8"))
]


def assert_plain(value):
    if dataclasses.is_dataclass(value):
        assert value.__dataclass_params__.frozen
        value = tuple(vars(value).values())
    if isinstance(value, tuple):
        for member in value:
            assert_plain(member)
    else:
        assert type(value) in (str, int, bool, type(None))


def search(source, page, **options):
    return engine.search(compile_template(source).program, Page(page), 0, len(page), **options)


def test_a_copy_of_a_program_is_equal_and_gives_the_same_records():
    for case in CASES:
        program, builder = compile_template(case["template"])
        copy = pickle.loads(pickle.dumps(program))
        page = Page(case["page"], case.get("url"))
        matches = engine.search(copy, page, 0, len(page.text)).matches()
        assert [builder.build(match, page, Refusals()) for match in matches] == case["records"]
        assert_plain(copy)
        assert copy == program == compile_template(case["template"]).program
        assert hash(copy) == hash(program)


def test_different_groups_give_different_programs():
    sources = [f"<p><{name}><b>${{a}}</b></{name}></p>" for name in ("optional", "anywhere", "repeat")]
    assert len({compile_template(source).program for source in sources}) == 3


def test_a_long_program_pickles_without_deep_recursion():
    program = compile_template("<b>${a}</b>" + "<br>" * 3000).program
    assert pickle.loads(pickle.dumps(program)) == program


def test_the_engine_gives_rounds_and_near_misses():
    page = "<ul><i></i><li>a</li><li>b</li></ul><ul></ul>"
    found = search("<ul><i></i><repeat><li>${x}</li></repeat></ul>", page)
    (match,) = found.matches()
    assert [type(each) for each in match.taken] == [Round, Round]
    assert [page[taken.start : taken.end] for each in match.taken for taken in each.taken] == ["a", "b"]
    assert [miss.start for miss in found.misses] == [page.rindex("<ul>")]


@pytest.mark.parametrize("shortcuts", [True, False])
def test_the_shortcut_can_be_switched_off(shortcuts, monkeypatch):
    monkeypatch.setattr(engine, "current", "python")
    uses, original = [], shortcut.Expression.match
    monkeypatch.setattr(shortcut.Expression, "match", lambda *given: uses.append(1) or original(*given))
    found = search("<p><b>${a}</b></p>", "<p><b>x</b></p>" * 20, shortcuts=shortcuts)
    assert len(list(found.matches())) == 20
    assert bool(uses) == shortcuts


def test_the_engines_cache_goes_with_its_program():
    program = compile_template("<b>${a}</b>").program
    assert linker.link(program) is linker.link(program)
    linked = weakref.ref(linker.link(program))
    del program
    gc.collect()
    assert linked() is None


def test_the_shortcut_gives_the_fields_of_an_alternative_made_of_groups(monkeypatch):
    monkeypatch.setattr(shortcut, "USES_BEFORE_COMPILING", 0)
    template = Template("<li>${a}</li><split><anywhere><b>${b}</b></anywhere>")
    assert template.extract("<li>x</li>" * 20) == [{"a": "x", "b": None}] * 20


def test_a_group_of_groups_matches_where_its_inner_group_captures_nothing():
    template = Template("<p><optional><optional><br></optional></optional><b>${a}</b></p>")
    assert template.extract("<p><b>1</b><br><b>2</b></p>") == [{"a": "2"}]
