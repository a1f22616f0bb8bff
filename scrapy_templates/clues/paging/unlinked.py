"""Paging with no link: the clues that send a page's own request again, with one value changed."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

from ...errors import TemplatesError
from ...markup import Page, PageLike
from ...template import Template
from ..anchors import anchors
from ..clue import Clue
from ..links import Found, Link, Stop
from .parameters import Parameter, find_parameter, new_parameter, plain_text
from .sent import request_of, url_before_redirects

NO_RECORDS = Stop("no_records", "it has no records")
_NO_CURSOR = Stop("no_cursor", "it has no new cursor")
_NUMBER = re.compile(r"-?[0-9]{1,30}")


class Unlinked(Clue):
    """The base of ``Increment`` and ``Cursor``. No link promises their next page, so it may be empty."""

    def links(self, response: PageLike, records: Sequence[Mapping[str, Any]] | None = None) -> list[str]:
        """Return the next request's URL in a list, which is empty where paging ends.

        ``records`` are the page's. Without them, the page is taken to have some.
        """
        found = self.find_after(response, None if records is None else len(records))
        return [link.url for link in found.links]

    def find_after(self, response: PageLike, count: int | None) -> Found:
        """Return the request that follows a page with ``count`` records, or why there is none."""
        if not self._checked:
            self.check()
        if count == 0:
            return Found(stop=NO_RECORDS)
        page = Page(response)
        if not page.url:
            raise TemplatesError(f"{self!r} changes a page's request, so it needs a response with a URL")
        try:
            outcome = self._next_request(request_of(response, page.url), page, response, count)
        except ValueError as error:
            return Found(stop=Stop("bad_parameter", f"{self!r} cannot ask for the next page: {error}"))
        return Found(stop=outcome) if isinstance(outcome, Stop) else Found([outcome])

    def find(self, response: PageLike) -> Found:
        return self.find_after(response, None)

    def _next_request(self, request: Link, page: Page, response: PageLike, count: int | None) -> Link | Stop:
        """Return the changed request, or why paging ends. Raise ``ValueError`` if it cannot be changed."""
        raise NotImplementedError


class Increment(Unlinked):
    """The same request with a number raised, as in ``Increment("page")``.

    Paging ends at a page with no records or repeated ones, or at a 404.

    Args:
        name: A query parameter, or a key of a form or JSON body at any depth. Or a compiled regular
            expression with one group, which is found in the URL.
        by: How much to add, or ``"records"`` for the page's count of records.
        start: The number of a page whose request has none. Default: 1 if ``by`` is 1, else 0.
        **options: ``within``, ``theme``, ``later`` and ``limit``, as for ``Clue``. With ``within``,
            paging also ends at a page that lacks that part.
    """

    def __init__(
        self,
        name: str | re.Pattern[str],
        by: int | Literal["records"] = 1,
        start: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.name, self.by, self.start = name, by, start

    def _arguments(self) -> list[Any]:
        return [self.name]

    def _keywords(self) -> dict[str, Any]:
        return {"by": None if self.by == 1 else self.by, "start": self.start}

    def _check(self) -> None:
        if not isinstance(self.name, re.Pattern):
            _check_name(self.name)
        elif self.name.groups != 1 or not isinstance(self.name.pattern, str):
            raise TemplatesError(r'expected a pattern with one group, such as re.compile(r"/page/(\d+)")')
        if self.by != "records" and (type(self.by) is not int or self.by < 1):
            raise TemplatesError(f'expected a whole number, 1 or more, or "records" as by=, got {self.by!r}')
        if self.start is not None and type(self.start) is not int:
            raise TemplatesError(f"expected a whole number as start=, got {self.start!r}")

    def _next_request(self, request: Link, page: Page, response: PageLike, count: int | None) -> Link | Stop:
        step = count if self.by == "records" else self.by
        if not isinstance(step, int):
            raise TemplatesError(f"{self!r} needs the page's records: call links(response, records)")
        if self.within is not None and not self._roots(page, response):
            return Stop("no_pager", f'it has no "{self.within}"')
        if isinstance(self.name, re.Pattern):
            return request._replace(url=self._next_url(self.name, request.url, page, response, step))
        parameter = _parameter(request, self.name, response)
        number = self._raised(parameter.value, step)
        return parameter.set_to(number if number != str(int(number)) else int(number))

    def _raised(self, value: Any, step: int) -> str:
        """Return the number after ``value``, with as many digits if that has zeros in front."""
        if value in (None, ""):
            first = (1 if self.by == 1 else 0) if self.start is None else self.start
            return str(first + step)
        written = str(value).strip()
        if not _NUMBER.fullmatch(written):
            raise ValueError(f"{written[:80]!r} is not a whole number")
        return str(int(written) + step).zfill(len(written) if written.startswith("0") else 0)

    def _next_url(self, pattern: re.Pattern[str], url: str, page: Page, response: PageLike, step: int) -> str:
        for each in (url, url_before_redirects(response) or url):
            if (match := pattern.search(each)) and match[1] is not None:
                return each[: match.start(1)] + self._raised(match[1], step) + each[match.end(1) :]
        # A pattern does not say where to add a number, but the page's own link to the second page does.
        second = int(self._raised(None, step))
        folder = re.sub(r"(?:/index)?(?:\.\w{3,5})?/?$", "", url.partition("?")[0])
        for anchor in anchors(self._in_scope(page, response), "a", "link"):
            target = Found().resolve(anchor.href or "", page) or ""
            match = pattern.search(target)
            is_second = match and _NUMBER.fullmatch(match[1] or "") and int(match[1]) == second
            if is_second and target.startswith(folder) and not target[len(folder) :][:1].isalnum():
                return target
        raise ValueError("the pattern is not in the URL; start at one that has the number")


class Cursor(Unlinked):
    """The same request with a value from the page, as in ``Cursor("after", '{"endCursor": ${c}}')``.

    Paging ends at a page with no new cursor, with no records or repeated ones, or at a 404.

    Args:
        name: A query parameter, or a key of a form or JSON body at any depth.
        template: A ``Template`` or its source, with one field. If it fits several times, the last counts.
        **options: ``within``, ``theme``, ``later`` and ``limit``, as for ``Clue``.
    """

    def __init__(self, name: str, template: str | Template, **options: Any) -> None:
        super().__init__(**options)
        self.name, self.template = name, template

    def _arguments(self) -> list[Any]:
        return [self.name, self.template]

    @cached_property
    def _compiled(self) -> Template:
        return self.template if isinstance(self.template, Template) else Template(self.template)

    def _check(self) -> None:
        _check_name(self.name)
        if not isinstance(self.template, str | Template):
            raise TemplatesError(f"expected a Template or its source, got {self.template!r}")
        if len(fields := self._compiled.fields) != 1:
            raise TemplatesError(f"expected a template with one field, the cursor; it has {len(fields)}")

    def _next_request(self, request: Link, page: Page, response: PageLike, count: int | None) -> Link | Stop:
        cursor = self._cursor_on(response if self.within is None else self._in_scope(page, response))
        if isinstance(cursor, bool) or cursor in (None, "", [], {}):
            return _NO_CURSOR
        parameter = _parameter(request, self.name, response)
        if parameter.value is not None and plain_text(parameter.value) == plain_text(cursor):
            return _NO_CURSOR
        return parameter.set_to(cursor)

    def _cursor_on(self, page: PageLike) -> Any:
        records = self._compiled.extract(page)
        if not records:
            return None
        [(field, value)] = records[-1].items()
        is_repeated = field in self._compiled.traits.list_fields and isinstance(value, list)
        return value[-1] if is_repeated and value else value


def _check_name(name: object) -> None:
    if not isinstance(name, str) or not name.strip():
        raise TemplatesError(f"expected the name of a parameter, got {name!r}")


def _parameter(request: Link, name: str, response: PageLike) -> Parameter:
    """Return the parameter to change. If ``?page=2`` redirects to ``/page/2``, it is that of the first."""
    found = find_parameter(request, name)
    if found is None and (asked := url_before_redirects(response)):
        found = find_parameter(request._replace(url=asked), name)
    return found or new_parameter(request, name)
