"""Lists the places in a page that hold data, once, and decodes those that are asked for."""

from bisect import bisect_left
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from ..markup import Document, Page
from .attributes import attribute_holders
from .body import body_of
from .keys import Keys
from .scripts import script_holders
from .sources import Broken, Holder, Source

_HOLDERS: WeakKeyDictionary[Page, list[Holder]] = WeakKeyDictionary()


def data_in(
    page: Page, start: int, end: int, keys: Keys = (), broken: list[Broken] | None = None
) -> Iterator[Source]:
    """The data between two places in a page, in page order.

    ``keys`` are alternatives, each a set of key names. Data that cannot hold all the keys of one of them
    may be left out. Broken data is passed over, and appended to ``broken``.
    """
    for found in _decoded_in(page, start, end, keys):
        if isinstance(found, Source):
            yield found
        elif broken is not None:
            broken.append(found)


def _decoded_in(page: Page, start: int, end: int, keys: Keys) -> Iterator[Source | Broken]:
    if body := body_of(page):
        yield from (found for found in body if start <= found.span[0] and found.span[1] <= end)
        return
    if page not in _HOLDERS:
        _HOLDERS[page] = _holders_of(page.document)
    holders = _HOLDERS[page]
    first = bisect_left(holders, start, key=lambda holder: holder.span[0])
    for index in range(first, len(holders)):
        holder = holders[index]
        if holder.span[0] >= end:
            return
        if holder.span[1] <= end and holder.can_hold(keys):
            yield from holder.decoded()


def _holders_of(document: Document) -> list[Holder]:
    holders = [*attribute_holders(document, 0, document.size), *script_holders(document)]
    return sorted(holders, key=lambda holder: holder.span)
