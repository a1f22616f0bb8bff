"""Scrapy's spider middlewares. Each is a thin entry to the work in ``crawling/``."""

from scrapy_templates.middlewares.clues import ClueMiddleware
from scrapy_templates.middlewares.templates import TemplateMiddleware

__all__ = ["ClueMiddleware", "TemplateMiddleware"]
