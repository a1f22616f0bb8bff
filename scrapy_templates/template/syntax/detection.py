"""Tells a template's source from other text."""

import re

# Pasted JSON, in which no field may be marked yet. A file's name may start with a bracket, but not so.
_JSON_START = re.compile(r"""[\s\[]*\{\s*["']""")


def is_source(text: str) -> bool:
    """Whether the text is a template's source, and not the name of a file that holds one."""
    if _JSON_START.match(text):
        return True
    return "<" in text or has_captures(text) or "\n" in text or not text.strip()


def has_captures(text: str) -> bool:
    """Whether the text marks a field, which tells a template for XML pages from a frame's XML scaffold."""
    return "${" in text
