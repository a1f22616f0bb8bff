"""Learns JSON templates from the data in pages and from JSON responses.

shown value -> its places (``readings``) -> ways there (``routes``) -> ``rules`` -> one piece (``merging``)
"""

from scrapy_templates.learning.data.inferring import InferredData, infer_data
from scrapy_templates.learning.data.merging import merged_pieces
from scrapy_templates.learning.data.places import data_of
from scrapy_templates.learning.data.pointing import DataPointer, records_at, rules_at, value_at
from scrapy_templates.learning.data.records import DataRecords, records_template
from scrapy_templates.learning.data.rule import DataRule
from scrapy_templates.learning.data.rules import data_rules, holds

__all__ = [
    "DataPointer",
    "DataRecords",
    "DataRule",
    "InferredData",
    "data_of",
    "data_rules",
    "holds",
    "infer_data",
    "merged_pieces",
    "records_at",
    "records_template",
    "rules_at",
    "value_at",
]
