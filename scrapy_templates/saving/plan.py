"""A spider that is to be written, as plain data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scrapy.http import TextResponse

from scrapy_templates.clues import (
    Click,
    Clue,
    Cursor,
    Increment,
    Info,
    Marker,
    Next,
    Pattern,
    Relative,
    Single,
)
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.errors import TemplatesError, did_you_mean
from scrapy_templates.filters import UserFilters

Argument = str | int | bool | None
_CLUES: dict[str, type[Clue]] = {
    cls.__name__: cls for cls in (Click, Cursor, Increment, Info, Marker, Next, Pattern, Relative, Single)
}


@dataclass(frozen=True)
class ClueCall:
    """A clue by its class's name and its arguments: ``ClueCall("Info", ["url"], {"merge": True})``."""

    kind: str
    arguments: Sequence[Argument] = ()
    options: Mapping[str, Argument] = field(default_factory=dict)

    def clue(self) -> Clue:
        """Return the clue itself. Raise ``TemplatesError`` if a spider could not make this call."""
        if self.kind not in _CLUES:
            raise TemplatesError(f'no clue is named "{self.kind}"{did_you_mean(self.kind, _CLUES)}')
        for argument in (*self.arguments, *self.options.values()):
            if not isinstance(argument, Argument):
                raise TemplatesError(f"{self.kind}: expected text or a whole number, got {argument!r}")
        try:
            clue = _CLUES[self.kind](*self.arguments, **self.options)  # type: ignore[arg-type]
        except TypeError as error:
            raise TemplatesError(f"{self.kind}: {error}") from None
        clue.check()
        return clue


class FetchedPage(NamedTuple):
    """A request as it was sent and its response as it came, secrets and all."""

    request: PageRequest
    response: TextResponse


@dataclass(frozen=True)
class ThemePlan:
    """One kind of page: its template's source, the pages that become its fixtures, and its clues."""

    template: str
    pages: Sequence[FetchedPage] = ()
    clues: Sequence[ClueCall] = ()


@dataclass(frozen=True)
class SpiderPlan:
    """A spider that sends ``request``, reads that page by ``start``, and may have further ``themes``."""

    name: str
    request: PageRequest
    start: ThemePlan
    themes: Mapping[str, ThemePlan] = field(default_factory=dict)
    # Outside a project, the spider has to turn the add-on on itself.
    in_project: bool = True
    # The project's own filters, if a template uses any.
    filters: UserFilters | None = None
    # Whether its pages are loaded by a browser.
    render: bool = False
