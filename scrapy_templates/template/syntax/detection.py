"""Tells a template's source from other text."""


def is_source(text: str) -> bool:
    """Whether the text is a template's source, and not the name of a file that holds one."""
    return "<" in text or has_captures(text) or "\n" in text or not text.strip()


def has_captures(text: str) -> bool:
    """Whether the text marks a field, which tells a template for XML pages from a frame's XML scaffold."""
    return "${" in text
