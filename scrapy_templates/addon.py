from scrapy.settings import BaseSettings

from scrapy_templates.middlewares import ClueMiddleware, TemplateMiddleware
from scrapy_templates.pipelines import BogusPipeline


class Addon:
    """Switches the components on, leaving alone any that the project has placed or disabled itself."""

    def update_settings(self, settings: BaseSettings) -> None:
        place = settings.setdefault_in_component_priority_dict
        # Above 900, so that the depth, referer and URL-length middlewares see our output.
        place("SPIDER_MIDDLEWARES", TemplateMiddleware, 950)
        place("SPIDER_MIDDLEWARES", ClueMiddleware, 940)
        # Projects number their pipelines from 0, and ours run first.
        place("ITEM_PIPELINES", BogusPipeline, -30)
