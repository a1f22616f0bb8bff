"""The compiled frame that users hold."""

import json
import logging
from typing import Any

from ..errors import FrameError, caret
from ..extractor import HitKind, Record, Result, Traits, mark_bogus
from ..filters import UserFilters
from ..markup import Page, PageLike
from ..template.explanations.circumstances import redirect
from .compiler import MAX_DEPTH, MAX_SIZE, compile_frame
from .explanation import Tally
from .hits import Values
from .positions import renumber
from .region import Region
from .run import Run
from .scaffold import scaffold_to_ops
from .scope import Scope

logger = logging.getLogger("scrapy_templates")


class Frame:
    """A program of nested lists that reads records from a page.

    ``ops`` is the program, such as ``["HTML", [["HIT*", [["TR", [["TD", "name"]]]]]]]``, and ``filters``
    maps names to your own filter functions. A mistake in it raises ``FrameError``. A frame is immutable,
    and can be pickled if its functions can.

    Each method takes a ``page`` as text, bytes, a Scrapy response or a selector, and the ``url`` that its
    links are relative to, if the page does not know it.
    """

    def __init__(self, ops: Any, filters: UserFilters | None = None) -> None:
        self._start, self._facts = compile_frame(ops, dict(filters or {}))
        self._ops = _copied(ops)
        self._warned: set[str] = set()

    @classmethod
    def from_scaffold(cls, xml: str, filters: UserFilters | None = None) -> "Frame":
        """Compile an XML scaffold, the sketch of a table-shaped page, or raise ``FrameError``."""
        return cls(scaffold_to_ops(xml, filters), filters)

    @classmethod
    def from_json(cls, text: str, filters: UserFilters | None = None) -> "Frame":
        """Compile a frame whose lists are written as JSON, or raise ``FrameError``."""
        if len(text) > MAX_SIZE:
            raise FrameError(f"the frame is larger than the limit of {MAX_SIZE >> 20} MB")
        try:
            ops = json.loads(text.removeprefix("\ufeff"))
        except json.JSONDecodeError as error:
            rules = "JSON has no comments or trailing commas, and doubles each backslash"
            place = f"line {error.lineno}, column {error.colno}"
            raise FrameError(f"{place}: {error.msg} ({rules})\n{caret(error.doc, error.pos)}") from None
        except (RecursionError, ValueError):
            raise FrameError(
                f"the frame is nested more than {MAX_DEPTH} deep, or holds a huge number"
            ) from None
        return cls(ops, filters)

    @property
    def fields(self) -> tuple[str, ...]:
        """Every field that the frame names, for any kind of hit."""
        kinds = self._facts.kinds
        names = list(kinds[0].shape)
        has_labels = any(isinstance(kind.type, str) for kind in kinds)
        if has_labels and "type" not in names:
            names.append("type")
        return tuple(names)

    def extract(self, page: PageLike, url: str | None = None) -> list[Record]:
        """Return the page's records as dicts, without the bogus ones."""
        return self.run(page, url).records

    def run(self, page: PageLike, url: str | None = None, *, bogus: int = 0, spans: bool = False) -> Result:
        """Return a ``Result``, with the page's ``records``, the site's ``count`` and the ``next_url``.

        ``bogus=2`` leaves out the first two records, and ``bogus=-1`` the last one. With ``spans``, each
        of the result's ``hits`` has its ``span`` in the page's text, and the ``captures`` of its values.
        """
        page = page if isinstance(page, Page) else Page(page, url)
        return self._run(page, bogus=bogus, spans=spans)

    def explain(self, page: PageLike, url: str | None = None) -> str:
        """Say in words how often each opcode took something on a page, and where one never did."""
        return self._explain(page, url, is_brief=False)

    def remarks(self, page: PageLike, url: str | None = None) -> str:
        """Return the part of ``explain`` that calls for attention, which is nothing if all went well."""
        return self._explain(page, url, is_brief=True)

    def _explain(self, given: PageLike, url: str | None, is_brief: bool) -> str:
        page = given if isinstance(given, Page) else Page(given, url)
        tally = Tally(page)
        records = self._run(page, tally).records
        explanation = tally.explanation(len(records), repr(self._ops))
        lines = [explanation.summary, *explanation.causes]
        if not (is_brief and records):
            lines += explanation.counts
        elif not explanation.causes:
            lines = []
        return "\n".join([*lines, *redirect(given, page)])

    def _run(self, page: Page, tally: Tally | None = None, bogus: int = 0, spans: bool = False) -> Result:
        own_kind, *hit_kinds = self._facts.kinds
        run = Run(page, Values(own_kind, None, ()), spans)
        run.watcher = tally
        region = Region.of(page, run.places.taken if run.places else None)
        self._start(Scope(page, region), run)
        if run.values.stored and not (hit_kinds or run.hits):
            run.hits.append(run.values)  # A frame with no HIT gives one record.

        hits = [values.hit() for values in run.hits]
        if run.origins:
            for hit, values in zip(hits, run.hits, strict=True):
                run.origins.describe(hit, values)
        mark_bogus(hits, bogus)
        if run.numbered:
            renumber(hits, run.hits, run.numbered)
        for hit in hits:
            if not hit.bogus:
                run.refusals += hit.refusals
        self._warn(run)
        return Result(hits, run.refusals, count=run.count, next_url=run.next_url)

    def _warn(self, run: Run) -> None:
        """Log what went wrong, but each kind of thing only once in the frame's life."""
        url = run.page.url
        run.refusals.warn(url, self._warned)
        for path, warning in run.warnings.items():
            if path not in self._warned:
                self._warned.add(path)
                logger.warning("%s%s: %s", path, f" on {url}" if url else "", warning)

    @property
    def traits(self) -> Traits:
        """What a crawl checks at start-up, such as the kinds of hit and their fields."""
        own_kind, *hit_kinds = self._facts.kinds
        kinds = []
        for kind in hit_kinds or [own_kind]:
            if isinstance(kind.type, str):  # A label, which goes in the field "type".
                kinds.append(HitKind(None, tuple({**kind.shape, "type": False})))
            else:
                kinds.append(HitKind(kind.type, tuple(kind.shape)))
        return Traits(
            tuple(kinds),
            frozenset(name for name, is_list in own_kind.shape.items() if is_list),
            names_all_fields="CALLBACK" not in self._facts.opcodes,
            finds_next_page="NEXT" in self._facts.opcodes,
            may_mark_bogus=True,
            given=self._facts.given,
        )

    def __repr__(self) -> str:
        return f"Frame({self._ops!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._ops, self._facts.filters)

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self, "_warned"):
            raise AttributeError("a Frame cannot be changed")
        super().__setattr__(name, value)


def as_frame(frame: Any, filters: UserFilters | None = None) -> Frame:
    """Return a frame as it is, or compile its lists."""
    return frame if isinstance(frame, Frame) else Frame(frame, filters)


def _copied(ops: Any, depth: int = 0) -> Any:
    """Copy the lists, so that later changes do not reach the frame.

    Lists that are deeper than any opcode can be are a callback's extra arguments, and stay as they are.
    """
    if type(ops) is list and depth <= 2 * MAX_DEPTH + 2:
        return [_copied(each, depth + 1) for each in ops]
    return ops
