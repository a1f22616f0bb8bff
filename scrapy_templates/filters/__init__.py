"""The filters that templates, frames and learning share."""

from .chain import Chain, FilterError, Refusal, Refusals, Source, compile_chain
from .registry import Context, UserFilters

__all__ = ["Chain", "Context", "FilterError", "Refusal", "Refusals", "Source", "UserFilters", "compile_chain"]
