"""Templates: source -> nodes (syntax/) -> program -> matches (engine/) -> records."""

from .records import RecordMatch
from .template import Template

__all__ = ["RecordMatch", "Template"]
