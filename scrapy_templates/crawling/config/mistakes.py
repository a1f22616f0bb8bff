"""The wording of mistakes in a spider's attributes, which canonical items share."""

from scrapy_templates.mistakes import expected, naming

__all__ = ["expected", "naming"]
