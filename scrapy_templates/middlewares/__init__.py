from scrapy_templates.middlewares.templates import TemplateMiddleware

__all__ = ["TemplateMiddleware"]
