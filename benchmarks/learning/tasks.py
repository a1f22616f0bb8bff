"""What the learner is shown of a site, and how its template is scored on the rest."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import mean

from scrapy_templates import infer, learn

SHOWN_ROWS = 3
INFER_PAGES = 5
# A site with fewer pages shows two examples, and is not used for ``infer``.
MANY_PAGES = 8


@dataclass
class Tally:
    """Counts of values: how many were given, how many of those were right, and how many are true."""

    right: int = 0
    given: int = 0
    true: int = 0

    @property
    def f1(self):
        return 2 * self.right / (self.given + self.true) if self.given or self.true else 1.0


@dataclass
class Outcome:
    score: float
    template: object = None
    # The score of each field, where the task has one.
    by_field: dict = field(default_factory=dict)
    pages_without_record: int = 0


def squeezed(value):
    return "" if value is None else "".join(str(value).split())


def value_set(value):
    members = value if isinstance(value, list) else [value]
    return {squeezed(member) for member in members if squeezed(member)}


def detail_examples(site):
    """Return the first pages, each with its record. A field that none of them has is left out."""
    count = 3 if len(site.pages) >= MANY_PAGES else min(2, len(site.pages) - 1)
    pages = site.pages[:count]
    taught = {name for page in pages for name, values in page.fields.items() if values and values[0]}
    examples = []
    for page in pages:
        record = {}
        for name, values in page.fields.items():
            if name in taught:
                record[name] = values if name in site.list_fields else next(iter(values), None)
        examples.append((page.html, record))
    return examples


def score_detail(site):
    """The mean over fields of the F1 of their values. A value in a second record counts as wrong."""
    examples = detail_examples(site)
    template = learn(examples)
    tallies = {name: Tally() for _, record in examples for name in record}
    empty_pages = 0
    for page in site.pages[len(examples) :]:
        records = template.extract(page.html)
        empty_pages += not records
        for name in tallies.keys() & page.fields.keys():
            true = value_set(page.fields[name])
            wanted = len(true) if name in site.list_fields else min(1, len(true))
            given = [value_set(record.get(name)) for record in records]
            tallies[name].right += min(wanted, len(true & given[0])) if given else 0
            tallies[name].given += sum(map(len, given))
            tallies[name].true += wanted
    by_field = {name: tally.f1 for name, tally in tallies.items()}
    return Outcome(mean(by_field.values()), template, by_field, empty_pages)


def list_examples(site):
    """Return the first page with its first records. A field that none of them has is left out."""
    page = site.pages[0]
    rows = page.records[:SHOWN_ROWS]
    taught = [name for name in rows[0] if any(row[name] for row in rows)]
    return [(page.html, [{name: row[name] for name in taught} for row in rows])]


def score_list(site):
    """The F1 of whole records on all the pages, without those that were shown."""
    examples = list_examples(site)
    template = learn(examples)
    ((_, shown),) = examples

    def unshown(records):
        rows = Counter(tuple(squeezed(record.get(name)) for name in shown[0]) for record in records)
        rows.subtract(tuple(map(squeezed, record.values())) for record in shown)
        return +rows

    pages = [template.extract(page.html) for page in site.pages]
    given = unshown(record for records in pages for record in records)
    true = unshown(record for page in site.pages for record in page.records)
    tally = Tally((given & true).total(), given.total(), true.total())
    return Outcome(tally.f1, template, pages_without_record=pages.count([]))


def score_inferred(site):
    """The share of the varying true fields that one inferred column has right on 90% of the other pages."""
    shown, rest = site.pages[:INFER_PAGES], site.pages[INFER_PAGES:]
    template = infer([page.html for page in shown])
    asked, right = Counter(), defaultdict(Counter)
    for page in rest:
        columns = defaultdict(set)
        _collect_columns(template.extract(page.html), (), columns)
        for name, values in page.fields.items():
            if not values or all(each.fields.get(name) == shown[0].fields.get(name) for each in shown):
                continue
            asked[name] += 1
            true = value_set(values)
            for column, given in columns.items():
                right[name][column] += given == true if name in site.list_fields else set() < given <= true
    by_field = {name: float(max(right[name].values(), default=0) >= 0.9 * asked[name]) for name in asked}
    return Outcome(mean(by_field.values()), template, by_field)


def _collect_columns(value, path, columns):
    if isinstance(value, dict):
        for name, inner in value.items():
            _collect_columns(inner, (*path, name), columns)
    elif isinstance(value, list):
        for member in value:
            _collect_columns(member, path, columns)
    else:
        columns[path] |= value_set(value)
