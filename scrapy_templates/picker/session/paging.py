"""How a theme gets to its next page: the clue, and what it finds on the page that is shown."""

from dataclasses import replace

from scrapy_templates.clues import Click, Clue, Link, Unlinked
from scrapy_templates.clues.paging.suggestion import Suggestion
from scrapy_templates.errors import TemplatesError
from scrapy_templates.exploring.paging import call_of, choose_paging
from scrapy_templates.picker.session.messages import Arguments, Json
from scrapy_templates.picker.session.next_link import clue_for, url_of
from scrapy_templates.picker.session.offers import link_at
from scrapy_templates.picker.session.pages import OpenPage
from scrapy_templates.picker.session.surroundings import Fetcher
from scrapy_templates.picker.session.themes import OpenTheme
from scrapy_templates.picker.session.visitor import explore
from scrapy_templates.picker.session.workspace import Workspace
from scrapy_templates.saving import ClueCall
from scrapy_templates.saving.spider_source import clue_source

_NEXT = ClueCall("Next")


def set_next(work: Workspace, arguments: Arguments) -> None:
    theme = work.theme
    if not arguments.has("place"):
        mode = arguments.required("mode", str)
        if mode not in ("auto", "off"):
            raise TemplatesError('expected "auto" or "off" as "mode"')
        theme.links = replace(theme.links, paging="auto" if mode == "auto" else "off", chosen=None)
        return
    spot = theme.learner.target(arguments.place(work.page.number)).spot
    if not (spot and (link := link_at(spot.node))):
        raise TemplatesError("that is no link; a button that needs a script takes a Click clue in the spider")
    theme.links = replace(theme.links, paging="chosen", chosen=clue_for(link, work.page))


def paging_call(theme: OpenTheme) -> ClueCall | None:
    """The paging clue to write. Unless the user has chosen, it is the one that ``new`` would write."""
    if theme.links.paging != "auto":
        return theme.links.chosen
    if not theme.pages or (theme.source and not theme.learner.is_list):
        return None
    if theme.tried_paging:
        return theme.tried_paging.clue
    suggestion = _suggestion(theme)
    return call_of(suggestion) if suggestion else _NEXT


def settle_paging(theme: OpenTheme, fetcher: Fetcher) -> None:
    """If the name of the paging parameter is only a guess, try it and the other usual ones on the site."""
    if _is_guessed(theme) and theme.learner.template:
        first = theme.pages[0]
        trial = choose_paging(first.fetched, theme.learner.template)
        theme.paging_trials[theme.source] = explore(fetcher, trial, first)


def paging_warning(theme: OpenTheme) -> str | None:
    """What to say if the list seems to go on, and no parameter has led there."""
    tried = theme.tried_paging
    has_failed = tried and not tried.sisters and theme.links.paging == "auto" and theme.learner.is_list
    if not (tried and has_failed):
        return None
    warning = tried.remark.removeprefix("warning: ")
    return f"{warning[0].upper()}{warning[1:]}."


def next_link(theme: OpenTheme, page: OpenPage) -> Link | None:
    clue = _clue(theme)
    if clue is None or isinstance(clue, Click):
        return None
    response = page.fetched.response
    found = (
        clue.find_after(response, len(theme.rows(page)))
        if isinstance(clue, Unlinked)
        else clue.find(response)
    )
    return found.links[0] if found.links else None


def paging_json(theme: OpenTheme, page: OpenPage) -> Json:
    call, link, mode = paging_call(theme), next_link(theme, page), theme.links.paging
    written = clue_source(call) if call else repr(theme.kept_paging) if mode == "kept" else None
    status: str = mode
    if written is None:
        status = "off"
        text = "The spider follows no next page." if mode == "off" else "One record has no next page."
    elif warning := paging_warning(theme):
        status, text = "none", warning
    elif _is_guessed(theme):
        status, text = "found", "There seem to be more records. Fetch the next page to try this guess."
    else:
        status = ("found" if link else "none") if mode == "auto" else mode
        text = f"{written} finds {'the' if link else 'no'} next page."
        if mode == "kept" and isinstance(theme.kept_paging, Click):
            text = "The spider presses a button for the next page."
    return {
        "status": status,
        "text": text,
        "clue": written,
        "url": link and link.url,
        "place": link and _place_of(link, page),
    }


def _clue(theme: OpenTheme) -> Clue | None:
    if theme.links.paging == "kept":
        return theme.kept_paging
    call = paging_call(theme)
    return call.clue() if call else None


def _suggestion(theme: OpenTheme) -> Suggestion | None:
    first = theme.pages[0]
    return first.paging_suggestion(len(theme.rows(first)))


def _is_guessed(theme: OpenTheme) -> bool:
    if theme.links.paging != "auto" or theme.tried_paging or paging_call(theme) is None:
        return False
    suggestion = _suggestion(theme)
    return bool(suggestion and suggestion.is_name_guessed)


def _place_of(link: Link, page: OpenPage) -> Json | None:
    """The last of the page's links to there, since a pager's "next" follows its numbers."""
    for node in reversed(page.tree.nodes):
        if node.name == "a" and "href" in node.attributes and url_of(node, page) == link.url:
            return {"start": node.start}
    return None
