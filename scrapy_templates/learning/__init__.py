"""Writes templates: from example values, or from pages alone."""

from scrapy_templates.learning.from_examples import learn
from scrapy_templates.learning.from_pages import infer
from scrapy_templates.learning.page.likeness import classify
from scrapy_templates.learning.repairing import repair

__all__ = ["classify", "infer", "learn", "repair"]
