"""The rules that compete for each field of a site, with their features and how well each holds elsewhere."""

import json
from dataclasses import asdict, dataclass

from tasks import Tally, detail_examples, value_set

from scrapy_templates.learning.examples import Example
from scrapy_templates.learning.page.tree import Tree
from scrapy_templates.learning.scoring.ranking import merit, rank
from scrapy_templates.learning.scoring.samples import Stretch
from scrapy_templates.learning.scoring.trials import value_in
from scrapy_templates.learning.single_record import page_samples

# Rules with this much more doubt than the best are left out: no fit moves the weights so far.
MARGIN = 1.8
MOST_RULES = 40
MOST_TEST_PAGES = 4
EFFORT = 60


@dataclass
class Entrant:
    source: str
    features: dict
    # The F1 of its values on the pages that were not shown.
    quality: float


@dataclass
class Contest:
    """One field, learned from some of a site's pages. All its entrants give those back equally well."""

    site: str
    field: str
    shown: list
    entrants: list


def cached_contests(site, folder):
    """A site's contests, from the cache if they are there. Empty the cache when the features change."""
    file = folder / f"{site.kind}-{site.name}.json"
    if not file.exists():
        file.write_text(json.dumps([asdict(contest) for contest in _contests(site)]), "utf-8")
    saved = json.loads(file.read_text("utf-8"))
    return [Contest(**{**each, "entrants": [Entrant(**one) for one in each["entrants"]]}) for each in saved]


def _contests(site):
    """From the pages that the accuracy benchmark shows, and from the next page alone."""
    usual = list(range(len(detail_examples(site))))
    pages = site.pages[: len(usual) + MOST_TEST_PAGES]
    trees = [Tree(page.html) for page in pages]
    for shown in (usual, [len(usual)]):
        examples = [Example(trees[index], [_record(site, pages[index])], False) for index in shown]
        tests = [(trees[index], pages[index]) for index in range(len(pages)) if index not in shown]
        for field in {name: None for each in examples for name, value in each.records[0].items() if value}:
            ranked = rank(
                field, page_samples(examples, field, field in site.list_fields), effort=EFFORT, margin=MARGIN
            )
            best = [each for each in ranked if merit(each.scores) == merit(ranked[0].scores)][:MOST_RULES]
            entrants = [Entrant(each.source, each.features, _quality(site, each, tests)) for each in best]
            yield Contest(site.name, field, shown, entrants)


def _record(site, page):
    return {
        name: values if name in site.list_fields else next(iter(values), None)
        for name, values in page.fields.items()
    }


def _quality(site, candidate, tests):
    tally = Tally()
    for tree, page in tests:
        if candidate.field in page.fields:
            true = value_set(page.fields[candidate.field])
            given = value_set(value_in(candidate.template, Stretch.of(tree.root)))
            wanted = len(true) if candidate.field in site.list_fields else min(1, len(true))
            tally.right += min(wanted, len(true & given))
            tally.given += len(given)
            tally.true += wanted
    return tally.f1
