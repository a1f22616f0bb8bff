"""Writes templates: from example values, or from pages alone."""

from .from_examples import learn
from .from_pages import infer
from .likeness import classify
from .repairing import repair

__all__ = ["classify", "infer", "learn", "repair"]
