from scrapy_templates.pipelines.bogus import BogusPipeline
from scrapy_templates.pipelines.canonical import CanonicalPipeline

__all__ = ["BogusPipeline", "CanonicalPipeline"]
