"""The charsets that a plugin names, for its query and for its results page."""

import re

from w3lib.encoding import html_to_unicode, resolve_encoding

from scrapy_templates.markup import Page, PageLike

from .tags import Tag

# Mac OS numbered its text encodings, and queryEncoding and resultEncoding hold those numbers.
_BY_NUMBER = {
    0: "mac-roman",
    1: "shift_jis",
    2: "big5",
    3: "euc-kr",
    6: "mac-greek",
    7: "mac-cyrillic",
    25: "gb2312",
    35: "mac-turkish",
    **{512 + part: f"iso-8859-{part}" for part in range(1, 10)},
    1049: "cp864",
    1280: "windows-1252",
    1281: "windows-1250",
    1282: "windows-1251",
    1283: "windows-1253",
    1284: "windows-1254",
    1285: "windows-1255",
    1286: "windows-1256",
    1536: "us-ascii",
    1584: "gb2312",
    1585: "gbk",
    1600: "euc-kr",
    2080: "iso-2022-jp",
    2112: "iso-2022-kr",
    2336: "euc-jp",
    2352: "gb2312",
    2368: "euc-kr",
    2561: "shift_jis",
    2562: "koi8-r",
    2563: "big5",
    2565: "hz",
    134217984: "utf-8",
}


def query_charset(search: Tag) -> str:
    """Return the charset in which a <search> tag says to send the fields."""
    name = search.get("queryCharset").strip() or _numbered(search, "queryEncoding", "queryCharset") or "utf-8"
    charset = _codec(name)
    if charset is None:
        search.fail(f'unknown charset "{name}"; use one such as "utf-8" or "windows-1252"', "queryCharset")
    return charset


def result_charset(interprets: list[Tag]) -> str | None:
    """The first charset that an <interpret> names. A page has only one."""
    for tag in interprets:
        if name := tag.get("charset").strip() or _numbered(tag, "resultEncoding", "charset"):
            if charset := _codec(name):
                return charset
            tag.warn(f'unknown charset "{name}", which is ignored', "charset")
    return None


def read_in_charset(page: PageLike, url: str | None, charset: str | None) -> Page:
    """Decode a page in the plugin's charset, unless its bytes show that the site uses another."""
    as_declared = page if isinstance(page, Page) else Page(page, url)
    body = getattr(page, "body", page)
    if charset is None or not isinstance(body, bytes):
        return as_declared
    is_utf8 = not body.isascii() and as_declared.text.encode(errors="replace") == body
    if is_utf8:
        return as_declared
    _, text = html_to_unicode(f"charset={charset}", body)
    if "\ufffd" in text and "\ufffd" not in as_declared.text:
        return as_declared
    return Page(text, as_declared.url)


def _numbered(tag: Tag, attribute: str, alternative: str) -> str | None:
    """Return the charset for a Mac OS number. ``alternative`` is the attribute that takes a name."""
    number = tag.get(attribute).strip()
    if not re.fullmatch("[0-9]{1,10}", number):
        return None
    if int(number) not in _BY_NUMBER:
        tag.warn(f"unknown {attribute} {number}, which is ignored; give its name as {alternative}", attribute)
    return _BY_NUMBER.get(int(number))


def _codec(name: str) -> str | None:
    """Return Python's name for a charset, or None if it has no such text encoding."""
    try:
        charset = resolve_encoding(name) or name
        "a".encode(charset)
    except (LookupError, ValueError):
        return None
    return charset
