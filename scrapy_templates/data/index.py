"""Lists the places in a page that hold data, once, and decodes those that are asked for."""

from bisect import bisect_left
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from ..markup import Document, Page
from ..markup.skimmer import HolderPlace, Skimmer
from ..markup.syntax import TOKEN
from .attributes import attribute_holders, holders_in_tag
from .body import body_of
from .keys import Keys, KeyTest, Words, words_of
from .scripts import flight_holder, is_flight, script_holder, scripts_in
from .sources import Broken, Holder, Source


class _Holders:
    """Holders in page order. They are found only as far as they are asked for."""

    def __init__(self, unread: Iterator[Holder]) -> None:
        self._found: list[Holder] = []
        self._unread = unread

    def starting_from(self, start: int) -> Iterator[Holder]:
        """The holders that start at a place or after it."""
        index = bisect_left(self._found, start, key=lambda holder: holder.span[0])
        while index < len(self._found) or self._find_another():
            if self._found[index].span[0] >= start:
                yield self._found[index]
            index += 1

    def _find_another(self) -> bool:
        holder = next(self._unread, None)
        if holder is not None:
            self._found.append(holder)
        return holder is not None


class _Index:
    """What is known about one page's holders. Searches for different keys share each holder."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.all = _Holders(_holders_of(document))
        self._by_words: dict[Words, _Holders] = {}
        self._by_place: dict[HolderPlace, list[Holder]] = {}

    def skimmed(self, skimmer: Skimmer, keys: Keys) -> _Holders:
        """At least the holders that can hold these keys."""
        words = words_of(keys)
        if words not in self._by_words:
            places = skimmer.data_holders(words)
            if places is None:
                self._by_words[words] = self.all
            else:
                self._by_words[words] = _Holders(_holders_at(places, self._document.text, self._by_place))
        return self._by_words[words]


_INDEXES: WeakKeyDictionary[Page, _Index] = WeakKeyDictionary()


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
    if page not in _INDEXES:
        if page.index is None and (start, end) == (0, len(page.text)) and not _page_can_hold(page.text, keys):
            return
        _INDEXES[page] = _Index(page.document)
    index = _INDEXES[page]
    holders = index.all if page.index is None else index.skimmed(page.index.skimmer(), keys)
    for holder in holders.starting_from(start):
        if holder.span[0] >= end:
            return
        if holder.span[1] <= end and holder.can_hold(keys):
            yield from holder.decoded()


def _page_can_hold(text: str, keys: Keys) -> bool:
    """Like ``KeyTest.can_hold``. Flight data may split a key between two scripts."""
    return KeyTest(text, 0, len(text)).can_hold(keys) or "__next_f" in text


def _holders_of(document: Document) -> Iterator[Holder]:
    """The scripts, and the attributes of the tags between them, in page order."""
    read_to, has_flight = 0, False
    for tag, (start, end) in scripts_in(document):
        yield from attribute_holders(document, read_to, start)
        read_to = end
        if not is_flight(document.text, (start, end)):
            if start < end:
                yield script_holder(tag, (start, end))
        elif not has_flight:
            has_flight = True
            scripts = [
                span for _, span in scripts_in(document, tag.start()) if is_flight(document.text, span)
            ]
            yield flight_holder(tag, scripts)
    yield from attribute_holders(document, read_to, document.size)


def _holders_at(
    places: list[HolderPlace], text: str, made: dict[HolderPlace, list[Holder]]
) -> Iterator[Holder]:
    """The holders at the places that a skimmer names. Those already ``made`` are used again."""
    flight = [content for _, content in places if content and is_flight(text, content)]
    later_flight = set(flight[1:])
    for place in places:
        tag_start, content = place
        if content in later_flight:
            continue
        if place not in made:
            tag = TOKEN.match(text, tag_start)
            assert tag
            if content is None:
                made[place] = list(holders_in_tag(tag))
            else:
                made[place] = [
                    flight_holder(tag, flight) if content in flight[:1] else script_holder(tag, content)
                ]
        yield from made[place]
