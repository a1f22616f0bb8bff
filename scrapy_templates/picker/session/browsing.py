"""The actions that show and fetch other pages: a typed URL, the next page, like pages and detail pages."""

from contextlib import suppress
from dataclasses import replace
from itertools import count

from scrapy_templates.clues import Info, Link
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.errors import TemplatesError, counted
from scrapy_templates.exploring.sisters import MOST_SISTERS, similar_pages
from scrapy_templates.picker.session.messages import Arguments, Json
from scrapy_templates.picker.session.pages import OpenPage
from scrapy_templates.picker.session.paging import next_link, paging_warning, settle_paging
from scrapy_templates.picker.session.picking import row_named
from scrapy_templates.picker.session.surroundings import Fetcher
from scrapy_templates.picker.session.themes import Detail, OpenTheme
from scrapy_templates.picker.session.visitor import explore, follow
from scrapy_templates.picker.session.workspace import Workspace
from scrapy_templates.saving import FetchedPage
from scrapy_templates.urls import is_web_url


class Browsing:
    """Each public method is an action."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher

    def show_page(self, work: Workspace, arguments: Arguments) -> None:
        work.show(work.page_with(arguments.required("page", int)))

    def show_theme(self, work: Workspace, arguments: Arguments) -> Json:
        """A reopened spider's detail theme may have no page yet. Then some are fetched."""
        work.theme = work.named(arguments.required("theme", str))
        if work.theme.pages or not work.parent_of(work.theme):
            return {}
        try:
            return self.fetch_more(work, arguments)
        except TemplatesError as error:
            return {"notice": f"This theme has no page: {error}"}

    def add_url(self, work: Workspace, arguments: Arguments) -> None:
        url = arguments.required("url", str).strip()
        if not is_web_url(url):
            raise TemplatesError("expected a URL that starts with http:// or https://")
        request = PageRequest(url)
        if request.variables:
            raise TemplatesError("a URL here cannot name an environment variable; start with --curl for that")
        if work.start.pages:
            request = request.with_login_of(work.start.pages[0].fetched.request)
        page = work.theme.page_at(url)
        if page is None:
            page = work.add_page(work.theme, FetchedPage(request, self._fetcher.fetch(request, None)))
            page.is_given = True
        work.show(page)

    def fetch_next(self, work: Workspace, arguments: Arguments) -> Json:
        theme, page = work.theme, work.page
        settle_paging(theme, self._fetcher)
        if (link := next_link(theme, page)) is None:
            raise TemplatesError(
                paging_warning(theme) or "found no next page; click its link, or add its URL"
            )
        following = None if link.body else theme.page_at(link.url)
        following = following or work.add_page(theme, follow(self._fetcher, link, page))
        work.show(following)
        if theme.records(page) and theme.records(following) == theme.records(page):
            return {"notice": "The next page has the same records, so a crawl would stop here."}
        return {}

    def fetch_more(self, work: Workspace, arguments: Arguments) -> Json:
        theme = work.theme
        if parent := work.parent_of(theme):
            field = next(each.field for each in parent.links.details if each.theme == theme.name)
            return self._fetch_details(work, parent, field, theme)
        if theme.learner.is_list or (not theme.source and next_link(theme, work.page)):
            return self.fetch_next(work, arguments)
        known = len(theme.pages)
        for fetched in explore(self._fetcher, similar_pages(work.page.fetched), work.page):
            work.add_page(theme, fetched)
        if len(theme.pages) == known:
            raise TemplatesError("this page links to no further page like it; add a URL")
        work.show(theme.pages[known])
        return {"notice": f"Added {counted(len(theme.pages) - known, 'page')}."}

    def open_detail(self, work: Workspace, arguments: Arguments) -> Json:
        parent, page, field = work.theme, work.page, arguments.required("field", str)
        if field not in parent.field_names:
            raise TemplatesError(f'there is no field "{field}"')
        detail = next((each for each in parent.links.details if each.field == field), None)
        theme = work.named(detail.theme) if detail else _new_theme(work)
        answer: Json = {}
        wanted = None
        if arguments.has("row"):
            urls = Info(field).links(page.fetched.response, [row_named(work, arguments).hit.record])
            if not urls:
                raise TemplatesError(f'"{field}" holds no link in that row')
            wanted = theme.page_at(urls[0]) or self._add_linked(work, theme, urls[0], page)
        if not detail:
            work.themes.append(theme)
            parent.links = replace(parent.links, details=(*parent.links.details, Detail(field, theme.name)))
        if wanted is None and not theme.pages:
            answer = self._fetch_details(work, parent, field, theme)
        elif not detail:
            with suppress(TemplatesError):  # The page that was asked for is there.
                answer = self._fetch_details(work, parent, field, theme)
        work.show(wanted or theme.pages[0])
        return answer

    def _fetch_details(self, work: Workspace, parent: OpenTheme, field: str, theme: OpenTheme) -> Json:
        """Add a few more of the pages that a field links to, and show the first of them."""
        sources: dict[str, OpenPage] = {}
        for page in parent.pages:
            for url in Info(field).links(page.fetched.response, parent.records(page)):
                sources.setdefault(url, page)
        if not sources:
            raise TemplatesError(f'"{field}" holds no link that can be followed; pick a link, not its text')
        new = [url for url in sources if not theme.page_at(url) and url not in theme.tried_urls]
        if not new:
            theme.tried_urls.clear()
            raise TemplatesError(f'all the pages that "{field}" links to have been tried')
        added, failures = [], []
        for url in new[:MOST_SISTERS]:
            theme.tried_urls.add(url)
            try:
                added.append(self._add_linked(work, theme, url, sources[url]))
            except TemplatesError as error:
                failures.append(error)
        if not added:
            raise failures[0]
        work.show(added[0])
        return {"notice": f"{counted(len(failures), 'page')} failed: {failures[0]}"} if failures else {}

    def _add_linked(self, work: Workspace, theme: OpenTheme, url: str, source: OpenPage) -> OpenPage:
        return work.add_page(theme, follow(self._fetcher, Link(url), source))


def _new_theme(work: Workspace) -> OpenTheme:
    taken = {name.lower() for name in (*work.saved_names, *(theme.name for theme in work.themes))}
    names = (f"detail_{number}" if number > 1 else "detail" for number in count(1))
    theme = OpenTheme(next(name for name in names if name not in taken), work.filters)
    theme.links = replace(theme.links, paging="off")
    theme.learner.set_list(False)
    return theme


def remove_detail(work: Workspace, arguments: Arguments) -> None:
    field = arguments.required("field", str)
    holders = [work.theme, *filter(None, [work.parent_of(work.theme)])]
    for theme in holders:
        if any(detail.field == field for detail in theme.links.details):
            work.unlink(theme, field)
            return
    raise TemplatesError(f'"{field}" opens no detail pages')
