"""Chooses the engine that runs a test's templates."""

import os
from contextlib import contextmanager

import pytest

from scrapy_templates.template import engine

# In CI nothing is skipped, so that ``using`` fails if the engine was not built.
needs_rust = pytest.mark.skipif(
    not (engine.has_rust or os.environ.get("CI")), reason="the compiled engine is not built"
)
ENGINES = ["python", pytest.param("rust", marks=needs_rust)]


@contextmanager
def using(name):
    """Run templates on this engine, in every thread."""
    before, engine.current = engine.current, engine.choose(name)
    try:
        yield
    finally:
        engine.current = before
