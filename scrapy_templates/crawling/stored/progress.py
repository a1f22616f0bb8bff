"""Follows each taken clue through all the requests that it leads to."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from scrapy import Request

from scrapy_templates.clues.store import Outcome, Ticket
from scrapy_templates.crawling.meta import FETCH, LED_BY, STORED


@dataclass
class _OpenClue:
    ticket: Ticket
    unanswered: set[int] = field(default_factory=set)
    has_error: bool = False

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.ticket, "failed" if self.has_error or self.unanswered else "done")


class Progress:
    """Scrapy can lose a request without a signal, so a clue has failed unless its pages arrive."""

    def __init__(self) -> None:
        self._open: dict[int, _OpenClue] = {}
        self._numbers = count()

    def __len__(self) -> int:
        return len(self._open)

    def begin(self, ticket: Ticket, request: Request) -> None:
        number = request.meta[STORED] = request.meta[FETCH] = next(self._numbers)
        self._open[number] = _OpenClue(ticket, unanswered={number})

    def lead_on(self, source: Request, request: Request) -> None:
        if self._clue(source):
            request.meta.update({LED_BY: _clue_number(source), FETCH: next(self._numbers)})

    def scheduled(self, request: Request) -> None:
        # It may be a redirect to a page that the crawl already has.
        if (clue := self._clue(request)) and STORED not in request.meta:
            clue.unanswered.discard(self._fetch(request))

    def sent(self, request: Request) -> None:
        if clue := self._clue(request):
            clue.unanswered.add(self._fetch(request))

    def answered(self, request: Request) -> None:
        if clue := self._clue(request):
            clue.unanswered.discard(self._fetch(request))

    def failed(self, response: Any) -> None:
        """Take a response, or the failure that an errback was given."""
        if clue := self._clue(getattr(response, "request", None)):
            clue.has_error = True

    def end_all_but(self, active: Iterable[Request]) -> list[Outcome]:
        """End each clue that has none of these requests, which must be all that are queued or under way."""
        busy = set(map(_clue_number, active))
        return [self._open.pop(number).outcome for number in list(self._open) if number not in busy]

    def _clue(self, request: Request | None) -> _OpenClue | None:
        return None if request is None else self._open.get(_clue_number(request))

    def _fetch(self, request: Request) -> int:
        number: int = request.meta.setdefault(FETCH, next(self._numbers))
        return number


def _clue_number(request: Request) -> int:
    number: int = request.meta.get(STORED, request.meta.get(LED_BY, -1))
    return number
