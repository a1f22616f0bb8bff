"""A web site on loopback: ``with Site({"/": "<p>Hi</p>"}) as site: ...``."""

import os
import random
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

# JITTER=0.2 delays each reply by up to so many seconds, to expose a test that relies on their order.
JITTER = float(os.environ.get("JITTER", 0))


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)


@dataclass
class Visit:
    method: str
    path: str
    headers: Message
    body: bytes


def redirect(location):
    return Reply(status=302, headers={"Location": location})


class Site:
    """Serves ``pages``: each path, with its query or else without, to text, bytes, a Reply, or a function of
    the Visit that returns one of those. ``None`` drops the connection, and any other path is a 404."""

    def __init__(self, pages=None):
        self.pages = dict(pages or {})
        self.visits = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def url(self, path="/"):
        return f"http://127.0.0.1:{self._server.server_port}{path}"

    @property
    def paths(self):
        return [visit.path for visit in self.visits]

    def answer(self, visit):
        self.visits.append(visit)
        page = self.pages.get(visit.path, self.pages.get(urlsplit(visit.path).path, Reply("Not found", 404)))
        reply = page(visit) if callable(page) else page
        return Reply(reply) if isinstance(reply, str | bytes) else reply


class _Server(ThreadingHTTPServer):
    request_queue_size = 128  # Past the default of 5, a connection waits a second or more to be tried again.


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        time.sleep(random.uniform(0, JITTER))
        reply = self.server.site.answer(Visit(self.command, self.path, self.headers, sent))
        if reply is None:
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": reply.content_type,
            "Content-Length": len(body),
            # Or the client may send its next POST down a connection that is about to close.
            "Connection": "close",
            **reply.headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *args):
        pass
