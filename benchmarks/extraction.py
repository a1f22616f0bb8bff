"""Speed and peak memory beside parsel, selectolax and frostwork: python benchmarks/extraction.py [CORPUS]

Exits with 1 if any engine's records differ from parsel's.
"""

import sys
import time
from pathlib import Path

import pages
import workloads
from engines import ENGINES, say_if_rust_is_missing, using
from memory import forget_peak, in_new_process, peak_mb

ROUNDS = 9
LARGE_LIST = 20_000


def using_ours(name):
    """Select the engine of this name. A peer does not mind which of ours is selected."""
    return using(name if name in ENGINES else "python")


def check(workload, engines):
    for text in workload.pages:
        expected = engines["parsel"](text, text.encode())
        if bool(expected) != workload.has_records:
            sys.exit(f"{workload.name}: parsel gives {len(expected)} records")
        for name, engine in engines.items():
            with using_ours(name):
                if engine(text, text.encode()) != expected:
                    sys.exit(f"{workload.name}: {name} and parsel give different records")


def seconds_a_page(name, engine, texts):
    # Pages that no engine has seen, so that a cache cannot pass for speed.
    unseen = [f"{text}<!-- {time.time_ns()} -->" for text in texts]
    forms = [(text, text.encode()) for text in unseen]
    with using_ours(name):
        started = time.process_time()
        for text, body in forms:
            engine(text, body)
        return (time.process_time() - started) / len(forms)


def report_speed(workload):
    engines = workload.peers | dict.fromkeys(ENGINES, workload.ours)
    check(workload, engines)
    rounds = []
    for _ in range(ROUNDS):
        rounds.append([seconds_a_page(name, engine, workload.pages) for name, engine in engines.items()])
    parsel, *others = map(min, zip(*rounds, strict=True))
    size = sum(map(len, workload.pages)) / len(workload.pages) / 1000
    ratios = "".join(f"{parsel / seconds:11.1f}x" for seconds in others)
    print(f"{workload.name:32}{size:5.0f} kB{parsel * 1000:7.2f} ms{ratios}", flush=True)


def added_mb(name, body):
    engine = workloads.LIST_PEERS.get(name) or workloads.extracting(workloads.LIST)
    text = body.decode()
    before = forget_peak()
    with using_ours(name):
        if len(engine(text, body)) != LARGE_LIST:
            sys.exit(f"{name} misses records of the large list")
    return peak_mb() - before


def report_memory():
    body = pages.list_page(LARGE_LIST).encode()
    print(f"\nPeak memory added by reading {LARGE_LIST:,} records from a page of {len(body) / 2**20:.1f} MB")
    for name in [*workloads.LIST_PEERS, *ENGINES]:
        print(f"{name:32}{in_new_process(added_mb, name, body):5.0f} MB", flush=True)


def main(corpus=None):
    say_if_rust_is_missing()
    real = list(workloads.real(Path(corpus))) if corpus else []
    columns = "".join(f"{name:>12}" for name in ["selectolax", "frostwork", *ENGINES])
    print(f"{'Speed, as a multiple of parsel':32}    page    parsel{columns}")
    for workload in [*workloads.made_up(), *real]:
        report_speed(workload)
    report_memory()


if __name__ == "__main__":
    main(*sys.argv[1:])
