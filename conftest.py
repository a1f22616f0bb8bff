"""Runs the python and pycon blocks of the README and docs/ as tests, with one namespace a page."""

from doctest import ELLIPSIS, NORMALIZE_WHITESPACE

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
