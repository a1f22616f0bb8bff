"""The words that a page puts before a value."""

import re
from functools import lru_cache

from scrapy_templates.learning.page.tree import Node

LONGEST_LABEL = 45
# "3 days ago" in common languages. Neighbouring records often share one, and tomorrow none has it.
_RELATIVE_DATE = re.compile(
    r"\w \w+ (?:ago|geleden|fa|sedan|siden|temu|назад)\b|\d\w+ ago\b|\b(?:vor|il y a|hace|há) \d+ \w"
    r"|\d\w{1,3}前|^(?:just now|yesterday|today)(?:,| at\b|$)",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def could_label(text: str) -> bool:
    return (
        len(text) <= LONGEST_LABEL
        and bool(re.search(r"[^\W\d]{2}", text))
        and len(re.findall(r"\d", text)) < 3
        and (text.endswith(":") or not _RELATIVE_DATE.search(text))
    )


def could_be_label(node: Node) -> bool:
    """Whether an element's text could be a label. That of a ``<time>`` is a value in any language."""
    if not (node.has_end and 0 < node.size <= LONGEST_LABEL and could_label(node.text)):
        return False
    return all(each.name != "time" for each in [node, *node.ancestors(), *node.descendants()])
