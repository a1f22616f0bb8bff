"""The filters that templates, frames and learning share."""

from .chain import Chain, Defaulted, FilterError, Refusal, Refusals, Source, compile_chain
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
