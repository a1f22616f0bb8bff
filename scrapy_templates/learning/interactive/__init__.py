"""Learns a template one click at a time."""

from scrapy_templates.learning.interactive.evidence import Evidence, Place
from scrapy_templates.learning.interactive.learner import Learner

__all__ = ["Evidence", "Learner", "Place"]
