"""What a tag, a comment and a script look like.

Once a tag's name has matched, the rest of its pattern cannot fail, so no input makes it backtrack.
"""

import re
from collections.abc import Iterator

from .names import RAW_TEXT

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


_RAW_TEXT_ENDS = {name: re.compile(rf"</{caseless(name)}{END_OF_NAME}", FLAGS) for name in RAW_TEXT}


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


def resume_after(token: Token, end: int) -> int:
    """Where markup goes on after a token: past the inside of a script or style."""
    closer = _RAW_TEXT_ENDS.get((token["name"] or "").lower())
    if closer is None or token["closing"] or token["empty"]:
        return token.end()
    found = closer.search(token.string, token.end(), end)
    return found.start() if found else end


def scan(markup: str, start: int = 0, end: int | None = None) -> Iterator[tuple[str, Token | None]]:
    """Each token with the text before it, and then the last text with None."""
    end = len(markup) if end is None else end
    while token := TOKEN.search(markup, start, end):
        yield markup[start : token.start()], token
        start = resume_after(token, end)
    yield markup[start:end], None
