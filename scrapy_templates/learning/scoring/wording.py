"""Words and names that only one example vouches for may belong to its record, not to the layout."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scrapy_templates.learning.candidates.pieces import has_capture
from scrapy_templates.learning.candidates.rule import Rule
from scrapy_templates.learning.page.names import words_in
from scrapy_templates.learning.page.tree import bare
from scrapy_templates.learning.scoring.samples import Sample, Stretch
from scrapy_templates.template.syntax.nodes import Text, walk

# A longer value has so many words that a label's may be among them by chance.
_LONGEST_NAME = 100
_MOST_COMPARED = 20
# The values of these attributes come from a vocabulary or a heading.
_NOT_FROM_RECORDS = ("itemprop", "property", "itemtype", "under")


class Phrase(NamedTuple):
    """Words of the page that a rule spells out."""

    text: str
    # Whether the page marks them as a label, by a colon or by their tag.
    is_marked: bool


def phrases_of(rule: Rule) -> Iterator[Phrase]:
    """Those between tags, and those around a value in an attribute."""
    for piece in rule.pieces:
        patterns = [piece.parts, *(parts for _, parts in piece.attributes if has_capture(parts))]
        patterns += [node.parts for node in walk(piece.finished) if isinstance(node, Text) and not node.raw]
        for parts in patterns:
            is_label = rule.anchor == "after_marked_label" and not has_capture(parts)
            for text in parts:
                if isinstance(text, str) and re.search(r"[^\W\d]{2}", text):
                    ends_in_colon = text.rstrip().endswith(":") and len(text.split()) <= 3
                    yield Phrase(text, is_label or ends_in_colon)


def wording_features(rule: Rule, own: Sample, others: Sequence[Stretch]) -> dict[str, float]:
    """``own`` is the example that suggests the rule, and ``others`` are all the other rows or pages."""
    values = [str(value) for value in [*own.beside, *own.values]]
    texts = [stretch.letters for stretch in others[:_MOST_COMPARED]]
    unshared = [each for each in phrases_of(rule) if not any(bare(each.text) in text for text in texts)]
    is_unmarked = any(not phrase.is_marked for phrase in unshared)
    # Words beside a number are likely its unit, and words beside words likely more of the same.
    is_number = all(len(str(value)) < 16 and re.search(r"\d", str(value)) for value in own.values)
    return {
        "name_from_the_record": _has_name_from(rule, own, values),
        "words_of_a_value": any(_is_from(phrase, values) for phrase in unshared),
        "label_is_a_value": any(bare(phrase.text) == bare(value) for phrase in unshared for value in values),
        "words_beside_number" if is_number else "words_of_one_example": is_unmarked,
        "words_that_others_lack": is_unmarked and bool(texts),
    }


def _is_from(phrase: Phrase, values: Sequence[str]) -> bool:
    """Whether it holds a shown value or, unless it is marked as a label, only words of one."""
    words = _words(phrase.text)
    for value in values:
        if len(bare(value)) > 2 and bare(value) in bare(phrase.text):
            return True
        if words and not phrase.is_marked and len(value) < _LONGEST_NAME and words <= _words(value):
            return True
    return False


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]{3,}", text.casefold()))


def _has_name_from(rule: Rule, own: Sample, values: Sequence[str]) -> bool:
    """Whether an id or class is made from a value or from the page's heading, as ``id="leek-soup"`` is."""
    headings = [heading.text for heading in own.stretch.tree.headings]
    sources = [
        words_in(text) for text in [*values, *headings] if len(text) < _LONGEST_NAME and "/" not in text
    ]
    for piece in rule.pieces:
        for name, parts in piece.attributes:
            if has_capture(parts) or name in _NOT_FROM_RECORDS:
                continue
            words = words_in(str(parts[0]))
            if any(source and (source <= words or len(source & words) > 1) for source in sources):
                return True
    return False
