"""Speed and peak memory beside parsel, selectolax and frostwork: python benchmarks/extraction.py [CORPUS]

Exits with 1 if any engine's records differ from parsel's.
"""

import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import pages
import workloads
from memory import peak_mb

ROUNDS = 9
LARGE_LIST = 20_000
OURS = "scrapy-templates"


def check(workload, engines):
    for text in workload.pages:
        expected = engines["parsel"](text, text.encode())
        if bool(expected) != workload.has_records:
            sys.exit(f"{workload.name}: parsel gives {len(expected)} records")
        for name, engine in engines.items():
            if engine(text, text.encode()) != expected:
                sys.exit(f"{workload.name}: {name} and parsel give different records")


def seconds_a_page(engine, texts):
    # Pages that no engine has seen, so that a cache cannot pass for speed.
    unseen = [f"{text}<!-- {time.time_ns()} -->" for text in texts]
    forms = [(text, text.encode()) for text in unseen]
    started = time.process_time()
    for text, body in forms:
        engine(text, body)
    return (time.process_time() - started) / len(forms)


def report_speed(workload):
    engines = {**workload.peers, OURS: workload.ours}
    check(workload, engines)
    rounds = [[seconds_a_page(each, workload.pages) for each in engines.values()] for _ in range(ROUNDS)]
    parsel, *others = map(min, zip(*rounds, strict=True))
    size = sum(map(len, workload.pages)) / len(workload.pages) / 1000
    ratios = "".join(f"{parsel / seconds:11.1f}x" for seconds in others)
    print(f"{workload.name:32}{size:5.0f} kB{parsel * 1000:7.2f} ms{ratios}", flush=True)


def added_mb(name, file):
    engine = {**workloads.LIST_PEERS, OURS: workloads.extracting(workloads.LIST)}[name]
    body = file.read_bytes()
    text = body.decode()
    before = peak_mb()
    if len(engine(text, body)) != LARGE_LIST:
        sys.exit(f"{name} misses records of the large list")
    return peak_mb() - before


def report_memory():
    with TemporaryDirectory() as folder:
        file = Path(folder, "list.html")
        size = file.write_bytes(pages.list_page(LARGE_LIST).encode()) / 2**20
        print(f"\nPeak memory added by reading {LARGE_LIST:,} records from a page of {size:.1f} MB")
        for name in [*workloads.LIST_PEERS, OURS]:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                print(f"{name:32}{fresh.submit(added_mb, name, file).result():5.0f} MB", flush=True)


def main(corpus=None):
    real = list(workloads.real(Path(corpus))) if corpus else []
    print(f"{'Speed, as a multiple of parsel':32}    page    parsel  selectolax   frostwork        ours")
    for workload in [*workloads.made_up(), *real]:
        report_speed(workload)
    report_memory()


if __name__ == "__main__":
    main(*sys.argv[1:])
