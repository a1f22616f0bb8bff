"""The words that a page puts before a value."""

import re
from functools import lru_cache

LONGEST_LABEL = 45


@lru_cache(maxsize=4096)
def could_label(text: str) -> bool:
    return (
        len(text) <= LONGEST_LABEL
        and bool(re.search(r"[^\W\d]{2}", text))
        and len(re.findall(r"\d", text)) < 3
    )
