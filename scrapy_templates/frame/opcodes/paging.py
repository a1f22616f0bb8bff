"""COUNT and NEXT, which tell about the other pages of results."""

import re
from collections.abc import Iterator

from ...errors import FrameError
from ...filters import Refusal, compile_chain
from ...markup import Fragment, text_of
from ..arguments import Arguments
from ..fields import absolute_or_none
from ..region import Region
from ..run import Run, call_user
from ..scope import Scope
from .elements import links

_LEADS_NOWHERE = re.compile(r"#|$|(?!https?:)[a-z][a-z0-9+.-]*:", re.IGNORECASE)
# A scale word stays with its number, so that "2 million" is never read as 2.
_NUMBER = re.compile(
    r"\d+(?:[.,'\u2019]\d+|\s\d{3}(?!\d))*(?:\s?(?:k|m|thousand|[mb]illion)\b)?", re.IGNORECASE
)


class Count:
    def __init__(self, arguments: Arguments) -> None:
        self.pattern, self.chain = arguments.pattern(), compile_chain("COUNT", "|int")

    def __call__(self, scope: Scope, run: Run) -> None:
        if run.count is not None or not (found := self.pattern.first(scope.region, run)):
            return
        if self.pattern.groups:
            number = Fragment((found[1] or "").rstrip(".,"))
        elif len(numbers := _NUMBER.findall(text := text_of(found[0]))) == 1:
            number = Fragment(numbers[0])
        else:
            cause = f"it holds {len(numbers)} numbers; put a group, ( ), around the total in the pattern"
            run.refusals.append(Refusal("COUNT", text, cause))
            return
        run.count = self.chain.apply(number, run.page, run.refusals)


class Next:
    def __init__(self, arguments: Arguments) -> None:
        arguments.number_1_or_2()  # It makes no difference.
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
