"""Templates: source -> tokens -> nodes -> steps -> matches -> records."""

from .template import Extraction, Template

__all__ = ["Extraction", "Template"]
