"""A field of a frame: its filters, and then its callables."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..filters import Chain, Refusal
from ..markup import Fragment, Verbatim, decode_attribute
from .run import Run, call_user


@dataclass(frozen=True)
class Field:
    chain: Chain
    callables: tuple[Callable[[Any], Any], ...]
    path: str

    def store(self, source: Fragment, run: Run) -> None:
        name = self.chain.field
        if name == "url" and type(source) is Fragment and "<" not in source.markup:
            # A pattern took this out of a tag, perhaps with its quotes.
            source = Verbatim(decode_attribute(source.markup).strip().strip("\"'"))
        value = self.chain.apply(source, run.page, run.refusals)
        # A value that a filter refused still makes a hit.
        if value not in (None, []) or (self.chain.calls and source.text()):
            self._finish(value, run)

    def store_link(self, link: str, run: Run) -> None:
        run.values.stored = True
        if absolute := absolute_or_none(self.chain.field, link, run):
            self.store(Verbatim(absolute), run)

    def store_value(self, value: Any, run: Run) -> None:
        if isinstance(value, str):
            self.store(Fragment(value), run)
        elif value is not None:
            self._finish(self.chain.apply_to_value(value, run.page, run.refusals), run)

    def _finish(self, value: Any, run: Run) -> None:
        for function in self.callables:
            value = None if value is None else call_user(function, value, self.path)
        store(self.chain.field, value, run)


def store(name: str, value: Any, run: Run) -> None:
    if name == "url" and isinstance(value, str):
        value = absolute_or_none(name, value, run)
    run.values.store(name, value)


def absolute_or_none(name: str, link: str, run: Run) -> str | None:
    with suppress(ValueError):
        return run.page.absolute(link)
    run.refusals.append(Refusal(name, link, "it is not a well-formed link"))
    return None
