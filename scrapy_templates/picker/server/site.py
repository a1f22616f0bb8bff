"""Joins the routes to Twisted's HTTP server."""

from __future__ import annotations

import errno
import traceback
from collections.abc import Awaitable, Callable
from typing import Any

from scrapy.utils.defer import deferred_from_coro
from twisted.internet.error import CannotListenError
from twisted.web import http

from scrapy_templates.errors import TemplatesError
from scrapy_templates.picker.fetching.reactor import running_reactor
from scrapy_templates.picker.server.admission import INTERFACE
from scrapy_templates.picker.server.replies import Reply, json_reply, refusal
from scrapy_templates.picker.server.routes import Call

# Room for the largest template, with each character escaped.
MAX_BODY_SIZE = 8 << 20


class Site(http.HTTPFactory):
    """Listens on loopback, and has ``answer`` reply to each request."""

    answer: Callable[[Call], Awaitable[Reply]]

    def listen(self, port: int) -> int:
        """Take the port, or any free one for 0, and return its number. Set ``answer`` straight after."""
        try:
            return int(running_reactor().listenTCP(port, self, interface=INTERFACE).getHost().port)
        except CannotListenError as error:
            cause: Any = error.socketError
            problem = "is in use" if cause.errno == errno.EADDRINUSE else f"cannot be used ({cause.strerror})"
            raise TemplatesError(f"port {port} {problem}; give another --port, or none") from None

    def buildProtocol(self, addr: Any) -> Any:
        channel: Any = super().buildProtocol(addr)
        channel.requestFactory = _Exchange
        channel.site = self
        return channel

    def log(self, request: Any) -> None:
        """Log nothing, since each path holds the token."""


class _Exchange(http.Request):
    """One request and its reply."""

    _body_size = 0

    def handleContentChunk(self, data: bytes) -> None:
        self._body_size += len(data)
        if self._body_size <= MAX_BODY_SIZE:
            super().handleContentChunk(data)  # type: ignore[no-untyped-call]

    def process(self) -> None:
        channel: Any = self.channel
        deferred_from_coro(self._send_reply(channel.site))

    async def _send_reply(self, site: Site) -> None:
        if self.channel is None:  # The browser has gone.
            return
        reply = await self._reply(site)
        if self.channel is None:
            return
        self.setResponseCode(reply.status)
        for name, value in reply.headers.items():
            self.setHeader(name, value)  # type: ignore[no-untyped-call]
        self.write(reply.body)  # type: ignore[no-untyped-call]
        self.finish()  # type: ignore[no-untyped-call]

    async def _reply(self, site: Site) -> Reply:
        if self._body_size > MAX_BODY_SIZE:
            return refusal(413, f"The request is over the limit of {MAX_BODY_SIZE >> 20} MB.")
        assert self.content is not None and self.path is not None
        call = Call(
            method=self.method.decode("latin-1"),
            path=self.path.decode("latin-1"),
            host=self._header("Host"),
            origin=self._header("Origin"),
            destination=self._header("Sec-Fetch-Dest"),
            body=self.content.read(),
        )
        try:
            return await site.answer(call)
        except Exception as error:  # A fault of ours must not cost the user their work.
            traceback.print_exc()
            message = f"The picker failed with {type(error).__name__}. Its terminal has the details."
            return json_reply({"error": message})

    def _header(self, name: str) -> str | None:
        value = self.getHeader(name.encode())
        return None if value is None else value.decode("latin-1")
