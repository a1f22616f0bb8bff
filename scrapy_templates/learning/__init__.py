"""Writes templates: from example values, or from pages alone."""

from .infer import infer
from .learn import learn
from .likeness import classify

__all__ = ["classify", "infer", "learn"]
