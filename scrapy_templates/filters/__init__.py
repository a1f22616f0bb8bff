"""The filters that templates, frames and learning share."""

from .chain import Chain, Defaulted, Refusal, Refusals, Source
from .compiler import FilterError, compile_chain
from .registry import Context, UserFilters

__all__ = [
    "Chain",
    "Context",
    "Defaulted",
    "FilterError",
    "Refusal",
    "Refusals",
    "Source",
    "UserFilters",
    "compile_chain",
]
