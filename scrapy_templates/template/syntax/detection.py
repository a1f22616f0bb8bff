"""Tells a template's source from other text."""


def is_source(text: str) -> bool:
    """Whether the text is a template's source, and not the name of a file that holds one."""
    return "<" in text or "${" in text or "\n" in text or not text.strip()
