from scrapy_templates.pipelines.bogus import BogusPipeline

__all__ = ["BogusPipeline"]
