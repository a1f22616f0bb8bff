"""What each path of the picker answers."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.threads import deferToThread

from scrapy_templates.errors import TemplatesError
from scrapy_templates.picker.server.admission import Address
from scrapy_templates.picker.server.replies import INTERFACE_POLICY, Reply, copy_policy, json_reply, refusal
from scrapy_templates.picker.server.resources import Resources
from scrapy_templates.picker.server.worker import Worker
from scrapy_templates.picker.session import Session

_STATIC = Path(__file__).parents[1] / "static"
# Not from ``mimetypes``: on Windows it may call a script plain text, which a browser then refuses.
_STATIC_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_FORBIDDEN = refusal(403, 'Open the whole address that "scrapy templates pick" printed. It changes each run.')
_NOT_FOUND = refusal(404, "The picker has no such page.")


class Call(NamedTuple):
    """An HTTP request. ``destination`` is its Sec-Fetch-Dest header."""

    method: str
    path: str
    host: str | None
    origin: str | None
    destination: str | None
    body: bytes


class Routes:
    """Checks each request, and hands it to the session, the resources or the static files."""

    def __init__(self, address: Address, session: Session, worker: Worker, resources: Resources) -> None:
        self._address = address
        self._session = session
        self._worker = worker
        self._resources = resources
        # A path is looked up here and never joined to a folder, so it cannot leave one.
        self._files = {
            file.relative_to(_STATIC).as_posix(): file
            for file in _STATIC.rglob("*")
            if file.suffix in _STATIC_TYPES
        }

    async def reply(self, call: Call) -> Reply:
        token, slash, path = call.path.removeprefix("/").partition("/")
        is_reading = call.method in ("GET", "HEAD")
        if not self._address.admits(call.method, call.host, call.origin):
            return _FORBIDDEN
        if is_reading and self._address.is_resource_token(token):
            return await self._resources.reply(path, call.destination)
        if not self._address.is_token(token):
            return _FORBIDDEN
        if not slash:
            return Reply(b"", "text/plain", 308, extra_headers={"Location": f"/{token}/"})
        if is_reading:
            return await self._read(path or "index.html")
        if call.method == "POST" and path.startswith("api/"):
            return await self._worker.run(lambda: self._act(path.removeprefix("api/"), call.body))
        return _NOT_FOUND

    async def _read(self, path: str) -> Reply:
        folder, _, name = path.partition("/")
        if file := self._files.get(path):
            return Reply(file.read_bytes(), _STATIC_TYPES[file.suffix], policy=INTERFACE_POLICY)
        if path == "api/state":
            return await self._worker.run(lambda: json_reply({"state": self._session.state()}))
        if folder == "page" and name.isdecimal() and len(name) < 10:
            return await maybe_deferred_to_future(deferToThread(self._copy, int(name)))
        if folder == "download" and name in ("csv", "json"):
            return await self._worker.run(lambda: self._download(name))
        return _NOT_FOUND

    def _act(self, name: str, body: bytes) -> Reply:
        try:
            arguments = json.loads(body or b"{}")
        except (ValueError, RecursionError):
            arguments = None
        if not isinstance(arguments, dict):
            return refusal(400, "An action takes a JSON object.")
        return json_reply(self._session.act(name, arguments))

    def _copy(self, page_id: int) -> Reply:
        try:
            page = self._session.page(page_id)
        except TemplatesError as error:
            return refusal(404, str(error))
        body = self._resources.copy_of(page).encode()
        return Reply(body, _STATIC_TYPES[".html"], policy=copy_policy(self._address.resources_url))

    def _download(self, kind: str) -> Reply:
        try:
            file = self._session.download(kind)
        except TemplatesError as error:
            return json_reply({"error": str(error)})
        disposition = f'attachment; filename="{quote(file.filename)}"'
        return Reply(file.body, file.content_type, extra_headers={"Content-Disposition": disposition})
