"""Peak memory as the system counts it, which takes in what C and Rust libraries allocate."""

import resource
import sys
from pathlib import Path


def peak_mb():
    if sys.platform == "linux":  # There, getrusage starts from the size of the parent process.
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
