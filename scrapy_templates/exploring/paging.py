"""Chooses a new spider's paging clue, and tries it on the site."""

from __future__ import annotations

from typing import NamedTuple

from scrapy_templates.clues.paging.suggestion import Suggestion, suggest_paging
from scrapy_templates.exploring.sisters import next_page
from scrapy_templates.exploring.visits import Visits
from scrapy_templates.saving import ClueCall, FetchedPage
from scrapy_templates.saving.plan import Argument
from scrapy_templates.saving.spider_source import clue_source
from scrapy_templates.template import Template

_NEXT = ClueCall("Next")


class Paging(NamedTuple):
    """A list's paging clue, the second page if it was fetched, and what to tell the user."""

    clue: ClueCall
    sisters: list[FetchedPage]
    remark: str


def choose_paging(page: FetchedPage, template: Template) -> Visits[Paging]:
    """Return the clue that the page suggests. One with a guessed parameter must give new records first."""
    records = template.extract(page.response)
    suggestion = suggest_paging(page.response, len(records))
    if suggestion is None:
        return Paging(_NEXT, [], "found no next page; Next() will follow one if the site adds it")
    trials = _trials(suggestion)
    for clue in trials:
        sisters = yield from next_page(page, clue.clue(), len(records))
        following = [record for sister in sisters for record in template.extract(sister.response)]
        # A site that ignores the parameter may still shuffle or stamp some of its records.
        if 2 * sum(record not in records for record in following) > len(following):
            return Paging(clue, sisters, f"paging by {clue_source(clue)}, which gave a second page")
        if not suggestion.is_name_guessed:
            remark = f"warning: paging by {clue_source(clue)}, but it gave no second page of new records"
            return Paging(clue, sisters, remark)
    names = ", ".join(dict.fromkeys(f'"{clue.arguments[0]}"' for clue in trials))
    remark = (
        f'warning: the page shows "{suggestion.evidence}", so it seems to have more records, but none of '
        f"{names} as a parameter gave them; put the right one in {clue_source(call_of(suggestion))} and that "
        "in CLUES, or the spider reads one page only"
    )
    return Paging(_NEXT, [], remark)


def _trials(suggestion: Suggestion) -> list[ClueCall]:
    """Return the suggested clue and, if its parameter is a guess, the other usual ones, in order to try."""
    if not suggestion.is_name_guessed:
        return [call_of(suggestion)]
    if suggestion.kind == "Cursor":
        names = dict.fromkeys([suggestion.name, "cursor", "after"])
        return [call_of(suggestion._replace(name=name)) for name in names]
    trials = [suggestion]
    if suggestion.by == 1 and suggestion.start is None:
        # If page 1 has new records, the site counts from 0, and going on to page 2 would lose them.
        trials.insert(0, suggestion._replace(start=0))
    if suggestion.name != "offset":
        trials.append(Suggestion("Increment", "offset", by="records"))
    return [call_of(trial) for trial in trials]


def call_of(suggestion: Suggestion) -> ClueCall:
    """Return the suggested clue as a spider writes it."""
    if suggestion.kind == "Next":
        return _NEXT
    if suggestion.kind == "Cursor":
        return ClueCall("Cursor", [suggestion.name, suggestion.template])
    options: dict[str, Argument] = {}
    if suggestion.by != 1:
        options["by"] = suggestion.by
    if suggestion.start is not None:
        options["start"] = suggestion.start
    return ClueCall("Increment", [suggestion.name], options)
