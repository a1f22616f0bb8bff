"""Keeps a value from being taken twice: alone and with its label, or alone and in its list."""

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.alignment.elements import lineage
from scrapy_templates.learning.alignment.fields import Field, Place
from scrapy_templates.learning.page.tree import Node


class Claims:
    """The places that fields have taken."""

    def __init__(self) -> None:
        self._places: set[object] = set()
        self._members: set[Node] = set()
        self.members_of_long_lists: set[Node] = set()
        # Each page and letter at which a labelled value starts.
        self._labelled_starts: set[object] = set()

    def add(self, field: Field) -> None:
        for places in field.places.values():
            self._places.update(place.identity for place in places)
            first = places[0]
            if field.is_list:
                self._members.update(place.node for place in places)
                # The members together, as the text after their label.
                self._places.add(Place(first.node, first.first, places[-1].last).identity)
                if len(places) >= tuning.LONG_LIST:
                    self.members_of_long_lists.update(place.node for place in places)
            elif field.label:
                self._labelled_starts.add((first.node.tree, first.first))

    def forbid(self, field: Field) -> bool:
        """Whether a field would only repeat what others give."""
        if field.is_list:
            members = (place for places in field.places.values() for place in places)
            return any(_is_inside(place, self._members) for place in members)
        places = [each[0] for each in field.places.values()]
        taken = [place.identity in self._places for place in places]
        if field.label:
            return all(taken) or _most([_is_inside(place, self.members_of_long_lists) for place in places])
        # What has a name of its own is more than a part of a list, such as its one marked member.
        if field.doubt > tuning.NAMED and _most([_is_inside(place, self._members) for place in places]):
            return True
        return any(taken) or _most([self._includes_label(place) for place in places])

    def _includes_label(self, place: Place) -> bool:
        if place.attribute:
            return False
        letters = range(place.first + 1, min(place.last, place.first + tuning.LONGEST_COMPOUND))
        return any((place.node.tree, letter) in self._labelled_starts for letter in letters)


def _is_inside(place: Place, elements: set[Node]) -> bool:
    return not elements.isdisjoint(lineage(place.node))


def _most(answers: list[bool]) -> bool:
    return 2 * sum(answers) > len(answers)
