"""``repair``: the same fields and filters on a redesigned site, learned from the values that are left."""

from scrapy_templates.learning.repairing.mending import Mended, mend, repair

__all__ = ["Mended", "mend", "repair"]
