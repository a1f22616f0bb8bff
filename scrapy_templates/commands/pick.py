"""``scrapy templates pick``: reads its arguments and its first pages, and opens the user's browser."""

from __future__ import annotations

import webbrowser
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

from scrapy.http import HtmlResponse, TextResponse
from scrapy.responsetypes import responsetypes

from scrapy_templates.commands.support.access import add_access_arguments, read_access
from scrapy_templates.commands.support.pages import PAGE_HELP, page_names, read_file, warn_of_login_page
from scrapy_templates.commands.support.spiders import find_spider
from scrapy_templates.commands.support.status import Status, say
from scrapy_templates.commands.support.terminal import progress
from scrapy_templates.commands.support.themes import required_themes
from scrapy_templates.crawling.config.themes import Themes
from scrapy_templates.crawling.config.values import read_filters
from scrapy_templates.crawling.downloads import check_is_text
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.errors import TemplatesError
from scrapy_templates.middlewares.login import LoginSpider
from scrapy_templates.picker.server.serving import Picker
from scrapy_templates.picker.session import Fetcher, Project, Session
from scrapy_templates.saving import FetchedPage, spider_path
from scrapy_templates.urls import has_web_scheme

EXAMPLE = "scrapy templates pick http://127.0.0.1:8000/shop/"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pages", nargs="*", metavar="URL_OR_FILE", help=PAGE_HELP)
    add("--spider", metavar="NAME", help="a spider to reopen, or the name for a new one")
    add("--render", action="store_true", help="run the pages' scripts first, with scrapy-playwright")
    add("--port", type=_port, default=0, metavar="N", help="the port to listen on (default: a free one)")
    add("--no-browser", action="store_true", help="print the picker's URL without opening it")
    add_access_arguments(parser)


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise ArgumentTypeError(f'expected a number up to 65535, got "{text}"')
    return int(text)


def run(options: Namespace, process: Any) -> Status:
    access = read_access(options)
    project = _project(process, options.render)
    themes = _reopened_themes(options.spider, project, process)
    names = options.pages
    if themes is None or access.copied:
        names = access.urls_or_copied(names, "a URL, a file or an existing --spider")
    names = list(dict.fromkeys(page_names(names)))
    urls = [name for name in names if has_web_scheme(name)]
    files = {name: _file_page(name) for name in names if name not in urls}
    requests = dict(zip(urls, access.requests(urls), strict=True))
    pages = [files.get(name) or requests[name] for name in names]
    if options.render and files:
        say("warning: --render is for URLs; a file is shown as it is")

    def load(session: Session, fetcher: Fetcher) -> None:
        _add_pages(pages, session, fetcher)
        if themes:
            session.reopen(themes)

    def announce(url: str) -> None:
        print(url, flush=True)
        say("The picker is at this address. Press Ctrl-C to stop it.")
        if not options.no_browser:  # Some browsers return only when they are closed.
            Thread(target=_open_browser, args=[url], daemon=True).start()

    name = "" if themes else options.spider or ""
    logins = [*requests.values(), *_logins_of(themes)]
    session = Picker(project, name, logins, options.port, load, announce).run(process)
    if session:
        _show_unsaved_work(session)
    return Status.SUCCESS


def _add_pages(pages: list[FetchedPage | PageRequest], session: Session, fetcher: Fetcher) -> None:
    """Fetch and add the pages of the command line. A failure is a warning, unless no page is left."""
    failures = []
    with progress("Fetching") as advance:
        for done, page in enumerate(pages):
            advance(done, len(pages))
            try:
                if isinstance(page, PageRequest):
                    page = FetchedPage(page, fetcher.fetch(page, None))
                    warn_of_login_page(page.request, page.response)
                session.add_page(page)
            except TemplatesError as error:
                failures.append(error)
    last_failure = failures.pop() if pages and len(failures) == len(pages) else None
    for failure in failures:
        say(f"warning: {failure}")
    if last_failure:
        raise last_failure


def _logins_of(themes: Themes | None) -> list[PageRequest]:
    """Return a reopened spider's login. Without its environment variables, its fixtures still open."""
    if themes is None or not isinstance(themes.spider, LoginSpider):
        return []
    try:
        return themes.spider.logins
    except TemplatesError as error:
        say(f"warning: {error}")
        return []


def _show_unsaved_work(session: Session) -> None:
    state = session.state()
    if state["spider"]["unsaved"] and state["template"]["text"].strip():
        say("Stopped. This template was not saved:")
        say(state["template"]["text"].strip())


def _project(process: Any, render: bool) -> Project:
    settings = process.settings
    package = settings["NEWSPIDER_MODULE"]
    return Project(
        folder=Path(next(iter(import_module(package).__path__))) if package else Path.cwd(),
        in_project=bool(package),
        spider_names=process.spider_loader.list(),
        has_addon=any("scrapy_templates" in str(each) for each in settings.getdict("ADDONS")),
        filters=read_filters(settings),
        render=render,
    )


def _reopened_themes(name: str | None, project: Project, process: Any) -> Themes | None:
    """Return the themes of the spider that ``--spider`` names, or ``None`` if that is a new spider's name."""
    if name is None:
        return None
    if name not in project.spider_names and not name.endswith(".py"):
        path = spider_path(name, project.folder, in_project=project.in_project)
        if project.in_project or not path.exists():
            return None
        name = str(path)
    return required_themes(find_spider(name, process), [], process.settings)


def _file_page(name: str) -> FetchedPage:
    body = read_file(name)
    check_is_text(name, body)
    url = Path(name).resolve().as_uri()
    kind = responsetypes.from_args(filename=name.removesuffix(".gz"), body=body)
    is_known_text = issubclass(kind, TextResponse) and kind is not TextResponse
    response = (kind if is_known_text else HtmlResponse)(url, body=body)
    assert isinstance(response, TextResponse)
    return FetchedPage(PageRequest(url), response)


def _open_browser(url: str) -> None:
    if not webbrowser.open(url):
        say("No browser could be opened; open the address yourself.")
