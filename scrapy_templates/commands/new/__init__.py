"""``scrapy templates new``: a spider, its templates and fixtures, from a URL."""

from scrapy_templates.commands.new.command import EXAMPLE, add_arguments, run

__all__ = ["EXAMPLE", "add_arguments", "run"]
