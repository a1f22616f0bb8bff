"""The text of markup: entities decoded, tags left out, and scripts and styles with them."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from .dialect import Dialect
from .names import BLOCK, INLINE, RAW_TEXT
from .syntax import COMMENT, END_OF_NAME, FLAGS, Token, caseless, fold, name_of, scan

# Bounded, because html.unescape raises on a number of thousands of digits.
ENTITY = re.compile(r"&(?:#[0-9]{1,20}|#[xX][0-9a-fA-F]{1,20}|[A-Za-z][A-Za-z0-9]{0,31});?")
_ENTITY_IN_ATTRIBUTE = re.compile(rf"&(?![A-Za-z0-9]{{1,32}}=){ENTITY.pattern[1:]}")
# The tags that put no space in the text.
_SILENT = INLINE | RAW_TEXT
_REST_OF_TAG = r"""(?:>|[\s/][^<>=]*(?:=(?:"[^"<]*"|'[^'<]*'|[^\s<>"'][^\s<>]*(?![^\s<>]))[^<>=]*)*>)"""
_RAW_ELEMENTS = "|".join(
    rf"{name}{_REST_OF_TAG}(?<!/>)[^<]*(?:<(?!/{name}{END_OF_NAME})[^<]*)*(?:</{name}>)?"
    for name in map(caseless, sorted(RAW_TEXT))
)
# Markup that always gives either a space or nothing, whatever is around it. That leaves out CDATA, <sup>
# and the elements that hold only text. Group 1 is a tag's name.
_SIMPLE_MARKUP = re.compile(
    rf"<(?:/?(?![sStTxX](?i:cript|tyle|up|itle|extarea|mp))([a-zA-Z][a-zA-Z0-9]*){_REST_OF_TAG}"
    rf"|{_RAW_ELEMENTS}|{COMMENT}|![a-zA-Z][^<>]*>)",
    FLAGS,
)
_SCRIPT = caseless("script")
# A script that holds "<!--", which may not end at its first end tag.
_ESCAPED_SCRIPT = re.compile(rf"<{_SCRIPT}[^<]*(?:<(?!{_SCRIPT}|/{_SCRIPT}[\s/>]|!--)[^<]*)*<!--", FLAGS)


def collapse(text: str) -> str:
    """The text trimmed, with each run of white space made one space."""
    return " ".join(text.split())


def decode_entities(text: str) -> str:
    """Decode the entities of text that stands between tags."""
    return ENTITY.sub(_decode_in_text, text) if "&" in text else text


def decode_attribute(value: str) -> str:
    """Decode as a browser does in an attribute, where the "&copy=1" of a URL is no entity."""
    return _ENTITY_IN_ATTRIBUTE.sub(_decode_in_attribute, value) if "&" in value else value


def _decode_in_text(entity: re.Match[str]) -> str:
    return html5.get(entity[0][1:]) or html.unescape(entity[0])


def _decode_in_attribute(entity: re.Match[str]) -> str:
    name = entity[0][1:]
    return html.unescape(entity[0]) if name[0] == "#" else html5.get(name, entity[0])


def text_of(markup: str) -> str:
    """The text of some markup, with white space collapsed."""
    if "<" in markup or "&" in markup:
        markup = written_text(markup)
    return " ".join(markup.split())


def written_text(markup: str) -> str:
    """The text with its white space left as it is."""
    if "<" not in markup:
        return decode_entities(markup)
    if "<!--" in markup and _ESCAPED_SCRIPT.search(markup):
        return _text_token_by_token(markup)
    # Splitting puts text at the even indexes, and a tag's name or None at the odd ones.
    parts = _SIMPLE_MARKUP.split(markup)
    parts[1::2] = [" " if name and name.lower() not in INLINE else "" for name in parts[1::2]]
    text = "".join(parts)
    if "<" in text:  # Some of the markup was not simple.
        return _text_token_by_token(markup)
    return "".join(map(decode_entities, parts)) if "&" in text else text


def _text_token_by_token(markup: str) -> str:
    return "".join([piece for piece, _ in pieces(markup)])


def lines_of(markup: str) -> list[str]:
    """The text as lines, which end at each ``<br>`` and block tag. Empty lines are left out."""
    lines: list[list[str]] = [[]]
    for piece, token in pieces(markup):
        lines[-1].append(piece)
        name = name_of(token) if token else ""
        if name == "br" or name in BLOCK:
            lines.append([])
    texts = [collapse("".join(line)) for line in lines]
    return [text for text in texts if text]


def pieces(
    markup: str, start: int = 0, end: int | None = None, dialect: Dialect | None = None
) -> Iterator[tuple[str, Token | None]]:
    """The text of markup piece by piece: each token, with the text before it and any that it gives itself.

    The text after the last token comes with None.
    """
    # ``raised`` says that a <sup> tag has followed a digit. A space keeps 12<sup>99</sup> from being 1299.
    after_digit = raised = in_xmp = False
    for run, token in scan(markup, start, end, dialect):
        piece = run if in_xmp else decode_entities(run)
        name = token and token["name"]
        if token and not name:
            piece += token["cdata"] or ""
        if piece:
            if raised and piece[0].isdigit():
                piece = " " + piece
            after_digit, raised = piece[-1].isdigit(), False
        if token and name:
            name = fold(name)
            in_xmp = name == "xmp" and not (token["closing"] or token["empty"])
            if name not in _SILENT:
                piece += " "
                after_digit = raised = False
            elif name == "sup":
                raised = after_digit
        yield piece, token
