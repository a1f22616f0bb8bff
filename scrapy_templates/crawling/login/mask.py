"""Hides secrets in pages, messages and logs."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable
from html.entities import codepoint2name
from urllib.parse import unquote, unquote_plus

from scrapy_templates.crawling.login.secrets import looks_like_token, named_values, secrets_in

REDACTED = "REDACTED"
# A shorter text would be found in pages by chance.
_SHORTEST_HIDDEN = 6
# A text below this length is hidden only as a whole word.
_SHORTEST_UNMISTAKABLE = 12
_URL = re.compile(r"https?://[^\s<>\"']*[^\s<>\"':,]", re.IGNORECASE)
_URL_USER = re.compile(r"(?<=://)[^/?#\s]+(?=@)")
# Stricter than the names in a request, because a page's "sessionId" or "token" may be its data.
_PAGE_TOKEN = re.compile(
    r"[cx]srf|(authenticity|verification|access|refresh|auth|session)[_-]?token|api[_-]?key|^_token$",
    re.IGNORECASE,
)
# A page may have a token for each of its forms, and one pattern for them all would be slow.
_MOST_SPELLED_TOKENS = 20
_WORD = re.compile(r"""[^\s"'<>&;#?]+""")
_FIELD_TAG = re.compile(r"<(?:input|meta)\b[^<>]*>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s(name|value|content)\s*=\s*["']?([^\s"'>]+)""", re.IGNORECASE)


class Mask(logging.Filter):
    """Replaces secrets with ``REDACTED``, however they are escaped. It also serves as a log filter."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__()
        forms = set()
        for secret in secrets:
            forms |= {secret, unquote(secret), unquote_plus(secret), re.sub(r"\\(.)", r"\1", secret)}
        longest_first = sorted(forms, key=len, reverse=True)
        patterns = [_pattern(form) for form in longest_first if len(form) >= _SHORTEST_HIDDEN]
        self._pattern = re.compile("|".join(patterns)) if patterns else None

    def page(self, text: str) -> str:
        """Hide the known secrets."""
        return self._pattern.sub(REDACTED, text) if self._pattern else text

    def message(self, text: str) -> str:
        """Hide the known secrets, and whatever looks like one in a URL."""
        return _URL.sub(lambda url: _masked_url(url[0]), self.page(text))

    def filter(self, record: logging.LogRecord) -> bool:
        message = record.getMessage()
        if (masked := self.message(message)) != message:
            record.msg, record.args = masked, ()
        if record.exc_info:
            traceback = record.exc_text or logging.Formatter().formatException(record.exc_info)
            record.exc_text = self.message(traceback)
        return True


def _masked_url(url: str) -> str:
    for secret in reversed(secrets_in(url)):
        url = url[: secret.start] + REDACTED + url[secret.start + len(secret.value) :]
    return _URL_USER.sub(REDACTED, url)


def _pattern(secret: str) -> str:
    pattern = "".join(map(_spellings, secret))
    if len(secret) >= _SHORTEST_UNMISTAKABLE:
        return pattern
    return rf"(?:(?<![A-Za-z0-9])|(?<=%[0-9A-F]{{2}})){pattern}(?![A-Za-z0-9])"


def _spellings(character: str) -> str:
    """Return a pattern for a character as it is, and as a URL, HTML or JSON may escape it."""
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    percent = "".join(f"%(?:25)?{byte:02x}" for byte in character.encode(errors="replace"))
    escapes = [percent, f"&#0*{code};", f"&#x0*{code:x};", rf"\\u{code:04x}", rf"\\x{code:02x}"]
    if code in codepoint2name:
        escapes.append(f"&{codepoint2name[code]};")
    if character == " ":
        escapes.append(r"\+")
    return rf"(?:(?i:{'|'.join(escapes)})|\\{{0,3}}{re.escape(character)})"


def without_page_tokens(text: str) -> str:
    """Hide the tokens of ``tokens_in_page``, in time that grows with the page alone."""
    tokens = tokens_in_page(text)
    if len(tokens) <= _MOST_SPELLED_TOKENS:
        return Mask(tokens).page(text)

    def hidden(word: re.Match[str]) -> str:
        name, _, value = word[0].partition("=")
        if value in tokens:
            return f"{name}={REDACTED}"
        return REDACTED if word[0] in tokens else word[0]

    return _WORD.sub(hidden, text)


def tokens_in_page(text: str) -> set[str]:
    """Return the CSRF and access tokens that a page hands to its logged-in user."""
    if not _PAGE_TOKEN.search(text) and "_token" not in text:
        return set()
    named = [(each.name, each.value) for each in named_values(text.replace("'", '"'))]
    for tag in _FIELD_TAG.findall(text):
        attributes = {name.lower(): value for name, value in _ATTRIBUTE.findall(tag)}
        named.append((attributes.get("name", ""), attributes.get("value") or attributes.get("content", "")))
    return {value for name, value in named if _PAGE_TOKEN.search(name) and looks_like_token(value)}
