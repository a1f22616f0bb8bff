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

# A link to the same page, or with another scheme, such as "javascript:". It may be relative.
_LEADS_NOWHERE = re.compile(r"#|$|(?!https?:)[a-z][a-z0-9+.-]*:", re.IGNORECASE)
# A scale word stays with its number, so that "2 million" is never read as 2.
_NUMBER = re.compile(
    r"\d+(?:[.,'\u2019]\d+|\s\d{3}(?!\d))*(?:\s?(?:k|m|thousand|[mb]illion)\b)?", re.IGNORECASE
)


class ReadCount:
    """``COUNT pattern``: reads the site's total of results. The first that is found counts."""

    def __init__(self, arguments: Arguments) -> None:
        self.pattern, self.chain = arguments.pattern(), compile_chain("COUNT", "|int")

    def __call__(self, scope: Scope, run: Run) -> None:
        found = self.pattern.first(scope.region, run) if run.count is None else None
        if not found:
            return
        if self.pattern.groups:
            number = (found[1] or "").rstrip(".,")
        else:
            text = text_of(found[0])
            numbers = _NUMBER.findall(text)
            if len(numbers) != 1:
                cause = f"it holds {len(numbers)} numbers; put a group, ( ), around the total in the pattern"
                run.refusals.append(Refusal("COUNT", text, cause))
                return
            number = numbers[0]
        run.count = self.chain.apply(Fragment(number), run.page, run.refusals)


class FindNext:
    """``NEXT pattern or function``: finds the link to the next page. The first that is found counts."""

    def __init__(self, arguments: Arguments) -> None:
        arguments.number_1_or_2()  # It makes no difference.
        self.function = arguments.take() if callable(arguments.peek()) else None
        self.pattern = None if self.function else arguments.pattern()
        self.path = arguments.path

    def __call__(self, scope: Scope, run: Run) -> None:
        if run.next_url:
            return
        for link in self._candidates(scope.region, run):
            if _LEADS_NOWHERE.match(link):
                continue
            url = absolute_or_none("NEXT", link, run)
            if url and not _LEADS_NOWHERE.match(url):
                run.next_url = url
                return

    def _candidates(self, region: Region, run: Run) -> Iterator[str]:
        if self.function:
            link = call_user(self.function, region.left(), self.path)
            if not isinstance(link, str | None):
                raise FrameError(
                    f"{self.path}: the function must return a URL or None, not {type(link).__name__}"
                )
            yield (link or "").strip()
        elif self.pattern:
            for element, href in links(region, self):
                label = region.sheet.page.text[element.tag.end() : element.inner_end]
                if self.pattern.search(label, 0, run) or self.pattern.search(text_of(label), 0, run):
                    yield href
