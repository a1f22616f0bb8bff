"""An anchor says where an element is: by its own tag, an element around it, and one before it."""

from collections.abc import Iterator
from typing import NamedTuple

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.alignment.elements import children_with_text, core_of, lineage
from scrapy_templates.learning.alignment.regions import Region, Regions
from scrapy_templates.learning.alignment.tags import Tag, label_tag
from scrapy_templates.learning.candidates.labels import could_label
from scrapy_templates.learning.page.tree import Node, bare
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Nodes


class Step(NamedTuple):
    """An element by its position: after so many others that its tag fits."""

    tag: Tag
    skipped: int


class Context(NamedTuple):
    """Where to look: in the ``scopes``, the outermost first; then ``after`` a tag, or down some ``steps``."""

    scopes: tuple[Tag, ...] = ()
    after: Tag | None = None
    steps: tuple[Step, ...] = ()

    @property
    def tags(self) -> tuple[Tag, ...]:
        return (*self.scopes, self.after) if self.after else self.scopes

    @property
    def label(self) -> str:
        return self.after.label if self.after else ""

    def around(self, *content: build.Piece) -> Nodes:
        """The rule that looks for some content in this context."""
        nodes = build.sequence(*([self.after.pair()] if self.after else []), *content)
        for tag, skipped in reversed(self.steps):
            nodes = (*[tag.pair()] * skipped, tag.pair(*nodes))
        for scope in reversed(self.scopes):
            nodes = (scope.pair(*nodes),)
        return nodes


class Anchor(NamedTuple):
    context: Context
    tag: Tag

    @property
    def doubt(self) -> float:
        """That of its most telling tag, and a little for each further one."""
        around = self.context.tags
        best = min([self.tag.doubt, *(tag.doubt + tuning.DOUBT_OF_SCOPE for tag in around)])
        of_steps = sum(
            tuning.DOUBT_PER_STEP + tuning.DOUBT_PER_SKIPPED * step.skipped for step in self.context.steps
        )
        return best + tuning.DOUBT_PER_TAG * len(around) + of_steps

    @property
    def fits_any_site(self) -> bool:
        """Whether it has nothing that an error page would lack, as a lone ``<h1>`` has not."""
        return not any(tag.attribute or tag.label for tag in (self.tag, *self.context.tags))


class Finder:
    """Suggests anchors in one region, and finds what they fit there without running the matcher."""

    def __init__(self, region: Region, regions: Regions) -> None:
        self.region, self._regions = region, regions
        self._spans: dict[Context, list[tuple[int, int]]] = {}
        self._first_fits: dict[Anchor, list[Node]] = {}
        self._labels: dict[Node, Node | None] = {}

    def fits(self, anchor: Anchor) -> list[Node]:
        """The elements that an anchor fits, in page order."""
        found: list[Node] = []
        if self.region.count(anchor.tag):
            for start, end in self._spans_of(anchor.context):
                found += self.region.find(anchor.tag, start, end)
        return found

    def first_fits(self, anchor: Anchor) -> list[Node]:
        """The first few fits that a template can reach by passing over whole elements."""
        if (found := self._first_fits.get(anchor)) is not None:
            return found
        found = self._first_fits[anchor] = []
        for start, end in self._spans_of(anchor.context):
            while len(found) <= tuning.MOST_SKIPPED and (node := self.region.first(anchor.tag, start, end)):
                found.append(node)
                start = node.end
        return found

    def anchors_for(self, node: Node) -> Iterator[Anchor]:
        """The anchors that fit an element, and perhaps others too. The nearer context comes first."""
        for context in self._contexts_of(node):
            for tag in self._tags_of(node):
                yield Anchor(context, tag)

    def _tags_of(self, node: Node) -> list[Tag]:
        *with_attribute, plain = self.region.tags[node]
        return [*with_attribute[: tuning.MOST_TAGS], plain]

    def _contexts_of(self, node: Node) -> Iterator[Context]:
        yield Context()
        ancestors = [each for each in lineage(node, self.region.node) if each is not node and each.has_end]
        ancestors = ancestors[: tuning.MOST_ANCESTORS]
        named_scopes = 0
        for level, ancestor in enumerate(ancestors):
            rare = [tag for tag in self._tags_of(ancestor) if self._is_only(tag, ancestor)]
            for tag in rare:
                yield Context((tag,))
                if level:
                    yield from (Context((tag, inner)) for inner in self._tags_of(ancestors[0])[:1])
            named_scopes += any(tag.is_named for tag in rare)
            if named_scopes == tuning.MOST_SCOPES:
                break
        for tag in self._tags_of(ancestors[0]) if ancestors else ():
            if 1 < self.region.count(tag) <= tuning.MOST_FITS_OF_A_SCOPE:
                yield Context((tag,))
        for each in [node, *ancestors[: tuning.MOST_SCOPES]]:
            yield from self._contexts_after_sibling(each, each.first == node.first)
        if not self.region.tags[node][0].is_named:
            yield from self._contexts_by_position(node, ancestors)

    def _contexts_by_position(self, node: Node, ancestors: list[Node]) -> Iterator[Context]:
        """The way down from the nearest ancestor that is one of a kind, where classes say nothing."""
        context, between = Context(), ancestors
        for level, ancestor in enumerate(ancestors):
            best = self.region.tags[ancestor][0]
            if best.doubt < self.region.tags[node][-1].doubt and self._is_only(best, ancestor):
                context, between = Context((best,)), ancestors[:level]
                break
        else:
            if self._regions.are_pages:
                return
        while between and len(context.steps) < tuning.MOST_STEPS:
            own = self._step_to(node, context)
            if own and not own.skipped:
                break
            steps = [
                (step, level) for level, each in enumerate(between) if (step := self._step_to(each, context))
            ]
            if not steps:
                break
            step, level = min(steps, key=lambda each: each[0].skipped)
            context, between = context._replace(steps=(*context.steps, step)), between[:level]
            yield context

    def _step_to(self, node: Node, context: Context) -> Step | None:
        tag = self.region.tags[node][-1]
        first_fits = self.first_fits(Anchor(context, tag))
        return Step(tag, first_fits.index(node)) if node in first_fits else None

    def _contexts_after_sibling(self, node: Node, is_direct: bool) -> Iterator[Context]:
        """After a label or heading before an element; or directly after a sibling that is one of a kind."""
        parent = node.parent
        if parent is None:
            return
        scopes = [()] if parent is self.region.node else [(tag,) for tag in self._tags_of(parent)[:1]]
        if label := self.label_before(node):
            yield from (Context(scope, label_tag(label)) for scope in scopes)
        elif is_direct and node.index:
            previous = parent.children[node.index - 1]
            for tag in self._tags_of(previous):
                if previous.has_end and tag.doubt <= tuning.NAMED and self._is_only(tag, previous):
                    yield from (Context(scope, tag) for scope in scopes)

    def label_before(self, node: Node) -> Node | None:
        """The first element with text in an element's parent, if it has the same words in most regions."""
        parent = node.parent
        if parent is None:
            return None
        if parent not in self._labels:
            first = next(iter(children_with_text(parent)), None)
            self._labels[parent] = first if first and self._is_label(first) else None
        label = self._labels[parent]
        return label if label and label.index < node.index else None

    def _is_label(self, node: Node) -> bool:
        if node.size > tuning.LONGEST_COMPOUND:
            return False
        runs = node.texts()
        is_shared = all(self._regions.is_usual(bare(text)) for text in runs)
        return (
            is_shared
            and node.has_end
            and node.name != "li"
            and core_of(node).name != "a"
            and could_label(node.text)
        )

    def _is_only(self, tag: Tag, node: Node) -> bool:
        """Whether a tag fits just this element, which is a part of the page and not all of it."""
        return node.name not in ("html", "body") and self.region.count(tag) == 1

    def _spans_of(self, context: Context) -> list[tuple[int, int]]:
        """The stretches of the page that a context stands for. None lies inside another."""
        if context not in self._spans:
            spans = [(self.region.node.inside, self.region.node.close)]
            for scope in context.scopes:
                holders = [node for span in spans for node in self.region.find(scope, *span)]
                spans = [(node.inside, node.close) for node in outermost(holders)]
            if context.after:
                spans = [
                    (before.end, end)
                    for start, end in spans
                    for before in self.region.find(context.after, start, end)[:1]
                ]
            for tag, skipped in context.steps:
                holders = [node for span in spans for node in self.region.find(tag, *span)]
                spans = [(node.inside, node.close) for node in outermost(holders)[skipped : skipped + 1]]
            self._spans[context] = spans
        return self._spans[context]


def outermost(nodes: list[Node]) -> list[Node]:
    """Of elements in page order, those that are inside none of the others."""
    kept: list[Node] = []
    for node in nodes:
        if not kept or node.start >= kept[-1].end:
            kept.append(node)
    return kept
