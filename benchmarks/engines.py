"""Lets one run of a benchmark measure both engines."""

from contextlib import contextmanager

from scrapy_templates.template import engine

ENGINES = ("python", "rust") if engine.has_rust else ("python",)


@contextmanager
def using(name):
    """Run this engine within the block."""
    before, engine.current = engine.current, name
    try:
        yield
    finally:
        engine.current = before


def say_if_rust_is_missing():
    if "rust" not in ENGINES:
        print("The rust engine is not installed, so only the python engine is measured.")
