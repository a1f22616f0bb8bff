"""Compares the URL that was asked for with the one that a redirect led to."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urlsplit

from scrapy_templates.crawling.following.identity import Words, words

_LOCALE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2,4})?", re.IGNORECASE)
_EXTENSION = re.compile(r"\.(?:s?html?|php|aspx?|jsp)$", re.IGNORECASE)
_TRACKING_KEY = re.compile(r"utm_\w+|ref|gclid|fbclid|sid|\w*sess(?:ion)?_?id", re.IGNORECASE)
_ID_KEY = re.compile(r"\w*id|sku|p|product|item|slug", re.IGNORECASE)
_SEARCH_KEYS = {"q", "s", "k", "query", "search", "keyword", "keywords", "term"}
# Path segments that many different things share, as in /blue-pen/details.
_COMMON_SEGMENT = re.compile(r"p|products?|items?|details?|view|show|overview|info")
# Path segments of the pages to which sites send visitors when a thing is gone.
_FALLBACK_SEGMENT = re.compile(
    r"c|cat|categor(?:y|ies|ie|ia)|kategorie|collections?|tags?|brands?|page|home"
    r"|(?:catalog)?search(?: results?)?|results?|suche|recherche|buscar"
    r"|(?:\w+ )?(?:404|not ?found|unavailable|discontinued)|errors?|log ?in|sign ?in"
)
_SHORTEST_LONE_ID = 3
_SHORTEST_ID_IN_A_SLUG = 5


@dataclass(frozen=True)
class Address:
    """A URL without its scheme, "www", trailing slash, file extension, letter case or tracking."""

    host: str
    locale: str
    segments: tuple[Words, ...]
    query: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, url: str) -> Address:
        parts = urlsplit(url)
        path = _EXTENSION.sub("", unquote(parts.path.partition(";")[0]))
        segments = [segment for segment in path.split("/") if segment]
        if segments[-1:] in (["index"], ["default"]):
            segments.pop()
        locale = segments.pop(0) if len(segments) > 1 and _LOCALE.fullmatch(segments[0]) else ""
        pairs = parse_qsl(parts.query, keep_blank_values=True)
        query = frozenset(pair for pair in pairs if not _TRACKING_KEY.fullmatch(pair[0]))
        host = (parts.hostname or "").removeprefix("www.")
        return cls(host, locale, tuple(map(words, segments)), query)

    @property
    def slug(self) -> Words:
        """The words of the last path segment that could name something."""
        telling = [each for each in self.segments if not _COMMON_SEGMENT.fullmatch(" ".join(each))]
        return telling[-1] if telling else ()

    def is_respelling_of(self, asked: Address) -> bool:
        """Whether it differs by no more than its host, its locale or added parameters."""
        has_same_root = bool(self.segments) or self.host == asked.host
        return has_same_root and self.segments == asked.segments and self.query >= asked.query

    def is_above(self, other: Address) -> bool:
        """Whether it is a folder that holds the other, or the other with some of its query dropped."""
        if self.segments == other.segments:
            return not self.query >= other.query
        return self.host == other.host and other.segments[: len(self.segments)] == self.segments

    def is_fallback_for(self, asked: Address) -> bool:
        """Whether it reads as a home, category, search, login or error page, which ``asked`` does not."""
        new_keys = {key.lower() for key, _ in self.query} - {key.lower() for key, _ in asked.query}
        if new_keys & _SEARCH_KEYS:
            return True
        path = "/".join("-".join(segment) for segment in self.segments)
        if self.host == asked.host and not self.query and (not path or _LOCALE.fullmatch(path)):
            return True
        new_segments = [segment for segment in self.segments[-2:] if segment not in asked.segments]
        return any(_FALLBACK_SEGMENT.fullmatch(" ".join(segment)) for segment in new_segments)

    def keeps_id_of(self, asked: Address) -> bool:
        """Whether it holds what identified the page, as /p/123-blue-pen does for /p/123 or /item?id=123."""
        if len(self.segments) < len(asked.segments) and self.is_above(asked):
            return False
        places = [*self.segments, *self._query_ids()]
        # A number as short as 7 turns up by chance, so it counts only in the folder that it was in.
        is_in_same_folder = all(folder in self.segments for folder in asked.segments[:-1])
        for id_ in asked.ids():
            if len("".join(id_)) < _SHORTEST_LONE_ID and not is_in_same_folder:
                continue
            is_code = len(id_) == 1 and _has_digit(id_)
            if id_ in places or (is_code and any(id_[0] in place[:1] + place[-1:] for place in places)):
                return True
        return False

    def _query_ids(self) -> list[Words]:
        return [words(value) for key, value in self.query if value and _ID_KEY.fullmatch(key)]

    def ids(self) -> list[Words]:
        """Return the parts that tell this page from the site's others."""
        if in_query := self._query_ids():
            # Of ?category_id=12&id=345, neither is sure to be the page's own.
            return in_query if len(in_query) == 1 else []
        is_plain_word = len(self.slug) == 1 and not _has_digit(self.slug)
        # The word in /123/reviews or /book?number=123 is shared by many pages.
        if not self.slug or (is_plain_word and (self.query or any(map(_has_digit, self.segments)))):
            return []
        numbers = [(word,) for word in self.slug if word.isdigit() and len(word) >= _SHORTEST_ID_IN_A_SLUG]
        return [self.slug, *numbers]


def _has_digit(text: Words) -> bool:
    return any(letter.isdigit() for word in text for letter in word)
