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
from .region import Region
from .run import Run
from .scaffold import scaffold_to_ops
from .scope import Scope

logger = logging.getLogger("scrapy_templates")


class Frame:
    """A program of nested lists, such as ``["HTML", [["HIT*", [["TR", [["TD", "name"]]]]]]]``."""

    def __init__(self, ops: Any, filters: UserFilters | None = None) -> None:
        self._start, self._findings = compile_frame(ops, dict(filters or {}))
        self._ops = _copied(ops)
        self._warned: set[str] = set()

    @classmethod
    def from_scaffold(cls, xml: str, filters: UserFilters | None = None) -> "Frame":
        return cls(scaffold_to_ops(xml, filters), filters)

    @classmethod
    def from_json(cls, text: str, filters: UserFilters | None = None) -> "Frame":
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
        kinds = self._findings.kinds
        labelled = any(isinstance(kind.type, str) for kind in kinds)
        return tuple({**kinds[0].shape, **({"type": False} if labelled else {})})

    def extract(self, page: PageLike, url: str | None = None) -> list[Record]:
        """The page's records, less the bogus ones."""
        return self.run(page, url).records

    def run(self, page: PageLike, url: str | None = None, *, bogus: int = 0, spans: bool = False) -> Result:
        """The page's ``records``, its ``count`` of results and its ``next_url``."""
        return self.watched_run(page if isinstance(page, Page) else Page(page, url), bogus=bogus)

    def explain(self, page: PageLike, url: str | None = None) -> str:
        """How the frame fares on a page: how often each opcode took something, and where one never did."""
        response, page = page, Page(page, url)
        tally = Tally(page)
        explanation = tally.explanation(len(self.watched_run(page, tally).records), repr(self._ops))
        return "\n".join([explanation, *redirect(response, page)])

    def watched_run(self, page: Page, tally: Tally | None = None, bogus: int = 0) -> Result:
        """Internal: a run in which a tally sees each opcode."""
        root, *kinds = self._findings.kinds
        run = Run(page, Values(root, None, ()))
        run.watcher = tally
        self._start(Scope(page, Region.of(page)), run)
        if run.values.stored and not (kinds or run.hits):
            run.hits.append(run.values)
        hits = [values.hit() for values in run.hits]
        mark_bogus(hits, bogus)
        run.refusals += [refusal for hit in hits if not hit.bogus for refusal in hit.refusals]
        run.refusals.warn(page.url, self._warned)
        for path, warning in run.warnings.items():
            if path not in self._warned:
                self._warned.add(path)
                logger.warning("%s%s: %s", path, f" on {page.url}" if page.url else "", warning)
        return Result(hits, run.refusals, count=run.count, next_url=run.next_url)

    @property
    def traits(self) -> Traits:
        """Internal: what a crawl checks at start-up."""
        root, *of_hits = self._findings.kinds
        kinds = []
        for kind in of_hits or [root]:
            if isinstance(kind.type, str):  # A label, which goes in the field "type".
                kinds.append(HitKind(None, tuple({**kind.shape, "type": False})))
            else:
                kinds.append(HitKind(kind.type, tuple(kind.shape)))
        return Traits(
            tuple(kinds),
            frozenset(name for name, is_list in root.shape.items() if is_list),
            names_all_fields="CALLBACK" not in self._findings.opcodes,
            finds_next_page="NEXT" in self._findings.opcodes,
            may_mark_bogus=True,
        )

    def __repr__(self) -> str:
        return f"Frame({self._ops!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._ops, self._findings.filters)

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self, "_warned"):
            raise AttributeError("a Frame cannot be changed")
        super().__setattr__(name, value)


def as_frame(frame: Any, filters: UserFilters | None = None) -> Frame:
    """Return a frame as it is, or compile its lists."""
    return frame if isinstance(frame, Frame) else Frame(frame, filters)


def _copied(ops: Any, depth: int = 0) -> Any:
    """The lists, safe from later changes. A callback's extra arguments may be deeper than any opcode."""
    return (
        [_copied(each, depth + 1) for each in ops]
        if type(ops) is list and depth <= 2 * MAX_DEPTH + 2
        else ops
    )
