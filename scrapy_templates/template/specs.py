"""Turns a parsed template's tags and texts into the plain data that a program holds."""

from ..filters import Chain
from ..filters.registry import DEFAULT
from .program import AttributeSpec, CaptureSpec, Form, GapSpec, PartSpecs, TagSpec, TextSpec, Use
from .syntax.nodes import Attribute, Element, Gap, Parts, Text


class Specs:
    """Makes one spec for each node, and numbers the captures, whose filters stay behind in ``chains``."""

    def __init__(self) -> None:
        self.chains: list[Chain] = []
        self._gaps: dict[Gap, GapSpec] = {}
        self._tags: dict[Element, TagSpec] = {}
        self._texts: dict[Text, TextSpec] = {}

    def tag(self, element: Element) -> TagSpec:
        if element not in self._tags:
            attributes = tuple(map(self.attribute, element.attributes))
            self._tags[element] = TagSpec(element.offset, element.name, attributes, element.closing)
        return self._tags[element]

    def attribute(self, attribute: Attribute) -> AttributeSpec:
        return AttributeSpec(attribute.offset, attribute.name, self.parts(attribute.parts))

    def text(self, text: Text) -> TextSpec:
        if text not in self._texts:
            self._texts[text] = TextSpec(text.offset, self.parts(text.parts), text.raw, text.holder)
        return self._texts[text]

    def only_text(self, element: Element) -> TextSpec | None:
        """Return the text of a pair that holds a text and nothing else."""
        content = element.content or ()
        return self.text(content[0]) if len(content) == 1 and isinstance(content[0], Text) else None

    def parts(self, parts: Parts) -> PartSpecs:
        return tuple([part if isinstance(part, str) else self._gap(part) for part in parts])

    def uses(self) -> tuple[Use, ...]:
        return tuple([Use(chain.field, _form_for(chain)) for chain in self.chains])

    def _gap(self, gap: Gap) -> GapSpec:
        if gap not in self._gaps:
            capture = None
            if chain := gap.chain:
                capture = CaptureSpec(len(self.chains), chain.field, bool(chain.calls), chain.reads_json)
                self.chains.append(chain)
            self._gaps[gap] = GapSpec(capture, gap.greedy)
        return self._gaps[gap]


def _form_for(chain: Chain) -> Form:
    """Return what the first filter reads. A ``default`` passes the source on unread."""
    for call in chain.calls:
        if call.filter is not DEFAULT:
            return "looks" if call.filter.convert_runs else call.filter.reads
    return "text"
