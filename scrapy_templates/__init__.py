"""Scrape with pieces of the page instead of selectors."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .addon import Addon
    from .canonical.declaration import Canonical
    from .clues import Click, Cursor, Increment, Info, Marker, Next, Pattern, Relative, Single
    from .crawling.login.request import PageRequest
    from .errors import FrameError, LearnError, LimitError, TemplatesError, TemplateSyntaxError
    from .frame import Frame
    from .learning import classify, infer, learn, repair
    from .learning.interactive import Learner, Place
    from .loader import TemplateLoader
    from .middlewares.login import LoginSpider
    from .search.form import Form
    from .search.lookup import Lookup
    from .search.query import Query
    from .search.sherlock import Sherlock
    from .template import Template
    from .theme import Theme

__all__ = [
    "Addon",
    "Canonical",
    "Click",
    "Cursor",
    "Form",
    "Frame",
    "FrameError",
    "Increment",
    "Info",
    "LearnError",
    "Learner",
    "LimitError",
    "LoginSpider",
    "Lookup",
    "Marker",
    "Next",
    "PageRequest",
    "Pattern",
    "Place",
    "Query",
    "Relative",
    "Sherlock",
    "Single",
    "Template",
    "TemplateLoader",
    "TemplateSyntaxError",
    "TemplatesError",
    "Theme",
    "classify",
    "infer",
    "learn",
    "repair",
]

# Every scrapy command imports this file, so each name is imported on first use.
_HOMES = {
    "addon": ["Addon"],
    "clues": ["Click", "Cursor", "Increment", "Info", "Marker", "Next", "Pattern", "Relative", "Single"],
    "errors": ["FrameError", "LearnError", "LimitError", "TemplatesError", "TemplateSyntaxError"],
    "frame": ["Frame"],
    "learning": ["classify", "infer", "learn", "repair"],
    "learning.interactive": ["Learner", "Place"],
    "middlewares.login": ["LoginSpider"],
    "crawling.login.request": ["PageRequest"],
    "loader": ["TemplateLoader"],
    "canonical.declaration": ["Canonical"],
    "search.form": ["Form"],
    "search.lookup": ["Lookup"],
    "search.query": ["Query"],
    "search.sherlock": ["Sherlock"],
    "template": ["Template"],
    "theme": ["Theme"],
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
