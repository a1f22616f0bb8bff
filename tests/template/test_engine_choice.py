"""SCRAPY_TEMPLATES_ENGINE, and how users see which engine runs."""

import pytest

from scrapy_templates import TemplatesError
from scrapy_templates.template import engine
from tests.support.engines import ENGINES, needs_rust
from tests.support.processes import run_spider, scrapy

SPIDER = """
    import scrapy

    class Tea(scrapy.Spider):
        name = "tea"
        start_urls = ["data:text/html,<h1>Tea</h1>"]
        TEMPLATE = "<h1>${name}</h1>"
"""


@needs_rust
def test_the_rust_engine_runs_unless_python_is_asked_for():
    assert [engine.choose(wanted) for wanted in ("", "Rust", " PYTHON ")] == ["rust", "rust", "python"]


def test_without_the_rust_engine(monkeypatch):
    monkeypatch.setattr(engine, "has_rust", False)
    assert engine.choose("") == "python"
    assert "install Rust" in engine.description()
    with pytest.raises(TemplatesError, match="that engine is not installed"):
        engine.choose("rust")


@pytest.mark.parametrize("name", ENGINES)
def test_a_crawl_and_the_command_name_the_engine(name, tmp_path):
    env = {"SCRAPY_TEMPLATES_ENGINE": name}
    crawl = run_spider(tmp_path, SPIDER, env=env)
    assert crawl.values("name") == ["Tea"]
    assert crawl.log.count(f"INFO: Template engine: {name}") == 1
    assert f"Template engine: {name}" in scrapy("templates", "--help", cwd=tmp_path, env=env).stdout


def test_an_unknown_engine_stops_a_crawl_and_a_command(tmp_path):
    env, message = {"SCRAPY_TEMPLATES_ENGINE": "go"}, 'is "go", but it must be "python" or "rust"'
    crawl = run_spider(tmp_path, SPIDER, env=env)
    assert crawl.status != 0
    assert message in crawl.log
    command = scrapy("templates", "--help", cwd=tmp_path, env=env)
    assert command.returncode == 2
    assert message in command.stderr
    assert "Traceback" not in command.stderr
