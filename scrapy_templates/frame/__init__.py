"""Frames: small programs of opcodes, for pages that defeat a template."""

from .frame import Frame, as_frame

__all__ = ["Frame", "as_frame"]
