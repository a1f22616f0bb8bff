"""Learns the template of a list of records."""

from scrapy_templates.learning.lists.evidence import Mark, Rejection, ShownRecord
from scrapy_templates.learning.lists.learner import (
    LearnedList,
    learn_list,
    learn_list_from_marks,
)

__all__ = [
    "LearnedList",
    "Mark",
    "Rejection",
    "ShownRecord",
    "learn_list",
    "learn_list_from_marks",
]
