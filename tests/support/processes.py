"""Runs real ``scrapy`` processes, and reads what they leave behind."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).parents[2]
ADDONS = {"scrapy_templates.Addon": 500}
SETTINGS = {
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "RETRY_ENABLED": False,
    "LOG_LEVEL": "INFO",
    "EXTENSIONS": {"tests.support.recorder.Recorder": 0},
}


@dataclass
class Crawl:
    status: int
    log: str
    items: list
    stats: dict
    classes: list  # The name of each item's class, in the order of items.

    def values(self, field):
        """Return a field's values, sorted because pages arrive in any order."""
        return sorted(item[field] for item in self.items if field in item)

    def theme_stats(self, theme="default"):
        prefix = f"templates/{theme}/"
        return {
            key.removeprefix(prefix): value for key, value in self.stats.items() if key.startswith(prefix)
        }

    @property
    def complaints(self):
        levels = ("] WARNING: ", "] ERROR: ", "] CRITICAL: ")
        return [line for line in self.log.splitlines() if any(level in line for level in levels)]


def write_files(folder, files):
    """Write text (dedented) or bytes to each relative path."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())


def scrapy(*args, cwd, env=None, python_path=(), stdin=None):
    """Run any scrapy command on this checkout's code."""
    path = os.pathsep.join(map(str, [ROOT, *python_path]))
    return subprocess.run(
        [sys.executable, "-m", "scrapy", *map(str, args)],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": path, "PYTHONUTF8": "1", "no_proxy": "*", **(env or {})},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=False,
    )


def crawl(*command, cwd, args=None, settings=None, flags=(), **options):
    """Run ``crawl NAME`` or ``runspider FILE``, with ``args`` as -a and ``settings`` as -s."""
    with tempfile.TemporaryDirectory() as folder:
        feed, report = Path(folder, "items.jsonl"), Path(folder, "report.json")
        settings = {**SETTINGS, "RECORDER_FILE": report, **(settings or {})}
        flags = [*flags, *_flags("-a", args or {}), *_flags("-s", settings)]
        process = scrapy(*command, "-o", feed, *flags, cwd=cwd, **options)
        items = [json.loads(line) for line in feed.read_bytes().splitlines()] if feed.exists() else []
        recorded = json.loads(report.read_text()) if report.exists() else {"stats": {}, "classes": []}
    return Crawl(process.returncode, process.stderr, items, **recorded)


def run_spider(folder, source, *, settings=None, **options):
    """Run the spider in ``source`` with the add-on, and no project."""
    write_files(folder, {"spider.py": source})
    return crawl(
        "runspider", "spider.py", cwd=folder, settings={"ADDONS": ADDONS, **(settings or {})}, **options
    )


def _flags(flag, values):
    for name, value in values.items():
        yield flag
        yield f"{name}={json.dumps(value) if isinstance(value, dict) else value}"
