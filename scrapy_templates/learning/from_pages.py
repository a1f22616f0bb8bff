"""infer(): a template from pages alone."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import log

from scrapy_templates.errors import LearnError
from scrapy_templates.learning.alignment.naming import column_names, label_of, node_names, unused_name
from scrapy_templates.learning.alignment.wrapper import Column, Repeat, Wrapper, match
from scrapy_templates.learning.candidates.rules import Rule, closing, opening, text_at
from scrapy_templates.learning.examples import Progress, read_trees
from scrapy_templates.learning.lists.bodies import inside
from scrapy_templates.learning.lists.template import list_template, shared_selectors, warn_of_left_out
from scrapy_templates.learning.page.likeness import likeness, signature
from scrapy_templates.learning.page.tree import Node, Tree, bare
from scrapy_templates.learning.scoring.choosing import Choice, choose
from scrapy_templates.learning.scoring.samples import Sample, Stretch, compiled
from scrapy_templates.learning.single_record import page_template
from scrapy_templates.markup import PageLike
from scrapy_templates.template import Template

# Enough pages, and members of a repeat, to see what varies.
_MOST_PAGES = 8
_MOST_MEMBERS = 60
# How many fields and repeats are kept on a page, in a member of a repeat, and in a member inside that.
_MOST_FIELDS = (60, 20, 3)
# Anchoring a field takes time in step with the size of the pages, so large ones keep fewer.
_MOST_FIELDS_TIMES_SIZE = 100_000_000
_MOST_REPEATS = (6, 2, 0)
_CHROME = (
    "nav",
    "footer",
    "aside",
    "header",
    "sidebar",
    "menu",
    "related",
    "recommend",
    "banner",
    "promo",
    "comment",
)
Samples = dict[str, list[Sample]]


def infer(pages: Iterable[PageLike], records: bool = False, *, progress: Progress | None = None) -> Template:
    """With ``records``, the template gives the pages' main repeated record; otherwise one record a page."""
    given = read_trees(pages)
    trees = list({tree.page.text: tree for tree in given}.values())
    if records:
        return Template(_list_source(trees[:_MOST_PAGES]))
    if len(trees) == 1:
        cause = "the pages are identical" if len(given) > 1 else "there is only one page"
        raise LearnError(f"{cause}, so nothing varies; give different pages, or use records=True for a list")
    samples = _samples([tree.root for tree in trees[:_MOST_PAGES]], 0)
    if not (choices := _choices(samples, progress)):
        raise LearnError("the pages differ in no text, link or image that could be a field")
    return Template(page_template(list(choices.values()), trees))


def _choices(samples: Samples, progress: Progress | None = None) -> dict[str, Choice]:
    choices: dict[str, Choice] = {}
    for done, (name, each) in enumerate(samples.items()):
        if progress:
            progress(done, len(samples))
        choice = choose(name, each, effort=36)
        is_new = choice and all(
            choice.source.replace(f"${{{name}", f"${{{other}") != known.source
            for other, known in choices.items()
        )
        if choice and is_new and sum(choice.scores) >= 0.6 * len(each):
            choices[name] = choice
    return choices


def _samples(owners: Sequence[Node], depth: int) -> Samples:
    """Each field's examples, with the fields in page order."""
    wrapper = match(owners)
    size = sum(owner.end - owner.start for owner in owners)
    most = min(_MOST_FIELDS[depth], max(20, _MOST_FIELDS_TIMES_SIZE // max(1, size)))
    columns = _ranked_columns(wrapper, len(owners))[:most]
    repeats = sorted(wrapper.repeats, key=_weight, reverse=True)[: _MOST_REPEATS[depth]]
    # The first few owners, and the first that has each part.
    firsts = [*(min(column.values) for column in columns), *(min(repeat.members) for repeat in repeats)]
    shown = sorted({*range(min(len(owners), 4 if depth else _MOST_PAGES)), *firsts})
    parts: list[Column | Repeat] = [*columns, *repeats]
    found: Samples = {}
    stretches = {index: Stretch.of(owners[index]) for index in shown}
    for part in sorted(parts, key=_place):
        if isinstance(part, Column):
            name = unused_name(column_names(part), found, len(found) + 1)
            found[name] = [
                Sample(stretch, part.values.get(index), [[part.spots[index]]] if index in part.spots else [])
                for index, stretch in stretches.items()
                # A page with no partner for the field may have it somewhere that did not align.
                if depth or index in part.spots
            ]
        else:
            first = part.nodes[0]
            name = unused_name(
                iter([*node_names(first.parent or first), *node_names(first)]), found, len(found) + 1
            )
            found |= _repeat_samples(name, part, stretches, depth + 1)
    return found


def _place(part: Column | Repeat) -> tuple[float, int]:
    node = part.spot.node if isinstance(part, Column) else part.nodes[0]
    letter = part.spot.first if isinstance(part, Column) and not part.spot.attribute else node.first
    return letter / max(1, len(node.tree.letters)), node.start


def _ranked_columns(wrapper: Wrapper, owners: int) -> list[Column]:
    """The likeliest to be wanted first, and of columns with the same values only one."""
    distinct: dict[object, Column] = {}
    for column in sorted(wrapper.columns, key=lambda each: -_interest(each, owners)):
        distinct.setdefault(tuple((owner, bare(value)) for owner, value in column.values.items()), column)
    return list(distinct.values())


def _interest(column: Column, owners: int) -> float:
    node = column.spot.node
    is_named = "itemprop" in node.attributes or any(
        each.name == "h1" for each in [node, *node.ancestors()][:3]
    )
    by_heading = any(0 <= node.first - each.first < 300 for each in node.tree.headings)
    return (
        2 * len(column.values) / owners
        + 2 * (is_named or bool(label_of(column)))
        - 1.5 * bool(column.spot.attribute)
        + 1.5 * by_heading
        - _is_chrome(node)
        - _place(column)[0]
    )


def _is_chrome(node: Node) -> bool:
    names = (
        f"{each.name} {each.attributes.get('id')} {each.attributes.get('class')}"
        for each in node.ancestors()
        if each.depth > 2
    )
    return any(word in name.lower() for name in names for word in _CHROME)


def _weight(repeat: Repeat) -> float:
    """Much text that differs from member to member, in many parts each, outside the page's furniture."""
    nodes = repeat.nodes
    texts = {node.tree.letters[node.first : node.last] for node in nodes}
    if len(repeat.members) > 1 and len(texts) <= max(map(len, repeat.members.values())):
        return 0.0  # the same on every page: a menu
    parts = min(
        8.0,
        sum(node.tree.run_at(node.last - 1) - node.tree.run_at(node.first) + 1 for node in nodes)
        / len(nodes),
    )
    return (
        sum(min(len(text), 300) for text in texts)
        * parts
        * log(len(nodes) / len(repeat.members) + 0.1)
        / (1 + 4 * _is_chrome(nodes[0]))
    )


def _repeat_samples(name: str, repeat: Repeat, stretches: dict[int, Stretch], depth: int) -> Samples:
    members = repeat.nodes[:_MOST_MEMBERS]
    if not _weight(repeat) or not (source := _repeat_source(name, members, depth)):
        return {}
    template, samples = compiled(source), []
    for index, stretch in stretches.items():
        holder = repeat.members[index][0].parent if index in repeat.members else None
        if not (template and holder):
            samples.append(Sample(stretch, [], []))
            continue
        values: list[object] = next((record[name] for record in Stretch.inside(holder).records(template)), [])
        rule = Rule((text_at(holder.inside, source),), holder, False, shared_selectors(members)[0].doubt)
        samples.append(Sample(stretch, values, [], [rule]))
    return {name: samples}


def _repeat_source(name: str, members: Sequence[Node], depth: int) -> str | None:
    samples = _samples(members, depth)
    if len(samples) == 1 and not isinstance(next(iter(samples.values()))[0].value, list):
        samples = {name: next(iter(samples.values()))}
    if not (choices := _choices(samples)) or not members[0].has_end:
        return None
    holders = [sample.stretch.first for sample in next(iter(samples.values()))]
    lines, attributes, _ = inside(holders, choices, next(iter(choices)) if len(choices) == 1 else None)
    start = opening(members[0], (*shared_selectors(members)[0].attributes, *attributes))
    body = f"{start}{''.join(line.strip() for line in lines)}{closing(members[0])}"
    return f"<repeat>{body}</repeat>" if list(samples) == [name] else f'<repeat as="{name}">{body}</repeat>'


def _list_source(trees: Sequence[Tree]) -> str:
    for repeat in sorted(_all_repeats(trees), key=_weight, reverse=True)[:3]:
        nodes = _tiles(repeat.nodes) or repeat.nodes
        samples = _samples(nodes[:_MOST_MEMBERS], 1)
        rows = [sample.stretch for sample in next(iter(samples.values()), [])]
        if rows and (source := list_template(rows, samples)):
            warn_of_left_out(rows, source)
            return source
    raise LearnError("found no repeated record: no element of the page has several alike whose text differs")


def _tiles(rows: Sequence[Node]) -> list[Node]:
    """The records of a grid, whose rows are only layout: all built alike, each with several texts."""
    tiles = [child for row in rows for child in row.children if child.size]
    shapes = [frozenset(map(signature, [tile, *islice(tile.descendants(), 40)])) for tile in tiles]
    texts = [tile.texts(2) for tile in tiles]
    is_grid = (
        len(tiles) > 1.5 * len(rows)
        and all(likeness(shape, shapes[0]) > 0.6 for shape in shapes)
        and all(len(each) > 1 for each in texts)
        # Cells that start with a label are fields.
        and 2 * len({each[0] for each in texts}) > len(tiles)
    )
    return tiles if is_grid else []


def _all_repeats(trees: Sequence[Tree]) -> Iterator[Repeat]:
    """Also those inside another, since a list may be laid out in groups or columns."""
    waiting = [(repeat, 0) for repeat in match([tree.root for tree in trees]).repeats]
    while waiting:
        repeat, depth = waiting.pop()
        yield repeat
        if depth < 3 and _weight(repeat):
            waiting += [(inner, depth + 1) for inner in match(repeat.nodes[:_MOST_MEMBERS]).repeats]
