"""Writes a spider with its templates and fixtures, and without its secrets."""

from scrapy_templates.saving.plan import ClueCall, FetchedPage, SpiderPlan, ThemePlan
from scrapy_templates.saving.spider_files import save_spider, spider_path

__all__ = ["ClueCall", "FetchedPage", "SpiderPlan", "ThemePlan", "save_spider", "spider_path"]
