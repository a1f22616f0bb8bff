import csv
import io
import subprocess
import sys
from decimal import Decimal
from types import SimpleNamespace

import pytest
from scrapy.settings import Settings
from scrapy.spiderloader import SpiderLoader
from scrapy.utils.misc import load_object

from scrapy_templates import Addon
from scrapy_templates.commands.dispatch import SUBCOMMANDS, dispatch
from scrapy_templates.commands.support.feed import Feed
from scrapy_templates.exporters import SafeCsvItemExporter


def test_the_entry_point_imports_nothing_else_of_ours():
    code = (
        "import sys, scrapy_templates.commands; print(*sorted(m for m in sys.modules if '_templates.' in m))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [
        "scrapy_templates.commands"
    ]


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_help_shows_an_example(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        dispatch([name, "--help"], None)
    assert f"example:\n  scrapy templates {name} " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("serch", 'did you mean "search"'),
        ("search", "required: SPIDER"),
        ("search shoq", 'did you mean "shop"'),
        ("search absent.py", "cannot load absent.py"),
        ("search shop --limit 0", "a whole number above 0"),
        ("search shop -a skills", "expected NAME=VALUE"),
        ("search shop -o jobs.txt", "end it in .jsonl"),
    ],
)
def test_a_mistake_is_one_line(call, words, capsys):
    settings = Settings({"SPIDER_MODULES": ["example.spiders"]})
    process = SimpleNamespace(settings=settings, spider_loader=SpiderLoader.from_settings(settings))
    assert dispatch(call.split(), process) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert words in err


def test_csv_has_every_column_and_no_formula(tmp_path):
    feed = Feed(str(tmp_path / "out.CSV"), Settings())
    feed.write({"a": "=1+1", "b": Decimal(-5), "c": ["@x", "y"]})
    feed.write({"a": " +cmd", "b": "-5.5", "=d": {"pay": Decimal(1)}})
    feed.close()
    assert list(csv.reader(io.StringIO((tmp_path / "out.CSV").read_text()))) == [
        ["a", "b", "c", "'=d"],
        ["'=1+1", "-5", "'@x,y", ""],
        ["' +cmd", "-5.5", "", '{"pay": "1"}'],
    ]


def test_the_add_on_registers_safe_csv_beside_the_projects_formats():
    settings = Settings({"FEED_EXPORTERS": {"mine": "my.Exporter"}})
    Addon().update_settings(settings)
    formats = settings.getwithbase("FEED_EXPORTERS")
    assert (load_object(formats["safe-csv"]), formats["mine"]) == (SafeCsvItemExporter, "my.Exporter")
