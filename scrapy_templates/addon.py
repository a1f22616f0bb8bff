from scrapy.settings import BaseSettings

from scrapy_templates.middlewares import TemplateMiddleware


class Addon:
    """Switches the components on, leaving alone any that the project has placed or disabled itself."""

    def update_settings(self, settings: BaseSettings) -> None:
        # Above 900, so that the depth, referer and URL-length middlewares see our output.
        settings.setdefault_in_component_priority_dict("SPIDER_MIDDLEWARES", TemplateMiddleware, 950)
