"""How time and memory grow when a page is ten times as large.

    python benchmarks/scaling.py [TEXT] [ENGINE ...]      runs the shapes whose name holds TEXT

Time is the mean CPU time of three rounds, in a new process for each shape. Memory is measured twice.
"Allocated" is the peak of Python's own allocations, which is exact. "Resident" is the rise in a new process's
peak size, Rust and lxml included.
Exits with 1 if any of the three grows more than 15 times.
"""

import gc
import sys
import time
import tracemalloc
from itertools import pairwise
from statistics import mean
from typing import NamedTuple

from data_shapes import DATA_SHAPES
from engines import ENGINES, say_if_rust_is_missing, using
from memory import forget_peak, in_new_process, peak_mb
from shapes import SHAPES
from table_shapes import TABLE_SHAPES

from scrapy_templates import Frame

ALL_SHAPES = {shape.name: shape for shape in [*SHAPES, *TABLE_SHAPES, *DATA_SHAPES]}
SIZES = (1_000, 10_000, 100_000)
ROUNDS = 3
MOST_GROWTH = 15
# A process has about this much to spare, so a smaller rise in its size cannot be seen.
SPARE_MB = 2


class Cost(NamedTuple):
    seconds: float
    allocated_mb: float
    resident_mb: float


def seconds(extract, page, runs):
    gc.collect()
    start = time.process_time()
    for _ in range(runs):
        extract(page)
    return (time.process_time() - start) / runs


def allocated_mb(shape, size, page):
    tracemalloc.start()
    found = len(shape.extractor.extract(page))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    if found != shape.records(size):
        sys.exit(f"{shape.name}: {found} records from a page of size {size}, not {shape.records(size)}")
    return peak / 2**20


def resident_mb(name, engine, page):
    shape = ALL_SHAPES[name]
    with using(engine):
        shape.extractor.extract(shape.page(10))  # What is loaded on first use is no cost of the page.
        before = forget_peak()
        shape.extractor.extract(page)
    return SPARE_MB + peak_mb() - before


def mean_seconds(name, engine, pages):
    shape, times = ALL_SHAPES[name], {size: [] for size in pages}
    with using(engine):
        shape.extractor.extract(shape.page(10))
        for _ in range(ROUNDS):
            for size, page in pages.items():
                # The same input in all for each size: a short run could fall wholly in a fast spell.
                times[size].append(seconds(shape.extractor.extract, page, SIZES[-1] // size))
    return {size: mean(each) for size, each in times.items()}


def measure(shape, engine):
    """The cost of each size."""
    pages = {size: shape.page(size) for size in SIZES}
    # In this process, a shape's time would depend on the shapes that ran before it.
    times = in_new_process(mean_seconds, shape.name, engine, pages)
    shape.extractor.extract(pages[SIZES[0]])  # What is loaded on first use is no cost of a page.
    costs = []
    for size, page in pages.items():
        resident = in_new_process(resident_mb, shape.name, engine, page)
        costs.append(Cost(times[size], allocated_mb(shape, size, page), resident))
    return costs


def worst_growth(figures):
    return max(large / small for small, large in pairwise(figures))


def report(shape, engine):
    """Print one shape's figures, and return the most that any of them grew."""
    with using(engine):
        costs = measure(shape, engine)
    growth = [worst_growth(figures) for figures in zip(*costs, strict=True)]
    largest = costs[-1]
    print(
        f"{shape.name:44} {engine:7}{largest.seconds:7.2f} s {largest.resident_mb:5.0f} MB   "
        + ", ".join(f"{times:.1f}x" for times in growth),
        flush=True,
    )
    return max(growth)


def main(only="", *engines):
    say_if_rust_is_missing()
    print(f"{'shape':44} engine {f'at {SIZES[-1]:,}':>18}   worst growth in time, allocated, resident")
    worst = 0
    for shape in ALL_SHAPES.values():
        for engine in engines or ENGINES:
            is_repeat = engine != "python" and isinstance(shape.extractor, Frame)  # A frame uses no engine.
            if only in shape.name and not is_repeat:
                worst = max(worst, report(shape, engine))
    sys.exit(worst > MOST_GROWTH)


if __name__ == "__main__":
    main(*sys.argv[1:])
