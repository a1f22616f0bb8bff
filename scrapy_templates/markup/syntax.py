"""What a tag, a comment and a script look like.

Once a tag's name has matched, the rest of its pattern cannot fail, so no input makes it backtrack.
"""

import re
from collections.abc import Iterator

from .dialect import Dialect
from .names import RAW_TEXT, TEXT_ONLY

# A tag, comment, declaration or CDATA. The groups of TOKEN are "name" (a tag's only), "closing" (the slash
# of an end tag), "empty" (the slash of "/>") and "cdata" (its text).
Token = re.Match[str]

FLAGS = re.ASCII | re.DOTALL
END_OF_NAME = r"(?![^\s/<>])"
VALUE = r"""=\s*(?:"[^"]*"?|'[^']*'?|[^\s<>]*)"""
CAPTURED_VALUE = r"""=\s*(?:"([^"]*)"?|'([^']*)'?|([^\s<>]*))"""
ATTRIBUTE = rf"[^\s/<>=]+(?:{VALUE})?|{VALUE}"
# A tag that lacks its ">" ends at the next "<", so that the next tag is not lost.
END_OF_TAG = r"(?:>|[\s/]*(?P<empty>/)>|[\s/]*>?)"
AFTER_NAME = rf"(?:[\s/]*(?:{ATTRIBUTE}))*{END_OF_TAG}"
COMMENT = r"!--(?:-?>|[^-]*.*?(?:--!?>|\Z))"

TOKEN = re.compile(
    rf"<(?:(?P<closing>/)?(?P<name>[a-zA-Z][^\s/<>]*){AFTER_NAME}"
    rf"|{COMMENT}|!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)|[!?][^<>]*>?)",
    FLAGS,
)
_NAMED_VALUE = re.compile(rf"([^\s/<>=]+)(?:\s*{CAPTURED_VALUE})?|{VALUE}", FLAGS)


def fold(name: str) -> str:
    """A name as it is compared: only ASCII names ignore letter case."""
    return name.lower() if name.isascii() else name


def caseless(name: str) -> str:
    """A pattern for a name in any letter case, which runs faster than one under re.IGNORECASE."""
    return "".join(f"[{c}{c.upper()}]" if "a" <= c <= "z" else re.escape(c) for c in name)


def name_of(token: Token) -> str:
    """A tag's folded name; empty for a comment, a declaration or CDATA."""
    return fold(token["name"] or "")


def attributes(tag: Token) -> dict[str, str]:
    """A tag's attributes, their values as written. Of two with one name, the first counts."""
    found: dict[str, str] = {}
    for name, double, single, bare in _NAMED_VALUE.findall(tag.string, tag.end("name"), tag.end()):
        if name:
            found.setdefault(fold(name), double or single or bare)
    return found


def resume_after(token: Token, end: int, dialect: Dialect | None = None) -> int:
    """Where markup goes on after a token: past the inside of an element that holds only text."""
    name = (token["name"] or "").lower()
    if name not in TEXT_ONLY or token["closing"] or token["empty"]:
        return token.end()
    dialect = dialect or Dialect(token.string, is_excerpt=True)
    return min(end, dialect.end_of_text(name, token.end()))


def scan(
    markup: str, start: int = 0, end: int | None = None, dialect: Dialect | None = None
) -> Iterator[tuple[str, Token | None]]:
    """Each token with the text before it, and then the last text with None.

    The content of a script or style is left out. With no ``dialect``, the markup is read as an excerpt.
    """
    end = len(markup) if end is None else end
    text_start = start
    while token := TOKEN.search(markup, start, end):
        yield markup[text_start : token.start()], token
        text_start = start = token.end()
        if (name := (token["name"] or "").lower()) in TEXT_ONLY:
            dialect = dialect or Dialect(markup, is_excerpt=True)
            start = resume_after(token, end, dialect)
            if name in RAW_TEXT:
                text_start = start
    yield markup[text_start:end], None
