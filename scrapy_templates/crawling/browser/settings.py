"""Sets scrapy-playwright up for a spider that clicks, leaving alone whatever the project has chosen."""

from __future__ import annotations

from collections.abc import Mapping
from importlib.util import find_spec
from shutil import which

from scrapy import Spider
from scrapy.settings import BaseSettings

from scrapy_templates.clues import Click
from scrapy_templates.errors import TemplatesError

_HANDLER = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
_REACTOR = "twisted.internet.asyncioreactor.AsyncioSelectorReactor"
_OTHER_BROWSERS = ("PLAYWRIGHT_CDP_URL", "PLAYWRIGHT_CONNECT_URL", "PLAYWRIGHT_BROWSER_PROVIDER")


def set_up_browser(spider: Spider | None, settings: BaseSettings) -> None:
    # Without scrapy-playwright, the clue's own check says how to install it.
    if spider and _clicks(spider) and find_spec("scrapy_playwright"):
        _check_reactor(spider, settings)
        _update(settings, "DOWNLOAD_HANDLERS", {"http": _HANDLER, "https": _HANDLER})
    if "playwright" in str(settings.getdict("DOWNLOAD_HANDLERS")).lower() and (path := _chromium(settings)):
        _update(settings, "PLAYWRIGHT_LAUNCH_OPTIONS", {"executable_path": path})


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
    """The attributes are unchecked at this point, and may hold anything."""
    themes = getattr(spider, "THEMES", None)
    declared = [getattr(spider, "CLUES", None)]
    declared += (
        [getattr(each, "clues", None) for each in themes.values()] if isinstance(themes, Mapping) else []
    )
    lists = (clues if isinstance(clues, list | tuple) else [clues] for clues in declared)
    return any(isinstance(clue, Click) for clues in lists for clue in clues)


def _chromium(settings: BaseSettings) -> str | None:
    is_chosen = any(map(settings.get, _OTHER_BROWSERS)) or "channel" in settings.getdict(
        "PLAYWRIGHT_LAUNCH_OPTIONS"
    )
    if is_chosen or (settings.get("PLAYWRIGHT_BROWSER_TYPE") or "chromium") != "chromium":
        return None
    return which("chromium") or which("chromium-browser")
