"""Frames: small programs of opcodes, for pages that defeat a template."""

from .frame import Frame, FrameResult
from .hits import Hit

__all__ = ["Frame", "FrameResult", "Hit"]
