"""The time and the whole process's peak memory for one list page of 50 MB. Exits with 1 at 1 GB."""

import sys
import time

from engines import ENGINES, say_if_rust_is_missing, using
from memory import in_new_process, peak_mb

from scrapy_templates import Template

ROW = '<div class="row"><div><a href="/item/{0}">Item {0}</a></div><b class="price">{0}.50</b></div>\n'
TEMPLATE = Template('<div class="row"><a href="${url}">${name}</a><b class="price">${price}</b></div>')
ROWS = 500_000


def report(engine):
    """Print one engine's figures, and say whether they meet the target."""
    page = "".join(map(ROW.format, range(ROWS)))
    start = time.process_time()
    with using(engine):
        records = TEMPLATE.extract(page)
    taken, peak = time.process_time() - start, peak_mb()
    print(f"{engine:7} {len(page) / 1e6:.0f} MB, {len(records):,} records: {taken:.1f} s, peak {peak:.0f} MB")
    return len(records) == ROWS and peak < 1024


def main():
    say_if_rust_is_missing()
    passed = [in_new_process(report, engine) for engine in ENGINES]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
