"""Scrapy's item pipelines, in the order in which they run."""

from scrapy_templates.pipelines.bogus import BogusPipeline
from scrapy_templates.pipelines.canonical import CanonicalPipeline
from scrapy_templates.pipelines.filter import FilterPipeline

__all__ = ["BogusPipeline", "CanonicalPipeline", "FilterPipeline"]
