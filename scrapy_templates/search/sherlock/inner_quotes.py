"""Finds the end of a quoted value that holds its own kind of quote, as "<td class="hit">" does."""

import re

_LONGEST_REST = 1000
_AFTER_A_VALUE = re.compile(r"\s|/?>|$")
# Where the plugin's own syntax certainly goes on. Markup in a marker has attributes too, but not these.
_PLUGIN_SYNTAX = re.compile(
    r"\n|(?:start|end|resulttype|charset|encoding)\s*=|<(?:input(?:next|prev)|interpret|/search)\b",
    re.IGNORECASE,
)
_ANY_SYNTAX = re.compile(r"[\n=<>#]")
# What a value ends with when it lacks its closing quote, and has run up to the quote that opens the next.
_NEXT_ATTRIBUTE = re.compile(r"\s(?:name|value|action|method|factor|\w+(?:start|end))\s*=\s*$", re.IGNORECASE)


def end_of_value(source: str, text: str, quote_at: int) -> int | None:
    """Return the offset after a value's last quote, or None if the quote at ``quote_at`` is that one.

    ``text`` is the value from its opening quote up to ``quote_at``.
    """
    quote = source[quote_at]
    rest = source[quote_at + 1 : quote_at + _LONGEST_REST]
    if "<" not in text and _NEXT_ATTRIBUTE.search(text[-_LONGEST_REST:]):
        return None
    words = _before(_ANY_SYNTAX, rest)
    is_markup = "<" in text or text.endswith(("=", "\\"))
    # After a value's true end come a space or ">", and no other quote until an "=" has.
    comment_follows = rest.startswith("#") and not text.endswith("=")
    goes_on = quote in words or not (_AFTER_A_VALUE.match(rest) or comment_follows)
    if is_markup and goes_on:
        later = _places_after(quote, _before(_PLUGIN_SYNTAX, rest))
        # In markup, inner quotes come in pairs, so every second later quote is the likeliest end.
        candidates = [*later[1::2], *later[::2]]
    else:
        candidates = _places_after(quote, words)[::-1]
    for place in candidates:
        if _AFTER_A_VALUE.match(rest, place):
            return quote_at + 1 + place
    return None


def _before(stop: re.Pattern[str], text: str) -> str:
    found = stop.search(text)
    return text[: found.start()] if found else text


def _places_after(quote: str, text: str) -> list[int]:
    return [found.end() for found in re.finditer(quote, text)]
