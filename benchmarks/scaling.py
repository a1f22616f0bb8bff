"""How time and memory grow when a page is ten times as large.

    python benchmarks/scaling.py [TEXT]      runs the shapes whose name holds TEXT

Time is the mean CPU time of three rounds. Memory is the peak of Python's allocations, without lxml's tree.
Exits with 1 if either grows more than 15 times.
"""

import gc
import sys
import time
import tracemalloc
from itertools import pairwise
from statistics import mean

from data_shapes import DATA_SHAPES
from shapes import SHAPES
from table_shapes import TABLE_SHAPES

SIZES = (1_000, 10_000, 100_000)
ROUNDS = 3
MOST_GROWTH = 15


def seconds(extract, page, runs):
    gc.collect()
    start = time.process_time()
    for _ in range(runs):
        extract(page)
    return (time.process_time() - start) / runs


def peak_bytes(shape, size, page):
    tracemalloc.start()
    found = len(shape.extractor.extract(page))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    if found != shape.records(size):
        sys.exit(f"{shape.name}: {found} records from a page of size {size}, not {shape.records(size)}")
    return peak


def measure(shape):
    """Time and memory for each size."""
    pages = {size: shape.page(size) for size in SIZES}
    times = {size: [] for size in SIZES}
    for _ in range(ROUNDS):
        for size, page in pages.items():
            # The same input in all for each size: a short run could fall wholly in a machine's fast spell.
            times[size].append(seconds(shape.extractor.extract, page, SIZES[-1] // size))
    return [(mean(times[size]), peak_bytes(shape, size, page)) for size, page in pages.items()]


def main(only=""):
    worst = 0
    print(f"{'shape':36} {f'at {SIZES[-1]:,}':>20}   worst growth in time, memory")
    for shape in [*SHAPES, *TABLE_SHAPES, *DATA_SHAPES]:
        if only in shape.name:
            costs = measure(shape)
            growth = [max(large[i] / small[i] for small, large in pairwise(costs)) for i in (0, 1)]
            worst = max(worst, *growth)
            taken, peak = costs[-1]
            print(
                f"{shape.name:36} {taken:8.2f} s {peak / 2**20:6.0f} MB   {growth[0]:.1f}x, {growth[1]:.1f}x",
                flush=True,
            )
    sys.exit(worst > MOST_GROWTH)


if __name__ == "__main__":
    main(*sys.argv[1:])
