"""Whole templates for a list: a record with its first tag, what it requires and what encloses it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from statistics import fmean

from scrapy_templates.filters import Refusals
from scrapy_templates.learning.candidates.pieces import Attributes
from scrapy_templates.learning.candidates.tags import Tag, tags_of
from scrapy_templates.learning.lists.fields import FieldRule
from scrapy_templates.learning.lists.record import Arrangement, RecordWriter
from scrapy_templates.learning.lists.roster import Roster
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.learning.scoring.samples import agreement, compiled
from scrapy_templates.learning.scoring.weights import doubt_of
from scrapy_templates.markup.names import HEADINGS
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.nodes import Nodes
from scrapy_templates.template.syntax.printer import to_source

_MOST_KEYS = 3
_MOST_ROW_TAGS = 4
_MOST_HOLDERS = 4
_MOST_CHECKED_ROWS = 16
_VAGUE_KINDS = ("bare_tag", "telling_tag", "utility_class", "looks")


@dataclass(frozen=True)
class Holder:
    """An element around the list, which keeps look-alikes elsewhere on the page out."""

    node: Node
    tag: Tag


@dataclass(eq=False)
class Draft:
    """One way to write the list. Its features are those that are known before it is run."""

    writer: RecordWriter
    arrangement: Arrangement
    tag: Tag
    holder: Holder | None
    features: dict[str, float]

    @cached_property
    def doubt(self) -> float:
        return doubt_of(self.features)

    def record(self) -> Nodes:
        return self.writer.write(self.arrangement, self.tag.attributes)


def template_of(nodes: Nodes) -> Template | None:
    """None if the nodes make no valid template."""
    try:
        return compiled(to_source(nodes))
    except ValueError:
        return None


def fits(node: Node, attributes: Attributes) -> bool:
    """Whether an element fits a tag from ``tags_of``, whose values are whole words or the start of one."""
    for name, parts in attributes:
        value, wanted = node.attributes.get(name, ""), str(parts[0])
        if len(parts) > 1:
            words = value.split() if name == "class" else [value.strip()]
            if not any(word.startswith(wanted) for word in words):
                return False
        elif not set(wanted.split()) <= set(value.split()):
            return False
    return True


def drafts_of(rules: Sequence[FieldRule], roster: Roster, may_enclose: bool) -> list[Draft]:
    """The least doubtful first."""
    writer = RecordWriter(rules)
    rows = [*roster.shown, *roster.tried]
    tags = _row_tags(writer.row.first, rows)
    holders: list[Holder | None] = [None, *(_holders(writer.row, rows) if may_enclose else ())]
    arrangements = list(_arrangements(writer, rows, tags[0]))
    own_starts = {row.start for row in roster.rows[writer.row.tree]}
    namesakes = [node for node in writer.row.tree.nodes if node.name == writer.row.first.name]
    drafts = []
    for tag, holder in product(tags, holders):
        features = _features_of_frame(tag, holder, writer.row, rows)
        outsiders = (
            node for node in namesakes if node.start not in own_starts and fits(node, tag.attributes)
        )
        features["list_tag_fits_others"] = any(not holder or _is_in(node, holder) for node in outsiders)
        for arrangement, own_features in arrangements:
            is_told = tag.kind not in _VAGUE_KINDS or bool(holder and holder.tag.kind not in _VAGUE_KINDS)
            is_told |= any(_is_telling(rule, arrangement) for rule in rules)
            drafts.append(
                Draft(
                    writer,
                    arrangement,
                    tag,
                    holder,
                    {**features, **own_features, "list_fits_any_page": not is_told},
                )
            )
    return sorted(drafts, key=lambda draft: draft.doubt)


def _is_telling(rule: FieldRule, arrangement: Arrangement) -> bool:
    """Whether the record requires something of this rule that the site's other pages would lack."""
    own = rule.candidates[0].rule
    if own.anchor == "in_column_by_heading":
        return arrangement.needs_cells or rule.name == arrangement.key
    return rule.name == arrangement.key and ("needs_name" in own.features or own.anchor.startswith("after"))


def _row_tags(first: Node, rows: Sequence[Row]) -> list[Tag]:
    """The tags that fit most rows, and among them the least doubtful; and last the tag alone."""
    *named, alone = tags_of(first, most=12)
    named.sort(key=lambda tag: sum(not fits(row.first, tag.attributes) for row in rows))
    fitting_all = [tag for tag in named if all(fits(row.first, tag.attributes) for row in rows)]
    tags = [*named[:_MOST_ROW_TAGS], alone]
    return tags if fitting_all else tags[::-1]


def _is_in(node: Node, holder: Holder) -> bool:
    return any(
        each.name == holder.node.name and fits(each, holder.tag.attributes) for each in node.ancestors()
    )


def _holders(row: Row, rows: Sequence[Row]) -> list[Holder]:
    around = [node for node in row.first.ancestors() if node.has_end and node.name != "html"]
    named = [
        Holder(node, tag) for node in around for tag in tags_of(node, most=2)[:-1] if node.name != "body"
    ]
    alone = [Holder(node, tags_of(node)[-1]) for node in around if node.name not in ("div", "span", "tbody")]
    holders = []
    for options, most in (
        ([each for each in named if each.tag.kind not in _VAGUE_KINDS], _MOST_HOLDERS),
        ([each for each in named if each.tag.kind in _VAGUE_KINDS], 2),
        (alone, 2),
    ):
        holders += [each for each in options if all(_is_in(other.first, each) for other in rows)][:most]
    # The nearest one, even if it leaves rows out: the user may have rejected those.
    return list(dict.fromkeys([*holders, *named[:1]]))


def _features_of_frame(tag: Tag, holder: Holder | None, row: Row, rows: Sequence[Row]) -> dict[str, float]:
    lost = [
        not fits(each.first, tag.attributes) or bool(holder and not _is_in(each.first, holder))
        for each in rows
    ]
    features: dict[str, float] = {
        "list_tag_doubt": tag.doubt,
        "list_needs_unsteady_attribute": sum(
            _is_unsteady(each) for each in [tag, *([holder.tag] if holder else [])]
        ),
        "list_loses_tried_rows": fmean(lost),
        # With no element around it, the last record could reach into the page's footer.
        "list_run_is_open_ended": row.is_run and not holder,
    }
    if holder:
        features["list_holder"] = 1
        features["list_holder_doubt"] = holder.tag.doubt
        features["list_levels_to_holder"] = row.first.depth - holder.node.depth
    return features


def _is_unsteady(tag: Tag) -> float:
    return {"utility_class": 0.5, "looks": 1.0, "generated_name": 1.5}.get(tag.kind, 0.0)


def _arrangements(
    writer: RecordWriter, rows: Sequence[Row], tag: Tag
) -> Iterator[tuple[Arrangement, dict[str, float]]]:
    """For each likely key, the simplest arrangement that reads the rows as the rules do one by one."""
    names = [rule for rule in writer.rules if _is_name(rule, rows)]
    options = []
    for rule in filter(writer.is_in_line, writer.rules):
        is_shown_missing = any(sample.value is None or sample.value == [] for sample in rule.shown.samples)
        if not is_shown_missing and not isinstance(rule.shown.samples[0].value, list):
            features = {
                "list_key_is_no_name": bool(names) and rule not in names,
                "list_key_is_number": _is_number(rule),
                "list_key_doubt": rule.own_doubt,
                "list_key_needs_words": any(
                    isinstance(part, str) for piece in rule.candidates[0].rule.pieces for part in piece.parts
                ),
                "list_key_is_missing": fmean(not rule.read(row).is_found for row in rows),
            }
            options.append((rule.name, features))
    options.sort(key=lambda option: doubt_of(option[1]))
    has_cells = writer.row.first.name == "tr" and any(
        rule.candidates[0].rule.anchor.startswith("in_column") for rule in writer.rules
    )
    without_key: dict[str, float] = {"list_key_is_cells" if has_cells else "list_has_no_key": 1}
    for key, features in [*options[:_MOST_KEYS], (None, without_key)]:
        if writer.row.is_run:
            for arrangement in _of_run(writer.row, key):
                yield (
                    arrangement,
                    {
                        **features,
                        "list_counts_siblings": arrangement.counts_siblings + arrangement.counts_to_the_end,
                    },
                )
            continue
        arrangement = _untangled(writer, Arrangement(key), rows, tag)
        features = {**features, "list_anywhere": len(arrangement.loose)}
        yield arrangement, features
        if has_cells and key:
            yield replace(arrangement, needs_cells=False), {**features, "list_cells_optional": 1}


def _of_run(row: Row, key: str | None) -> Iterator[Arrangement]:
    yield Arrangement(key)
    if any(top.name == row.first.name for top in row.tops[1:]):
        yield Arrangement(key, counts_siblings=True)
        yield Arrangement(key, counts_siblings=True, counts_to_the_end=True)


def _is_name(rule: FieldRule, rows: Sequence[Row]) -> bool:
    """Whether it is a heading's or a link's text. A record may well lack its price, but hardly its name."""
    places = [place for row in rows[:_MOST_CHECKED_ROWS] if (place := rule.read(row).place)]
    if (
        not places
        or places[0].is_attribute
        or (len(places) > 1 and len({place.text for place in places}) == 1)
    ):
        return False
    node = places[0].node
    wrappers = [each for each in [node, *node.ancestors()] if each.size == node.size]
    return any(each.name == "a" or each.name in HEADINGS for each in wrappers)


def _is_number(rule: FieldRule) -> bool:
    """Whether it is a price, a count or a rating: just what some records lack."""
    text = str(next(value for sample in rule.shown.samples for value in sample.values))
    return sum(map(str.isdigit, text)) > sum(map(str.isalpha, text))


def _untangled(writer: RecordWriter, arrangement: Arrangement, rows: Sequence[Row], tag: Tag) -> Arrangement:
    """Take fields out of line, one by one, for as long as that makes more values come out right."""
    checked = rows[:_MOST_CHECKED_ROWS]
    faults = _misread(writer, arrangement, checked, tag)
    while faults:
        names = [
            rule.name
            for rule in writer.rules
            if rule.name != arrangement.key and rule.name not in arrangement.loose
        ]
        options = [replace(arrangement, loose=arrangement.loose | {name}) for name in names]
        options.append(replace(arrangement, loose=arrangement.loose | set(names)))
        counts = [_misread(writer, option, checked, tag) + len(option.loose) / 100 for option in options]
        if min(counts) >= faults or int(min(counts)) >= int(faults):
            break
        arrangement, faults = options[counts.index(min(counts))], int(min(counts))
    return arrangement


def _misread(writer: RecordWriter, arrangement: Arrangement, rows: Sequence[Row], tag: Tag) -> int:
    """How many values differ from those that the rules give one by one."""
    try:
        template = template_of(writer.write(arrangement, tag.attributes))
    except ValueError:
        template = None
    if template is None:
        return len(rows) * len(writer.rules) + 1
    faults = 0
    for row in rows:
        match = next(template.find(row.tree.page, row.start, row.end, shortcuts=False), None)
        record = match.record(Refusals()) if match else {}
        wanted = {rule.name: rule.read(row).value for rule in writer.rules}
        if match or arrangement.key is None or wanted[arrangement.key] is not None:
            faults += sum(agreement(record.get(name), value) < 1 for name, value in wanted.items())
    return faults
