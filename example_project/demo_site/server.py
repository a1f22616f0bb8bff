"""Serves routes over HTTP, on loopback only."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from demo_site.routing import Request, Response, Routes, respond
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
        self.send(respond(self.server.routes, self.read_request()))

    do_POST = do_GET

    def read_request(self) -> Request:
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        cookies = {name: cookie.value for name, cookie in SimpleCookie(self.headers["Cookie"]).items()}
        return Request(self.server.origin, url.path, self.command, url.query, body, cookies)

    def send(self, response: Response) -> None:
        body = response.text.encode(response.charset, "xmlcharrefreplace")
        self.send_response(response.status)
        self.send_header("Content-Type", f"{response.media_type}; charset={response.charset}")
        self.send_header("Content-Length", str(len(body)))
        # Or the client may send its next POST down a connection that is about to close.
        self.send_header("Connection", "close")
        for name, value in response.headers.items():
            self.send_header(name, value)
        for cookie in SimpleCookie(response.cookies).values():
            self.send_header("Set-Cookie", f"{cookie.OutputString()}; Path=/")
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
