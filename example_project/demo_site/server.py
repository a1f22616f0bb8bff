"""Serves routes over HTTP, on loopback only."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from demo_site.routing import Request, Routes, respond
from demo_site.sections import ROUTES


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # The default of 5 stalls a crawler that opens many connections at once.

    def __init__(self, routes: Routes, port: int) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.routes = routes
        self.origin = f"http://127.0.0.1:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        response = respond(self.server.routes, Request(self.server.origin, urlsplit(self.path).path))
        body = response.text.encode()
        self.send_response(response.status)
        self.send_header("Content-Type", f"{response.media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Keeps quiet: the crawl's own output is what the demo shows."""


@contextmanager
def serve(routes: Routes = ROUTES, port: int = 0) -> Iterator[str]:
    """Serves in a thread for the length of the block, and gives the site's URL with no final slash."""
    with Server(routes, port) as server:
        thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True)
        thread.start()
        try:
            yield server.origin
        finally:
            server.shutdown()
            thread.join()
