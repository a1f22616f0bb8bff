"""Splits a copied command into words, as bash or Windows' cmd would. Nothing is run or expanded."""

from __future__ import annotations

import re

_CMD_SIGNS = re.compile(r'\A\s*curl\.exe\s+"|\s\^"|\s\^[ \t]*\n', re.IGNORECASE)
_BASH_SIGNS = re.compile(r"""\A[^"]*'""")
_BASH_PIECE = re.compile(
    r"""(?P<space>\s+|\\[ \t]*(?:\n|\Z)|(?<!\S)\\(?=\s)|(?<!\S)\#[^\n]*|;(?=\s|\Z))
    | \$'(?P<escaped>(?:[^'\\]|\\.)*)'
    | '(?P<single>[^']*)'
    | "(?P<double>(?:[^"\\]|\\.)*)"
    | \\(?P<character>.)
    | (?P<plain>[^\s'"\\$;]+|\$(?!')|;)""",
    re.VERBOSE | re.DOTALL,
)
_SHELL_VARIABLE = re.compile(r"(?<!\\)\$(?:\{?[A-Z_]{2}|\()")
_ESCAPE = re.compile(r"((?:\\x[0-9a-fA-F]{1,2})+)|\\u([0-9a-fA-F]{1,4})|\\([0-7]{1,3})|\\(.)", re.DOTALL)
_CONTROLS = dict(zip("abefnrtv\\'\"?", "\a\b\x1b\f\n\r\t\v\\'\"?", strict=True))
_CMD_CARET = re.compile(r'(?P<quoted>"[^"]*")|\^[ \t]*\n(?P<line_break>\n?)|\^(?P<escaped>.)')
_CMD_PIECE = re.compile(r'\\[\\"]|""|.', re.DOTALL)
_UNCLOSED = "a quote is never closed; copy the whole command again"


def words_of(command: str) -> list[str]:
    """Return the command's words. Raise ``ValueError`` if it is cut short or needs a shell's help."""
    if _CMD_SIGNS.search(command) and not _BASH_SIGNS.match(command):
        return _cmd_words(command)
    return _bash_words(command)


def _bash_words(command: str) -> list[str]:
    words: list[list[str]] = [[]]
    position = 0
    while position < len(command):
        piece = _BASH_PIECE.match(command, position)
        if piece is None:
            raise ValueError(_UNCLOSED)
        if piece.lastgroup == "space":
            words.append([])
        else:
            words[-1].append(_bash_text(piece))
        position = piece.end()
    return ["".join(pieces) for pieces in words if pieces]


def _bash_text(piece: re.Match[str]) -> str:
    kind = piece.lastgroup or ""
    text = piece[kind]
    if kind == "escaped":
        halves = _ESCAPE.sub(_unescaped, text)  # Browsers write an emoji as two \u escapes.
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    is_bare_variable = kind == "plain" and _SHELL_VARIABLE.match(piece.string, piece.start())
    if is_bare_variable or (kind == "double" and _SHELL_VARIABLE.search(text)):
        raise ValueError("it uses a shell variable or command; put the value in its place")
    return re.sub(r'\\([$`"\\])|\\\n', r"\1", text) if kind == "double" else text


def _unescaped(escape: re.Match[str]) -> str:
    """Read one escape of ``$'...'``."""
    hex_bytes, code, octal, letter = escape.groups()
    if hex_bytes:
        data = bytes(int(byte, 16) for byte in hex_bytes.split("\\x")[1:])
        try:
            return data.decode()
        except UnicodeDecodeError:  # Firefox writes "é" as \xe9.
            return data.decode("latin-1")
    if code or octal:
        return chr(int(code, 16) if code else int(octal, 8))
    return _CONTROLS.get(letter, escape[0])


def _cmd_words(command: str) -> list[str]:
    """Remove cmd's carets, and then split at the spaces outside quotes."""
    line = _CMD_CARET.sub(r"\g<quoted>\g<line_break>\g<escaped>", command)
    words: list[list[str]] = [[]]
    is_quoted = False
    for piece in _CMD_PIECE.findall(line):
        if piece == '"':
            is_quoted = not is_quoted
            words[-1].append("")
        elif piece == '""':
            words[-1].append('"' if is_quoted else "")
        elif piece.isspace() and not is_quoted:
            words.append([])
        else:
            words[-1].append(piece[-1])
    if is_quoted:
        raise ValueError(_UNCLOSED)
    return ["".join(pieces) for pieces in words if pieces]
