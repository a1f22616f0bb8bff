"""Fits the learner's table of weights to a corpus, and reports how the fit holds on sites left out of it.

    python benchmarks/learning/fit_weights.py CORPUS CACHE [--write]

Each rule's chance of being chosen falls with its doubt. The fit raises the chance of the rules that hold on
a site's other pages, while a penalty keeps each weight near its reasoned value. Held-out sites are not read.
"""

import argparse
import logging
import re
from collections import defaultdict
from math import exp, sqrt
from pathlib import Path
from statistics import fmean

from contests import cached_contests
from corpus import read_sites

from scrapy_templates.learning.scoring import weights as table

FOLDS = 5
STEPS = 60
STEP_SIZE = 0.15
# The pull towards the reasoned weights, against the evidence of one contest.
PULL = 8.0
# How sharply a rule's chance falls with its doubt, and its worth with the quality that it lacks.
SHARPNESS = 2.0
STRICTNESS = 5.0
# These stand for what the corpus shows too seldom, or does not count.
FIXED = {
    # Every rule has one anchor, so only their differences count. This one sets their level.
    "by_class",
    # Error pages.
    "fits_error_page",
    "fits_block_page",
    # Being easy to read, and changes over time.
    "length",
    "needs_generated_name",
    "needs_utility_class",
    "needs_looks",
    "by_looks",
    "by_generated_name",
    "name_from_the_record",
    "data_text_or_object",
    # A wrong value is worse than none, and labels, rows, inner tags and whole paths keep it out.
    "takes_another_if_missing",
    "label_slips_if_missing",
    "has_label",
    "label_in_own_row",
    "label_is_not_cell",
    "needs_tag",
    "wider_than_number",
    "words_of_a_value",
    "data_depth",
}


def doubt(entrant, weights):
    return sum(weights[feature] * amount for feature, amount in entrant.features.items())


def add_gradient(contest, weights, gradient):
    """The loss is minus the logarithm of the chosen rule's expected worth."""
    entrants = contest.entrants
    best = max(each.quality for each in entrants)
    chances = [exp(-SHARPNESS * doubt(each, weights)) for each in entrants]
    worths = [
        chance * exp(STRICTNESS * (each.quality - best))
        for chance, each in zip(chances, entrants, strict=True)
    ]
    all_chances, all_worths = sum(chances), sum(worths)
    for entrant, chance, worth in zip(entrants, chances, worths, strict=True):
        share = SHARPNESS * (worth / all_worths - chance / all_chances)
        for feature, amount in entrant.features.items():
            gradient[feature] += share * amount


def fit(contests, pull):
    """Gradient descent, with each weight's steps scaled by its past gradients (AdaGrad)."""
    telling = [contest for contest in contests if len({each.quality for each in contest.entrants}) > 1]
    weights, squares = dict(table.REASONED), defaultdict(float)
    for _ in range(STEPS):
        gradient = defaultdict(float)
        for contest in telling:
            add_gradient(contest, weights, gradient)
        for feature in gradient.keys() - FIXED:
            reasoned = table.REASONED[feature]
            slope = gradient[feature] + pull * (weights[feature] - reasoned)
            squares[feature] += slope * slope
            weight = weights[feature] - STEP_SIZE * slope / sqrt(squares[feature] + 1e-6)
            # A reason for doubt never becomes one for trust, nor the other way round.
            weights[feature] = max(0.0, weight) if reasoned >= 0 else min(0.0, weight)
    return weights


def quality_of_winner(contest, weights):
    return min(contest.entrants, key=lambda each: doubt(each, weights)).quality if contest.entrants else 0.0


def cross_validated(by_site, pull):
    """For each site, the weights that were fitted without it."""
    sites, weights = list(by_site), {}
    for fold in range(FOLDS):
        left_out = sites[fold::FOLDS]
        fitted = fit([contest for site in sites if site not in left_out for contest in by_site[site]], pull)
        weights |= dict.fromkeys(left_out, fitted)
    return weights


def report(by_site, fitted, unseen):
    """The mean over sites of the mean quality of each field's winning rule."""
    ways = {
        "reasoned weights": lambda site, contest: quality_of_winner(contest, table.REASONED),
        "fitted without the site": lambda site, contest: quality_of_winner(contest, unseen[site]),
        "fitted to all": lambda site, contest: quality_of_winner(contest, fitted),
        "the best entrant": lambda site, contest: max((each.quality for each in contest.entrants), default=0),
    }
    for kind in dict.fromkeys(kind for kind, _ in by_site):
        sites = [site for site in by_site if site[0] == kind]
        for name, quality in ways.items():
            score = fmean(fmean(quality(site, contest) for contest in by_site[site]) for site in sites)
            print(f"{kind:7} {name:24} {score:.3f} on {len(sites)} sites")


def write_table(weights):
    def with_weight(line):
        return f"{line[1]}{round(weights[line[2]], 2)})"

    file = Path(table.__file__)
    source = re.sub(r'("(\w+)": \([-\d.]+, )[-\d.]+\)', with_weight, file.read_text("utf-8"))
    file.write_text(source, "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("cache", type=Path, help="a folder for the features; empty it when they change")
    parser.add_argument("--pull", type=float, default=PULL, help="how near the weights stay to the reasoned")
    parser.add_argument("--write", action="store_true", help="put the fitted weights into the table")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    arguments.cache.mkdir(parents=True, exist_ok=True)
    # Which rules compete must not depend on an earlier fit, which has seen every site.
    table.WEIGHTS.update(table.REASONED)
    by_site = {
        (kind, site.name): cached_contests(site, arguments.cache)
        for kind in ("pairs", "detail")
        for site in read_sites(arguments.corpus, kind)
        if not site.is_held_out
    }
    fitted = fit([contest for contests in by_site.values() for contest in contests], arguments.pull)
    report(by_site, fitted, cross_validated(by_site, arguments.pull))
    if arguments.write:
        write_table(fitted)


if __name__ == "__main__":
    main()
