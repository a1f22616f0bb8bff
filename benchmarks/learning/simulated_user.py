"""A user who knows a list's true records, finds them on the page, and sees where the learner differs."""

import math
from collections import Counter
from dataclasses import dataclass
from dataclasses import field as dataclass_field
from difflib import SequenceMatcher

from tasks import squeezed

from scrapy_templates import Place
from scrapy_templates.learning.page.spots import find_spots
from scrapy_templates.learning.page.tree import Tree, common_ancestor


@dataclass(frozen=True)
class Action:
    """``verb`` is "pick", "reject" or "has_none"."""

    verb: str
    field: str | None
    place: Place
    remark: str = dataclass_field(default="", compare=False)

    @property
    def page(self):
        return self.place.page

    def apply(self, learner):
        if self.verb == "has_none":
            learner.has_none(self.field, self.place)
        else:
            getattr(learner, self.verb)(self.place, self.field)

    def __str__(self):
        return f"{self.verb} {self.field or 'row'} on page {self.page} at {self.place.start}: {self.remark}"


class PageTruth:
    """A page's true records. The truth has no positions, so those of its values are worked out here.

    A value may be on the page many times. The one that is meant is near the rest of its record, and in the
    same kind of element as the field's other values.
    """

    def __init__(self, number, html, records):
        self.number, self.records, self._tree = number, records, Tree(html)
        self._names = list(records[0])
        values = {value for record in records for value in record.values()}
        self._spots = {value: self._visible_spots(value) for value in values}
        # For each field: how many of its different values each kind of place holds.
        self._kinds = {
            name: Counter(
                kind
                for value in {record[name] for record in records}
                for kind in set(map(_kind_of, self._spots[value]))
            )
            for name in self._names
        }
        self._anchors = self._find_anchors()

    def _visible_spots(self, value):
        spots = find_spots(self._tree, value) if squeezed(value) else []
        return [spot for spot in spots if spot.node.name not in ("meta", "link", "title")]

    def _preference(self, name, spot):
        """Lower for a usual kind of place; then for a whole value, and for what a visitor sees."""
        usual = 2 * self._kinds[name][_kind_of(spot)] >= max(self._kinds[name].values())
        return not usual, spot.attribute not in (None, "href", "src"), not spot.is_whole

    def _find_anchors(self):
        """One place for each record, in order. The most varied field gives them; the others fill its gaps."""
        anchors = [None] * len(self.records)
        for name in sorted(self._names, key=lambda name: -max(self._kinds[name].values(), default=0)):
            after = -1
            for index, record in enumerate(self.records):
                if anchors[index] is None:
                    before = next((_offset(each) for each in anchors[index:] if each), math.inf)
                    spots = [spot for spot in self._spots[record[name]] if after < _offset(spot) < before]
                    anchors[index] = min(
                        spots, key=lambda spot: (self._preference(name, spot), _offset(spot)), default=None
                    )
                after = _offset(anchors[index]) if anchors[index] else after
        return anchors

    def click(self, index, name, remark=""):
        """A click on a true value; None if it is not on the page."""
        value, anchor = self.records[index][name], self._anchors[index]
        if not (self._spots[value] and anchor):
            return None
        neighbours = [
            each for each in self._anchors[max(0, index - 1) : index + 2] if each and each != anchor
        ]

        def badness(spot):
            depth, gap = _distance(spot, anchor)
            # A place that shares no smaller element with its record than with the next one is in no row.
            is_outside = any(_distance(spot, other)[0] <= depth for other in neighbours)
            return is_outside, *self._preference(name, spot), depth, gap

        return Action("pick", name, self._place(min(self._spots[value], key=badness), value), remark)

    def _place(self, spot, value):
        node = spot.node
        if spot.is_whole:
            return Place(self.number, node.start, spot.attribute)
        before = "" if spot.attribute else self._tree.letters[node.first : spot.last - 1]
        return Place(self.number, node.start, spot.attribute, value, before.count(squeezed(value)))

    def first_click(self, name):
        return next(filter(None, (self.click(index, name) for index in range(len(self.records)))), None)

    def _rows(self, records):
        return [tuple(squeezed(record.get(name)) for name in self._names) for record in records]

    def is_given_by(self, learner):
        """The order does not count, since the truth of some pages is not in theirs."""
        return Counter(self._rows(learner.records(self.number))) == Counter(self._rows(self.records))

    def mistakes(self, learner):
        """Yield the correction of each mistake, in page order."""
        hits = learner.result(self.number).hits
        given, true = self._rows(hit.record for hit in hits), self._rows(self.records)
        for kind, start, end, first, last in SequenceMatcher(None, given, true, autojunk=False).get_opcodes():
            if kind == "equal":
                continue
            spare = list(range(start, end))
            for index in range(first, last):
                twin = self._twin(index, [given[each] for each in spare], true)
                if twin is None:
                    clicks = (self.click(index, name, "the row is missing") for name in self._names)
                    yield next(filter(None, clicks), None)
                    continue
                yield from (self._rejection(learner, hits[each]) for each in spare[:twin])
                yield from self._corrections(learner, hits[spare[twin]], index)
                del spare[: twin + 1]
            yield from (self._rejection(learner, hits[each]) for each in spare)

    def _twin(self, index, rows, true):
        """Which of the given rows is meant for a true one: it shares a value, and is no more like another."""

        def shared(row, other):
            return sum(
                bool(one) and (one in two or two in one) and bool(two)
                for one, two in zip(row, other, strict=True)
            )

        for rank, row in enumerate(rows):
            if 0 < shared(row, true[index]) == max(shared(row, other) for other in true):
                return rank
        return None

    def _corrections(self, learner, hit, index):
        for name, value in self.records[index].items():
            given = hit.record.get(name)
            if squeezed(given) == squeezed(value):
                continue
            remark = f"{str(given)[:50]!r}, not {str(value)[:50]!r}"
            if squeezed(value):
                yield self.click(index, name, remark)
            elif place := self._place_in(learner, hit):
                yield Action("has_none", name, place, remark)

    def _rejection(self, learner, hit):
        place = self._place_in(learner, hit)
        return place and Action("reject", None, place, str(hit.record)[:100])

    def _place_in(self, learner, hit):
        places = (
            learner.place_of(capture, self.number) for capture in reversed(hit.captures) if capture.text
        )
        return next(filter(None, places), None)


def _kind_of(spot):
    return spot.attribute, spot.is_whole, *(node.name for node in [spot.node, *spot.node.ancestors()][:4])


def _offset(spot):
    """About where a spot is in the markup."""
    if spot.attribute or spot.is_whole:
        return spot.node.start
    return max([spot.node.start, *(child.end for child in spot.node.children if child.last <= spot.first)])


def _distance(spot, other):
    """Less for a deeper element around both, and then for less markup between them."""
    return -common_ancestor(spot.node, other.node).depth, abs(_offset(spot) - _offset(other))


def first_mistake(learner, truths, tried):
    """The first correction that can be made and has not been tried, or None."""
    if not learner.is_list and learner.fields and (switch := Switch()) not in tried:
        return switch
    for truth in truths:
        for action in () if truth.is_given_by(learner) else truth.mistakes(learner):
            if action and action not in tried:
                return action
    return None


@dataclass(frozen=True)
class Switch:
    """The user says that the page is a list."""

    page: int = 0

    def apply(self, learner):
        learner.set_list(True)
