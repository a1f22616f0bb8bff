"""The time and the whole process's peak memory for one list page of 50 MB. Exits with 1 at 1 GB."""

import resource
import sys
import time

from scrapy_templates import Template

ROW = '<div class="row"><div><a href="/item/{0}">Item {0}</a></div><b class="price">{0}.50</b></div>\n'
TEMPLATE = Template('<div class="row"><a href="${url}">${name}</a><b class="price">${price}</b></div>')
ROWS = 500_000


def main():
    page = "".join(map(ROW.format, range(ROWS)))
    start = time.process_time()
    records = TEMPLATE.extract(page)
    taken, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{len(page) / 1e6:.0f} MB, {len(records):,} records: {taken:.1f} s, peak {peak:.0f} MB")
    sys.exit(len(records) != ROWS or peak >= 1024)


if __name__ == "__main__":
    main()
