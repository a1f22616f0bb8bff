"""Runs the python and pycon blocks of the README and docs/ as tests, and offers ``--quick``."""

import subprocess
from doctest import ELLIPSIS, NORMALIZE_WHITESPACE

import pytest
from sybil import Sybil
from sybil.evaluators.doctest import DocTestEvaluator
from sybil.parsers.abstract.doctest import DocTestStringParser
from sybil.parsers.markdown import CodeBlockParser, PythonCodeBlockParser, SkipParser

FLAGS = ELLIPSIS | NORMALIZE_WHITESPACE


def pycon_examples(document):
    prompts = DocTestStringParser(DocTestEvaluator(FLAGS))
    for block in CodeBlockParser("pycon")(document):
        for example in prompts(block.parsed, document.path):
            example.adjust(block, block.parsed)
            yield example


pytest_collect_file = Sybil(
    parsers=[PythonCodeBlockParser(doctest_optionflags=FLAGS), pycon_examples, SkipParser()],
    patterns=["README.md", "docs/*.md"],
).pytest()


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="skip the tests that start a process or are slow")


def pytest_runtest_setup(item):
    is_slow = item.get_closest_marker("slow") or "chromium" in getattr(item, "fixturenames", ())
    if is_slow and item.config.getoption("quick"):
        pytest.skip("it is slow")


@pytest.fixture(scope="session", autouse=True)
def no_processes_when_quick(request):
    """Every crawl, server and browser is a process of its own."""

    def skip(*args, **kwargs):
        pytest.skip("it starts a process")

    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("quick"):
            patch.setattr(subprocess.Popen, "_execute_child", skip)
        yield
