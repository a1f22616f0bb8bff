"""Stores and takes clues in SQLite, and fails unless that is quick and memory stays flat.

python benchmarks/clue_store.py [COUNT]
"""

import resource
import sys
import tempfile
import time
from decimal import Decimal
from pathlib import Path

from scrapy_templates.clues import Link
from scrapy_templates.clues.store import Lease, Outcome, StoredClue, open_store

PAGE = 100  # Clues on a list page.
BATCH = 16  # What a worker takes at Scrapy's default concurrency.
LEAST_RATE = 5000
MOST_GROWTH_MB = 10


def clue(number):
    """A list record that waits for its detail page. Sites do not list their URLs in order."""
    url = f"https://shop.example/books/{number * 2654435761 % 2**32:x}"
    record = {"url": url, "title": f"Book {number}", "price": Decimal(number) / 100}
    return StoredClue(url, "book", f"https://shop.example/?page={number // PAGE}", Link(url), [record])


def storing(store, count):
    for first in range(0, count, PAGE):
        yield store.add([clue(number) for number in range(first, min(first + PAGE, count))])


def taking(store):
    lease = Lease("book", "benchmark", 60)
    while taken := store.take(lease, BATCH):
        store.finish(lease, [Outcome(ticket, "done") for ticket, _ in taken])
        yield len(taken)


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(name, steps, count):
    started, handled, early = time.perf_counter(), 0, 0
    for step in steps:
        handled += step
        if not early and handled >= count / 10:
            early = peak_mb()
    rate = handled / (time.perf_counter() - started)
    print(f"{name}: {handled:,} at {rate:,.0f} a second")
    print(f"  peak memory: {early:.0f} MB after a tenth, {peak_mb():.0f} MB after all")
    return handled == count and rate >= LEAST_RATE and peak_mb() - early <= MOST_GROWTH_MB


def main(count):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "clues.sqlite")
        store = open_store(str(file), "books")
        passed = [measure("store", storing(store, count), count), measure("take", taking(store), count)]
        store.close()
        started = time.perf_counter()
        open_store(str(file), "books").close()
        print(f"open and check {file.stat().st_size / 2**20:.0f} MB: {time.perf_counter() - started:.1f} s")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
