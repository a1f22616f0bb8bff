from scrapy_templates.middlewares.clues import ClueMiddleware
from scrapy_templates.middlewares.templates import TemplateMiddleware

__all__ = ["ClueMiddleware", "TemplateMiddleware"]
