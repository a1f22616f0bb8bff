"""Sets scrapy-playwright up for a spider that clicks, leaving alone whatever the project has chosen."""

from __future__ import annotations

from collections.abc import Mapping
from importlib.util import find_spec
from shutil import which

from scrapy import Spider
from scrapy.settings import BaseSettings

from scrapy_templates.clues import Click
from scrapy_templates.errors import TemplatesError

HANDLER = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
_REACTOR = "twisted.internet.asyncioreactor.AsyncioSelectorReactor"
_OTHER_BROWSERS = ("PLAYWRIGHT_CDP_URL", "PLAYWRIGHT_CONNECT_URL", "PLAYWRIGHT_BROWSER_PROVIDER")


def set_up_browser(spider: Spider | None, settings: BaseSettings) -> None:
    """Switch scrapy-playwright on if the spider clicks, and point it at the system's Chromium."""
    # Without scrapy-playwright, the clue's own check says how to install it.
    if spider and _clicks(spider) and find_spec("scrapy_playwright"):
        _check_reactor(spider, settings)
        use_playwright(settings)
    if "playwright" in str(settings.getdict("DOWNLOAD_HANDLERS")).lower() and (path := _chromium(settings)):
        _update(settings, "PLAYWRIGHT_LAUNCH_OPTIONS", {"executable_path": path})


def use_playwright(settings: BaseSettings) -> None:
    """Make scrapy-playwright the download handler, where the project has named none."""
    _update(settings, "DOWNLOAD_HANDLERS", {"http": HANDLER, "https": HANDLER})


def _check_reactor(spider: Spider, settings: BaseSettings) -> None:
    if not settings.getbool("TWISTED_REACTOR_ENABLED", True):
        remedy = "TWISTED_REACTOR_ENABLED = True"
    elif (settings["TWISTED_REACTOR"] or _REACTOR) != _REACTOR:
        remedy = f'TWISTED_REACTOR = "{_REACTOR}"'
    else:
        return
    raise TemplatesError(
        f'Spider "{spider.name}": Click needs Twisted\'s asyncio reactor, as scrapy-playwright does; '
        f"set {remedy}"
    )


def _update(settings: BaseSettings, name: str, defaults: dict[str, str]) -> None:
    settings.set(name, defaults | settings.getdict(name), settings.getpriority(name) or "addon")


def _clicks(spider: Spider | None) -> bool:
    """Whether the spider has a ``Click``. Its attributes are unchecked here, and may hold anything."""
    themes = getattr(spider, "THEMES", None)
    declared = [getattr(spider, "CLUES", None)]
    if isinstance(themes, Mapping):
        declared += [getattr(theme, "clues", None) for theme in themes.values()]
    for clues in declared:
        listed = clues if isinstance(clues, list | tuple) else [clues]
        if any(isinstance(clue, Click) for clue in listed):
            return True
    return False


def _chromium(settings: BaseSettings) -> str | None:
    """Return the path of the system's Chromium, unless the project has chosen a browser."""
    has_channel = "channel" in settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    is_chosen = has_channel or any(map(settings.get, _OTHER_BROWSERS))
    if is_chosen or (settings.get("PLAYWRIGHT_BROWSER_TYPE") or "chromium") != "chromium":
        return None
    return which("chromium") or which("chromium-browser")
