"""Writes the Python code of a new spider."""

from scrapy_templates.crawling.login.request import PageRequest

ADDONS = '{"scrapy_templates.Addon": 500}'


def spider_source(name: str, stem: str, request: PageRequest, *, is_list: bool, in_project: bool) -> str:
    """Return the code of a spider that starts with the request, and reads ``templates/STEM.html``."""
    class_name = stem.removesuffix("_spider").title().replace("_", "")
    paging = ["Next"] if is_list else []
    if request.is_plain:
        lines = ["import scrapy", "", _import_line(paging)] if paging else ["import scrapy"]
        base, start = "scrapy.Spider", [f"    start_urls = [{_string_literal(request.url)}]"]
    else:
        lines = [_import_line(["LoginSpider", *paging, "PageRequest"])]
        base, start = "LoginSpider", []
    lines += [f"\n\nclass {class_name}Spider({base}):", f'    name = "{name}"', *start]
    if not in_project:
        lines.append(f'    custom_settings = {{"ADDONS": {ADDONS}}}')
    if not request.is_plain:
        lines += _request_lines(request)
    lines.append(f'\n    TEMPLATE = "templates/{stem}.html"')
    if is_list:
        lines.append("    CLUES = [Next()]")
    return "\n".join(lines)


def _import_line(names: list[str]) -> str:
    return f"from scrapy_templates import {', '.join(sorted(names))}"


def _request_lines(request: PageRequest) -> list[str]:
    arguments = [f"{_string_literal(request.url)},"]
    if request.method != "GET":
        arguments.append(f"method={_string_literal(request.method)},")
    if request.headers:
        arguments.append("headers={")
        for name, value in request.headers.items():
            arguments.append(f"    {_string_literal(name)}: {_string_literal(value)},")
        arguments.append("},")
    if request.body:
        arguments.append(f"body={_string_literal(request.body)},")
    if request.user:
        arguments.append(f"user={_string_literal(request.user)},")
    return ["\n    REQUEST = PageRequest(", *(f"        {line}" for line in arguments), "    )"]


def _string_literal(text: str) -> str:
    """Write text as Python, in double quotes if nothing in it needs escaping."""
    needs_escaping = '"' in text or repr(text)[1:-1] != text
    return repr(text) if needs_escaping else f'"{text}"'
