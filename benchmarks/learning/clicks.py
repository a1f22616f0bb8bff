"""How many clicks the interactive learner needs to get a list site wholly right, and how long each takes.

    python benchmarks/learning/clicks.py CORPUS

A simulated user clicks each field once, in the first row that has it. Then they correct the first mistake on
the site's pages, until none is left. Every correction counts, including one that the learner refuses.
"""

import argparse
import json
import logging
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from corpus import read_sites
from simulated_user import PageTruth, first_mistake

from scrapy_templates import Learner, LearnError

ALLOWED_CORRECTIONS = 3
MOST_CORRECTIONS = 6
TARGET = 0.9
# The sites whose truth no template can give, each with the cause. They do not count in the share.
TRUTH_ERRORS = json.loads(Path(__file__).with_name("truth_errors.json").read_text("utf-8"))


@dataclass
class Session:
    """What happened on one site."""

    learner: Learner
    is_right: bool = False
    corrections: list = field(default_factory=list)
    refusals: list = field(default_factory=list)
    seconds: list = field(default_factory=list)

    def do(self, action):
        """Time a step up to the marks on its page."""
        start = time.process_time()
        try:
            action.apply(self.learner)
            self.learner.result(action.page)
        except LearnError as error:
            self.refusals.append(str(error))
        self.seconds.append(time.process_time() - start)


def run_session(site, padding):
    pages = [padded(page.html, padding) for page in site.pages]
    truths = [PageTruth(number, pages[number], page.records) for number, page in enumerate(site.pages)]
    session = Session(Learner(pages))
    for name in site.pages[0].records[0]:
        if click := next(filter(None, (truth.first_click(name) for truth in truths)), None):
            session.do(click)
    while mistake := first_mistake(session.learner, truths, session.corrections):
        if len(session.corrections) == MOST_CORRECTIONS:
            return session
        session.corrections.append(mistake)
        session.do(mistake)
    session.is_right = all(truth.is_given_by(session.learner) for truth in truths)
    return session


def padded(html, size):
    """The page with a menu at its end that makes it so many characters long."""
    entry = '<div class="menu-entry"><i class="menu-icon"></i><a href="/menu/{0}">Entry {0}</a></div>\n'
    count = (size - len(html)) // len(entry)
    return f"{html}<nav>{''.join(map(entry.format, range(count)))}</nav>" if count > 0 else html


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--only", default="", help="the sites whose names hold one of these, with commas")
    parser.add_argument("--pad", type=int, default=0, metavar="KB", help="make each page at least this large")
    parser.add_argument("--show", action="store_true", help="print the corrections and the templates")
    return parser.parse_args()


def main():
    arguments = read_arguments()
    logging.disable(logging.WARNING)
    passed, seconds = [], []
    for site in read_sites(arguments.corpus, "lists"):
        if not any(part in site.name for part in arguments.only.split(",")):
            continue
        session = run_session(site, 1000 * arguments.pad)
        seconds += session.seconds
        if site.name not in TRUTH_ERRORS:
            passed.append(session.is_right and len(session.corrections) <= ALLOWED_CORRECTIONS)
        print(
            f"{site.name:34} {'right' if session.is_right else 'WRONG'} after {len(session.corrections)} "
            f"corrections, {median(session.seconds):.2f} s a step  {TRUTH_ERRORS.get(site.name, '')}",
            flush=True,
        )
        if arguments.show:
            print(*session.corrections, *session.refusals, session.learner.template, sep="\n")
    share = sum(passed) / max(1, len(passed))
    print(
        f"Wholly right within {ALLOWED_CORRECTIONS} corrections: {sum(passed)} of {len(passed)}, {share:.0%}."
    )
    print(f"A step took {median(seconds):.2f} s of CPU time at the median, and {max(seconds):.2f} s at most.")
    return share < TARGET


if __name__ == "__main__":
    sys.exit(main())
