"""Whether the words that a rule spells out are the layout's. A label is text that the other rows have too."""

from collections.abc import Sequence

from scrapy_templates.learning.candidates.pieces import has_capture
from scrapy_templates.learning.candidates.rule import Rule
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.tree import bare
from scrapy_templates.learning.scoring.weights import WEIGHTS

# With no other row to vouch for it, only the form of a label does.
_MARKED_ANCHORS = ("after_marked_label", "after_words_with_colon")
# Words that so many rows have, or this share of them, are not one record's own.
_ENOUGH_ROWS, _ENOUGH_SHARE = 3, 0.4


class Wording:
    """``rows`` are the shown rows and those that rules are tried on."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._texts = [
            " ".join([row.letters, *(cell.text for cell in row.shared_cells)]).casefold() for row in rows
        ]
        self._holders: dict[tuple[str, bool], frozenset[int]] = {}

    def rows_that_have(self, rule: Rule) -> int:
        """How many of the rows have all the text that a rule spells out."""
        holders = frozenset(range(len(self._rows)))
        for piece in rule.pieces:
            patterns = [
                (piece.parts, False),
                *((parts, True) for _, parts in piece.attributes if has_capture(parts)),
            ]
            for parts, is_attribute in patterns:
                for part in parts:
                    if isinstance(part, str):
                        holders &= self._holders_of(part, is_attribute)
        return len(holders)

    def is_vouched_for(self, rule: Rule) -> bool:
        enough = min(_ENOUGH_ROWS, max(2, _ENOUGH_SHARE * len(self._rows)), len(self._rows))
        return self.rows_that_have(rule) >= enough or rule.anchor in _MARKED_ANCHORS

    def promise(self, rule: Rule) -> float:
        """A guess at a rule's doubt before it is tried, to put rules in order."""
        lacking = 1 - self.rows_that_have(rule) / len(self._rows)
        own_words = WEIGHTS["words_that_others_lack"] * (not self.is_vouched_for(rule))
        return rule.doubt + WEIGHTS["place_missing"] * lacking + own_words

    def _holders_of(self, text: str, is_attribute: bool) -> frozenset[int]:
        if (text, is_attribute) not in self._holders:
            if is_attribute:
                has_it = [text.strip() in row.attribute_values for row in self._rows]
            else:
                has_it = [bare(text).casefold() in letters for letters in self._texts]
            self._holders[text, is_attribute] = frozenset(index for index, has in enumerate(has_it) if has)
        return self._holders[text, is_attribute]
