"""Templates: source -> tokens -> nodes -> steps -> matches -> records."""

from .template import Template

__all__ = ["Template"]
