"""Collects the values that opcodes store, and decides which hit gets which."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..extractor import Capture, Hit, Record
from ..filters import Refusal
from ..markup import Span


@dataclass(eq=False)
class Kind:
    """The hits of one HIT opcode or, with no parent, the frame's own record."""

    # The kind of the HIT around this one.
    parent: "Kind | None" = None
    # An item class or factory, or a label for the field "type".
    type: Any = None
    # Every field that these hits have, with whether it is a list.
    shape: dict[str, bool] = field(default_factory=dict)

    def lineage(self) -> Iterator["Kind"]:
        """Yield this kind and those around it, from the inside out."""
        kind: Kind | None = self
        while kind:
            yield kind
            kind = kind.parent


class Values:
    """What is stored in one round of a HIT, in one section, or outside all of these.

    A section is one run of a list of opcodes that has a HIT inside, such as a heading with its table.
    """

    __slots__ = (
        "bogus",
        "declared",
        "defaults",
        "from_sections",
        "kind",
        "parent",
        "refusals",
        "stored",
        "values",
    )

    def __init__(self, kind: Kind, parent: "Values | None", names: Iterable[str]) -> None:
        self.kind = kind
        self.parent = parent
        self.values: Record = dict.fromkeys(names)
        # In a round: what its sections stored, for those of its hits that are in none of them.
        self.from_sections: Record = {}
        # What the filter "default" gave, for the fields that end up with no value.
        self.defaults: Record = {}
        # Whether an opcode stored anything, and whether a callback declared the round a hit.
        self.stored = False
        self.declared = False
        self.bogus = False
        self.refusals: Sequence[Refusal] = ()

    def store(self, name: str, value: Any) -> bool:
        """Store a value unless the field has one, and return whether it was kept."""
        self.stored = True
        if self.values.get(name) in (None, []):
            self.values[name] = value
            return True
        return False

    def round(self) -> "Values":
        """Return the round that this section is in; for a round, itself."""
        owner = self
        while owner.parent and owner.parent.kind is owner.kind:
            owner = owner.parent
        return owner

    def keep_section(self, section: "Values") -> None:
        """Keep a finished section's values in its round, where no other round sees them."""
        _fill(self.round().from_sections, section.values)
        _fill(self.round().defaults, section.defaults)

    def hit(self) -> Hit:
        """Return the hit. The nearest value wins, so one section's heading never reaches another's hits."""
        found = dict(self.values)
        _fill(found, self.from_sections)
        from_other_sections: Record = {}
        defaults = dict(self.defaults)
        around = self.parent
        while around:
            _fill(defaults, around.defaults)
            _fill(found, around.values)
            _fill(from_other_sections, around.from_sections)
            around = around.parent

        record: Record = {}
        for name, is_list in self.kind.shape.items():
            value = found.pop(name, from_other_sections.get(name))
            record[name] = [] if is_list and value is None else value
        record.update(found)  # Fields that only a callback names.
        hit = Hit(record, None, self.bogus, self.refusals)
        if defaults:
            hit.defaulted = {name for name in defaults if name in record and record[name] in (None, [])}
            record.update({name: defaults[name] for name in hit.defaulted})
        if isinstance(self.kind.type, str):
            record["type"] = self.kind.type
        else:
            hit.type = self.kind.type
        return hit


class _Origin(NamedTuple):
    value: Any
    captures: Sequence[Capture]


class Origins:
    """Remembers where each stored value and each round came from, for ``run(..., spans=True)``."""

    def __init__(self) -> None:
        self.spans: dict[Values, Span | None] = {}
        # These two mirror ``Values.values`` and ``Values.from_sections``.
        self._own: dict[Values, dict[str, _Origin]] = {}
        self._from_sections: dict[Values, dict[str, _Origin]] = {}

    def add(self, values: Values, name: str, captures: Sequence[Capture]) -> None:
        """Note the captures of the value that was just stored in a field."""
        if values.values[name] is not None:
            self._own.setdefault(values, {})[name] = _Origin(values.values[name], captures)

    def keep_section(self, section: Values) -> None:
        """Do for a section's captures what ``Values.keep_section`` does for its values."""
        kept = self._from_sections.setdefault(section.round(), {})
        for name, origin in self._own.get(section, {}).items():
            kept.setdefault(name, origin)

    def describe(self, hit: Hit, values: Values) -> None:
        """Set the span and the captures of the hit that was made from ``values``."""
        around = []
        outer = values.parent
        while outer:
            around.append(outer)
            outer = outer.parent
        nearest_first = [self._own.get(values, {}), self._from_sections.get(values, {})]
        nearest_first += [self._own.get(outer, {}) for outer in around]
        nearest_first += [self._from_sections.get(outer, {}) for outer in around]

        captures: list[Capture] = []
        for name, value in hit.record.items():
            for origins in nearest_first:
                # A callback may have replaced the value, and then the place is not its own.
                if name in origins and origins[name].value is value:
                    captures += origins[name].captures
                    break
        hit.span = self.spans.get(values)
        hit.captures = captures


def _fill(record: Record, values: Record) -> None:
    """Copy the values of the fields that the record lacks."""
    for name, value in values.items():
        if record.get(name) is None:
            record[name] = value
