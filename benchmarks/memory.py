"""Peak memory as the system counts it, which takes in what C and Rust libraries allocate."""

import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def peak_mb():
    if sys.platform == "linux":  # There, getrusage starts from the size of the parent process.
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def forget_peak():
    """Start the peak again from the present size, and return that. Only Linux can."""
    if sys.platform == "linux":
        Path("/proc/self/clear_refs").write_text("5")
    return peak_mb()


def in_new_process(function, *arguments):
    """Return what a function gives in a process that has no freed memory to use again."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        return fresh.submit(function, *arguments).result()
