"""Runs the real ``scrapy templates pick``: ``with picking(url, cwd=folder) as picker: ...``."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection
from urllib.parse import urljoin, urlsplit

from tests.support.processes import ROOT


@dataclass
class Answer:
    status: int
    headers: Message
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    def json(self):
        return json.loads(self.body)


class RunningPicker:
    def __init__(self, process, log_file):
        self.process = process
        self._log_file = log_file
        self.url = ""

    @property
    def port(self):
        return urlsplit(self.url).port

    @property
    def log(self):
        """What it has written to standard error."""
        with open(self._log_file, encoding="utf-8") as file:
            return file.read()

    def send(self, method, path, body=None, headers=None):
        """Send a request to the picker's port. ``path`` is relative to its URL, or is a resource's URL."""
        target = urlsplit(urljoin(self.url, path))
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, target.path, body, {"Host": target.netloc, **(headers or {})})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def get(self, path, headers=None):
        return self.send("GET", path, headers=headers)

    def post(self, path, arguments=None):
        headers = {"Origin": f"http://127.0.0.1:{self.port}", "Content-Type": "application/json"}
        return self.send("POST", path, json.dumps(arguments or {}), headers)

    def stop(self):
        """Press Ctrl-C, and return the exit status."""
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(30)


@contextmanager
def picking(*arguments, cwd, env=None, python_path=(), wait=True):
    """Start the picker, and with ``wait``, wait for its URL."""
    path = os.pathsep.join(map(str, [ROOT, *python_path]))
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/log", "w") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "scrapy", "templates", "pick", "--no-browser", *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, "PYTHONPATH": path, "PYTHONUTF8": "1", "no_proxy": "*", **(env or {})},
            stdout=subprocess.PIPE,
            stderr=log,
            encoding="utf-8",
        )
        picker = RunningPicker(process, log.name)
        with process:
            try:
                if wait:
                    picker.url = process.stdout.readline().strip()
                    assert picker.url, picker.log
                yield picker
                picker.stop()
            finally:
                process.kill()
