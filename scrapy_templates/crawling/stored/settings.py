"""Makes the store the only queue of a crawl that takes clues."""

from scrapy.settings import BaseSettings, default_settings

TAKE_CLUES = "TEMPLATE_TAKE_CLUES"


def keep_requests_in_process(settings: BaseSettings) -> None:
    """Switch JOBDIR and scrapy-redis off for a crawl that takes clues.

    A request that went to another worker or run could not report on its clue, and a duplicate filter
    that outlived a killed worker would drop that worker's clues.
    """
    if not settings.get(TAKE_CLUES):
        return
    for name in ("JOBDIR", "SCHEDULER", "DUPEFILTER_CLASS"):
        if name == "JOBDIR" or "scrapy_redis." in str(settings.get(name)):
            settings.set(name, getattr(default_settings, name), settings.getpriority(name) or 0)
