"""How well learned templates hold on pages that the learner has not seen.

    python benchmarks/learning/accuracy.py CORPUS {detail,pairs,lists,infer}

Sites that are held out are reported only as a mean, so that nobody tunes on them.
"""

import argparse
import logging
import sys
import time
import warnings
from statistics import mean

from corpus import read_sites
from tasks import MANY_PAGES, Outcome, score_detail, score_inferred, score_list

# For each task: the corpus's folder, the scorer, and the score that it must reach.
TASKS = {
    "detail": ("detail", score_detail, 0.93),
    "pairs": ("pairs", score_detail, 0.94),
    "lists": ("lists", score_list, 0.94),
    "infer": ("detail", score_inferred, 0.87),
}


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("--only", default="", help="the sites whose names hold one of these, with commas")
    parser.add_argument("--held-out", action="store_true", help="score the held-out sites too")
    parser.add_argument("--show", action="store_true", help="print the templates")
    return parser.parse_args()


def chosen_sites(arguments):
    for site in read_sites(arguments.corpus, TASKS[arguments.task][0]):
        if site.is_held_out:
            is_wanted = arguments.held_out and not arguments.only
        else:
            is_wanted = any(part in site.name for part in arguments.only.split(","))
        if is_wanted and (arguments.task != "infer" or len(site.pages) >= MANY_PAGES):
            yield site


def main():
    arguments = read_arguments()
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    _, score, target = TASKS[arguments.task]
    parts = {"tuned on": [], "held out": []}
    slowest = 0.0
    for site in chosen_sites(arguments):
        start = time.process_time()
        try:
            outcome = score(site)
            remark = ", ".join(f"{name} {f1:.2f}" for name, f1 in outcome.by_field.items() if f1 < 1)
        except Exception as error:
            outcome, remark = Outcome(0.0), f"{type(error).__name__}: {error}"[:120]
        seconds = time.process_time() - start
        slowest = max(slowest, seconds)
        parts["held out" if site.is_held_out else "tuned on"].append(outcome)
        if not site.is_held_out:
            print(f"{site.name:36} {outcome.score:.3f} {seconds:5.1f} s  {remark}", flush=True)
            if arguments.show:
                print(outcome.template)
    everything = [*parts["tuned on"], *parts["held out"]]
    for name, outcomes in {**parts, "all": everything}.items():
        if outcomes:
            empty = sum(outcome.pages_without_record for outcome in outcomes)
            average = mean(outcome.score for outcome in outcomes)
            print(f"{name}: {average:.3f} on {len(outcomes)} sites; {empty} pages gave no record")
    print(f"The slowest site took {slowest:.1f} s. The target is {target}.")
    return mean(outcome.score for outcome in everything) < target


if __name__ == "__main__":
    sys.exit(main())
