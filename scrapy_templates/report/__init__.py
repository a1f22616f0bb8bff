"""The match report: one HTML file that shows what was captured where."""

from .document import is_report, render
from .trial import Trial

__all__ = ["Trial", "is_report", "render"]
