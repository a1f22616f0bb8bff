"""A real Scrapyd on a free loopback port."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.processes import ROOT
from tests.support.redis import free_port

ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT), "no_proxy": "*"}


class Scrapyd:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def ask(self, path, fields=None):
        data = fields and urlencode(fields).encode()
        with build_opener(ProxyHandler({})).open(f"{self.url}/{path}", data, timeout=120) as reply:
            return json.load(reply)

    def deploy(self, project):
        with (project / "scrapy.cfg").open("a") as config:
            config.write(f"\n[deploy:test]\nurl = {self.url}\n")
        command = [sys.executable, "-m", "scrapyd_client.deploy", "test"]
        done = subprocess.run(command, cwd=project, env=ENVIRONMENT, capture_output=True, text=True)
        assert '"status": "ok"' in done.stdout, done.stdout + done.stderr

    def run(self, spider, **args):
        """Return a job's items and its log."""
        job = self.ask("schedule.json", {"project": "example", "spider": spider, **args})["jobid"]
        wait_until(lambda: self.ask(f"status.json?job={job}")["currstate"] == "finished")
        feed = self.folder / f"items/example/{spider}/{job}.jl"
        items = [json.loads(line) for line in feed.read_bytes().splitlines()] if feed.exists() else []
        return items, (self.folder / f"logs/example/{spider}/{job}.log").read_text("utf-8")


@contextmanager
def running_scrapyd(folder):
    server = Scrapyd(folder)
    options = f"bind_address = 127.0.0.1\nhttp_port = {server.port}\npoll_interval = 0.1\nitems_dir = items\n"
    (folder / "scrapyd.conf").write_text(f"[scrapyd]\n{options}")
    command = [sys.executable, "-m", "scrapyd"]
    with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: process.poll() is not None or server.ask("daemonstatus.json"))
            assert process.poll() is None, "Scrapyd did not start"
            yield server
        finally:
            process.terminate()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with suppress(OSError):
            if condition():
                return
        time.sleep(0.1)
    pytest.fail("Scrapyd did not get there in two minutes")
