"""Writes the Python code of a new spider. Every text in it is a string literal."""

from collections.abc import Sequence

from scrapy_templates.crawling.browser.settings import HANDLER
from scrapy_templates.crawling.config.themes import DEFAULT
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.saving.plan import Argument, ClueCall, SpiderPlan

ADDONS = '{"scrapy_templates.Addon": 500}'
_LINE_LENGTH = 100
_START_IN_A_BROWSER = (
    "    async def start(self):",
    "        async for request in super().start():",
    '            request.meta["playwright"] = True',
    "            yield request",
)


def spider_source(plan: SpiderPlan, request: PageRequest, stem: str, templates: dict[str, str]) -> str:
    """Return the code of a spider whose names and clues have been checked.

    ``request`` is the plan's without its secrets, and ``templates`` has each theme's path by its name.
    """
    base = "scrapy.Spider" if request.is_plain else "LoginSpider"
    lines = [*_imports(plan, request), "", "", f"class {class_name_of(stem)}({base}):"]
    lines.append(f"    name = {literal(plan.name)}")
    if request.is_plain:
        lines.append(f"    start_urls = [{literal(request.url)}]")
    lines += _settings_lines(plan)
    if not request.is_plain:
        lines += ["", *_bracketed("    REQUEST = PageRequest(", _request_arguments(request), ")")]
    lines += ["", f"    TEMPLATE = {literal(templates[DEFAULT])}"]
    if plan.start.clues:
        lines += _list_lines("    CLUES = [", [clue_source(clue) for clue in plan.start.clues], "]")
    if plan.themes:
        themes = [theme_source(name, templates[name], theme.clues) for name, theme in plan.themes.items()]
        lines += _list_lines("    THEMES = {", themes, "}")
    if plan.render:
        lines += ["", *_START_IN_A_BROWSER]
    return "\n".join(lines) + "\n"


def class_name_of(stem: str) -> str:
    """Return the name of the spider's class in a file of this name."""
    return stem.removesuffix("_spider").title().replace("_", "") + "Spider"


def _settings_lines(plan: SpiderPlan) -> list[str]:
    settings = [] if plan.in_project else [f'"ADDONS": {ADDONS}']
    if not plan.render:
        return _list_lines("    custom_settings = {", settings, "}") if settings else []
    handlers = [f'    "{scheme}": "{HANDLER}",' for scheme in ("http", "https")]
    lines = [*(f"{setting}," for setting in settings), '"DOWNLOAD_HANDLERS": {', *handlers, "},"]
    return _bracketed("    custom_settings = {", lines, "}")


def clue_source(clue: ClueCall) -> str:
    """Return a clue as a spider writes it, such as ``Increment("offset", by="records")``."""
    arguments = [literal(argument) for argument in clue.arguments]
    arguments += [f"{name}={literal(value)}" for name, value in clue.options.items()]
    return f"{clue.kind}({', '.join(arguments)})"


def _imports(plan: SpiderPlan, request: PageRequest) -> list[str]:
    names = {clue.kind for theme in (plan.start, *plan.themes.values()) for clue in theme.clues}
    if plan.themes:
        names.add("Theme")
    if not request.is_plain:
        names |= {"LoginSpider", "PageRequest"}
    own = f"from scrapy_templates import {', '.join(sorted(names))}"
    if not request.is_plain:
        return [own]
    return ["import scrapy", "", own] if names else ["import scrapy"]


def theme_source(name: str, template: str, clues: Sequence[ClueCall]) -> str:
    """Return a member of ``THEMES``."""
    arguments = f"template={literal(template)}"
    if clues:
        arguments += f", clues=[{', '.join(map(clue_source, clues))}]"
    return f"{literal(name)}: Theme({arguments})"


def _request_arguments(request: PageRequest) -> list[str]:
    lines = [f"{literal(request.url)},"]
    if request.method != "GET":
        lines.append(f"method={literal(request.method)},")
    if request.headers:
        lines.append("headers={")
        for name, value in request.headers.items():
            lines.append(f"    {literal(name)}: {literal(value)},")
        lines.append("},")
    if request.body:
        lines.append(f"body={literal(request.body)},")
    if request.user:
        lines.append(f"user={literal(request.user)},")
    return lines


def _list_lines(opening: str, members: list[str], closing: str) -> list[str]:
    """Write a list or a dict on one line if it fits there, and else with a line for each member."""
    line = opening + ", ".join(members) + closing
    if len(line) <= _LINE_LENGTH:
        return [line]
    return _bracketed(opening, [f"{member}," for member in members], closing)


def _bracketed(opening: str, lines: list[str], closing: str) -> list[str]:
    return [opening, *(f"        {line}" for line in lines), f"    {closing}"]


def literal(value: Argument) -> str:
    """Write a value as Python. Text gets double quotes if nothing in it needs escaping."""
    is_plain_text = isinstance(value, str) and '"' not in value and repr(value)[1:-1] == value
    return f'"{value}"' if is_plain_text else repr(value)
