"""What installing the package adds to the CPU time of `scrapy version`: python benchmarks/startup.py [PAIRS]

Both sides run in this environment, through a copy of its site-packages made of links. One copy leaves out
this package's files, its entry point among them.
"""

import os
import resource
import statistics
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

LIMIT = 0.05


def environment(folder: Path, with_package: bool) -> Path:
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/*/site-packages"))
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if with_package or "scrapy_templates" not in entry.name:
            (packages / entry.name).symlink_to(entry)
    listing = scrapy(folder)
    if ("  templates " in listing) != with_package:
        sys.exit(f"Install the package in this environment, and nowhere else on the path:\n{listing}")
    return folder


def scrapy(folder: Path, *args: str) -> str:
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    command = [str(folder / "bin/python"), "-m", "scrapy", *args]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=True).stdout


def cpu_time(folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    scrapy(folder, "version")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(pairs: int = 30) -> int:
    with TemporaryDirectory() as folder:
        sides = [environment(Path(folder, name), name == "b") for name in "ab"]
        times: dict[Path, list[float]] = {side: [] for side in sides}
        for pair in range(pairs):
            for side in reversed(sides) if pair % 2 else sides:
                times[side].append(cpu_time(side))
    without, installed = times.values()
    low, added, high = statistics.quantiles(b / a - 1 for a, b in zip(without, installed, strict=True))
    print(f"without: {statistics.median(without):.3f} s, installed: {statistics.median(installed):.3f} s")
    print(f"added: {added:+.1%} (median of {pairs} pairs; quartiles {low:+.1%} and {high:+.1%})")
    return int(added >= LIMIT)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
