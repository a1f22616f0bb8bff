"""All that a user has told the interactive learner, as plain data that never changes."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from scrapy_templates.extractor import DataPath


@dataclass(frozen=True)
class Place:
    """An element of a page, one of its attributes, a part of either, or a value in the page's data.

    Args:
        page: The page's number, from 0.
        start: The offset of the element's ``<`` in the page's text. With ``path``, that of the data's start.
        attribute: The name of one of the element's attributes.
        text: A part of the element's text, or of that attribute. White space in it does not matter.
        occurrence: Which one, from 0, if ``text`` is there more than once.
        path: The keys and indexes that lead to a value in the data.
    """

    page: int
    start: int
    attribute: str | None = None
    text: str | None = None
    occurrence: int = 0
    path: DataPath | None = None

    def __post_init__(self) -> None:
        # A path that has been through JSON is a list, which could be changed and cannot be hashed.
        if self.path is not None:
            object.__setattr__(self, "path", tuple(self.path))


@dataclass(frozen=True)
class Field:
    """``filters`` are written as in a capture, such as ``|price``. A ``many`` field is a list of values."""

    name: str
    filters: str = ""
    many: bool = False


# What a statement says of its place.
#   example: it holds a value of the field.
#   wrong: it does not.
#   none: the row around it has no such field. With no place, the page has none.
#   no record: the row around it is not a record. Such a statement has no field.
Kind = Literal["example", "wrong", "none", "no record"]


@dataclass(frozen=True)
class Statement:
    """One thing that the user has said about a page."""

    kind: Kind
    field: str | None
    page: int
    place: Place | None = None


@dataclass(frozen=True)
class Evidence:
    """The state of a ``Learner``, apart from its pages. It has the template, so undo learns nothing."""

    fields: tuple[Field, ...] = ()
    statements: tuple[Statement, ...] = ()
    is_list: bool = False
    # Whether ``is_list`` is the user's choice, and not a guess.
    is_list_chosen: bool = False
    # The template, which is empty while there are no fields.
    source: str = ""
    is_edited: bool = False
    # The template as it was last learned, without the fields' filters. An edit is a change from this one.
    learned: str = ""

    def field(self, name: str | None) -> Field | None:
        return next((field for field in self.fields if field.name == name), None)

    def about(self, name: str | None) -> list[Statement]:
        """The statements about one field."""
        return [statement for statement in self.statements if statement.field == name]

    def examples(self, name: str) -> list[Place]:
        return [each.place for each in self.about(name) if each.kind == "example" and each.place]

    def with_field(self, field: Field) -> "Evidence":
        """With this field in the place of its namesake, or else last."""
        by_name = {each.name: each for each in (*self.fields, field)}
        return replace(self, fields=tuple(by_name.values()))

    def without_field(self, name: str) -> "Evidence":
        return replace(
            self,
            fields=tuple(field for field in self.fields if field.name != name),
            statements=tuple(each for each in self.statements if each.field != name),
        )

    def with_one_example_a_page(self, name: str) -> "Evidence":
        """With only the first example of a field on each page."""
        firsts = {place.page: place for place in reversed(self.examples(name))}
        further = [
            each for each in self.about(name) if each.kind == "example" and each.place != firsts[each.page]
        ]
        return replace(self, statements=tuple(each for each in self.statements if each not in further))

    def renamed(self, old: str, new: str) -> "Evidence":
        """With a new name in the fields and statements. The sources are left as they are."""
        return replace(
            self,
            fields=tuple(replace(each, name=new) if each.name == old else each for each in self.fields),
            statements=tuple(
                replace(each, field=new) if each.field == old else each for each in self.statements
            ),
        )

    def to_dict(self) -> dict[str, Any]:
        """The same in a form that ``json.dumps`` takes."""
        return asdict(self)

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Evidence":
        fields = tuple(Field(**each) for each in saved["fields"])
        statements = tuple(
            Statement(**{**each, "place": each["place"] and Place(**each["place"])})
            for each in saved["statements"]
        )
        return cls(**{**saved, "fields": fields, "statements": statements})
