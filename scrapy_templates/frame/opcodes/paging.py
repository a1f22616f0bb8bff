"""COUNT and NEXT, which tell about the other pages of results."""

import re
from collections.abc import Iterator

from ...errors import FrameError
from ...filters import compile_chain
from ...markup import Fragment, text_of
from ..arguments import Arguments
from ..fields import absolute_or_none
from ..region import Region
from ..run import Run, call_user
from ..scope import Scope
from .elements import links

_LEADS_NOWHERE = re.compile(r"#|$|(?!https?:)[a-z][a-z0-9+.-]*:", re.IGNORECASE)


class Count:
    def __init__(self, arguments: Arguments) -> None:
        self.pattern, self.chain = arguments.pattern(), compile_chain("COUNT", "|int")
        if not self.pattern.groups:
            arguments.fail("the pattern needs a group around the number")

    def __call__(self, scope: Scope, run: Run) -> None:
        if run.count is None and (found := self.pattern.first(scope.region, run)):
            run.count = self.chain.apply(Fragment((found[1] or "").rstrip(".,")), run.page, run.refusals)


class Next:
    def __init__(self, arguments: Arguments) -> None:
        if arguments.peek() == 1:
            arguments.take()
        self.function = arguments.take() if callable(arguments.peek()) else None
        self.pattern = None if self.function else arguments.pattern()
        self.path = arguments.path

    def __call__(self, scope: Scope, run: Run) -> None:
        for link in () if run.next_url else self._candidates(scope.region, run):
            url = None if _LEADS_NOWHERE.match(link) else absolute_or_none("NEXT", link, run)
            if url and not _LEADS_NOWHERE.match(url):
                run.next_url = url
                return

    def _candidates(self, region: Region, run: Run) -> Iterator[str]:
        if self.function:
            link = call_user(self.function, region.left_between(region.start, region.end), self.path)
            if not isinstance(link, str | None):
                raise FrameError(
                    f"{self.path}: the function must return a URL or None, not {type(link).__name__}"
                )
            yield (link or "").strip()
        elif self.pattern:
            for tag, end, link in links(region, self):
                label = tag.string[tag.end() : end[0]]
                if self.pattern.search(label, 0, run) or self.pattern.search(text_of(label), 0, run):
                    yield link
