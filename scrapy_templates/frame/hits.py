"""Collects stored values, and decides which hit gets which."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..extractor import Hit, Record
from ..filters import Refusal


@dataclass(eq=False)
class Kind:
    """The hits of one HIT opcode, or with no parent, the frame's own record."""

    parent: "Kind | None" = None
    type: Any = None
    # Every field that these hits have, with whether it is a list.
    shape: dict[str, bool] = field(default_factory=dict)

    def lineage(self) -> Iterator["Kind"]:
        kind: Kind | None = self
        while kind:
            yield kind
            kind = kind.parent


class Values:
    """What is stored in one round of a HIT, or in one run of opcodes that has hits inside it."""

    __slots__ = ("bogus", "declared", "from_sections", "kind", "parent", "refusals", "stored", "values")

    def __init__(self, kind: Kind, parent: "Values | None", names: Iterable[str]) -> None:
        self.kind, self.parent = kind, parent
        self.values: Record = dict.fromkeys(names)
        # In a round: what its sections stored, for those of its hits that are in none of them.
        self.from_sections: Record = {}
        self.stored = self.declared = self.bogus = False
        self.refusals: Sequence[Refusal] = ()

    def store(self, name: str, value: Any) -> None:
        self.stored = True
        if self.values.get(name) in (None, []):
            self.values[name] = value

    def keep_section(self, section: "Values") -> None:
        """Keep its values in the round that it is in, where no other round sees them."""
        owner = self
        while owner.parent and owner.parent.kind is owner.kind:
            owner = owner.parent
        _fill(owner.from_sections, section.values)

    def hit(self) -> Hit:
        """The nearest value wins, so that one section's heading never reaches another's hits."""
        found, around, from_sections = dict(self.values), self.parent, Record()
        _fill(found, self.from_sections)
        while around:
            _fill(found, around.values)
            _fill(from_sections, around.from_sections)
            around = around.parent
        record = {name: found.pop(name, from_sections.get(name)) for name in self.kind.shape} | found
        for name, is_list in self.kind.shape.items():
            if is_list and record[name] is None:
                record[name] = []
        if isinstance(self.kind.type, str):
            return Hit(record | {"type": self.kind.type}, None, self.bogus, self.refusals)
        return Hit(record, self.kind.type, self.bogus, self.refusals)


def _fill(record: Record, values: Record) -> None:
    for name, value in values.items():
        if record.get(name) is None:
            record[name] = value
