"""What becomes of a learned template's values when the site changes.

    python benchmarks/learning/robustness.py CORPUS [--every N]

Each site's template is learned as in accuracy.py, and run on pages that it was not learned from, or on a
list's own pages. Each value that it has right there is then read from a changed copy of the page, where it
stays right, goes missing or turns wrong. The values of a record that appears only on the copy are "extra",
and as wrong as those. Pages that a change leaves as they are do not count for it, nor do held-out sites.

It uses only the public API, so PYTHONPATH may name any version of the package.
"""

import argparse
import logging
import warnings
from collections import Counter, defaultdict
from typing import NamedTuple

from corpus import read_sites
from site_changes import CHANGES
from tasks import detail_examples, list_examples, value_set

from scrapy_templates import TemplatesError, learn

KINDS = ("detail", "pairs", "lists")
PAGES_PER_SITE = 2
FATES = ("right", "missing", "wrong")


class Row(NamedTuple):
    """A record of the unchanged page, with the true spellings of each value that it has right."""

    values: dict
    truth: dict


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth site of each kind")
    parser.add_argument("--sites", action="store_true", help="name the sites where values are lost")
    return parser.parse_args()


def records_of(template, html):
    return [{name: value_set(value) for name, value in record.items()} for record in template.extract(html)]


def rows_of(site, page, records):
    """Compare a page's records with its truth. In a list, only a record that is wholly true counts."""
    true_records = [{name: value_set(value) for name, value in each.items()} for each in page.records]
    rows = []
    for index, record in enumerate(records):
        truth = {}
        if any(all(each.get(name) == record[name] for name in record) for each in true_records):
            truth = {name: values for name, values in record.items() if values}
        elif index == 0:
            for name in record.keys() & page.fields.keys():
                true = value_set(page.fields[name])
                if record[name] and (
                    record[name] == true if name in site.list_fields else record[name] <= true
                ):
                    truth[name] = true
        rows.append(Row(record, truth))
    return rows


def paired(rows, records):
    """Return each row's record on the changed page, or an empty one, and the records that are left over."""
    if len(rows) == len(records):
        return records, []
    left, partners = list(records), []
    for row in rows:
        shared = [
            sum(bool(values) and each[name] == values for name, values in row.values.items()) for each in left
        ]
        partners.append(left.pop(shared.index(max(shared))) if any(shared) else {})
    return partners, left


def fates_of(site, rows, records):
    """Count what became of the right values. A list that only lost members counts as missing."""
    partners, left_over = paired(rows, records)
    fates = Counter(extra=sum(bool(values) for record in left_over for values in record.values()))
    for row, record in zip(rows, partners, strict=True):
        for name, true in row.truth.items():
            given = record.get(name, set())
            if not given <= true:
                fates["wrong"] += 1
            elif given == row.values[name] or (given and name not in site.list_fields):
                fates["right"] += 1
            else:
                fates["missing"] += 1
    return fates


def measure(site):
    """Return the counts of each change that alters the site's pages."""
    examples = list_examples(site) if site.kind == "lists" else detail_examples(site)
    template = learn(examples)
    pages = site.pages[-PAGES_PER_SITE:] if site.kind == "lists" else site.pages[len(examples) :]
    counts = defaultdict(Counter)
    for page in pages[:PAGES_PER_SITE]:
        rows = rows_of(site, page, records_of(template, page.html))
        for name, change in CHANGES.items() if any(row.truth for row in rows) else ():
            if (html := change(page.html)) != page.html:
                counts[name] += fates_of(site, rows, records_of(template, html))
    return counts


def report(title, by_change):
    print(f"\n{title:22} sites  values   right missing   wrong   extra  sites with wrong or extra")
    for name in CHANGES:
        if sites := by_change[name]:
            total = sum(sites, Counter())
            values = sum(total[fate] for fate in FATES)
            shares = "".join(f"{total[fate] / values:8.1%}" for fate in FATES)
            silent = sum(bool(site["wrong"] or site["extra"]) for site in sites)
            print(f"{name:22}{len(sites):6}{values:8}{shares}{total['extra']:8}{silent:7}")


def main():
    arguments = read_arguments()
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    # Lists have far more values, and would drown the other pages in one table.
    tables = defaultdict(lambda: defaultdict(list))
    for kind in KINDS:
        sites = [site for site in read_sites(arguments.corpus, kind) if not site.is_held_out]
        for site in sites[:: arguments.every]:
            try:
                counts = measure(site)
            except TemplatesError as error:
                print(f"{site.name}: left out: {error}"[:120])
                continue
            for name, fates in counts.items():
                tables["Lists" if kind == "lists" else "One record a page"][name].append(fates)
                if arguments.sites and fates.total() > fates["right"]:
                    print(f"{site.name}, {name}: {dict(fates)}", flush=True)
    for title, by_change in tables.items():
        report(title, by_change)


if __name__ == "__main__":
    main()
