"""What the server answers, and the policies under which a browser may use each kind of answer."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

_NOTHING_ELSE = "default-src 'none'; base-uri 'none'; form-action 'none'"
# For all that is not meant to be a document. Opened as one, it can neither run nor load anything.
INERT_POLICY = f"{_NOTHING_ELSE}; frame-ancestors 'none'; sandbox"
INTERFACE_POLICY = (
    f"{_NOTHING_ELSE}; frame-ancestors 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; frame-src 'self'"
)
_ALWAYS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "Server": "scrapy-templates",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


def copy_policy(resources_url: str) -> str:
    """Return the policy for a page's copy: it runs nothing, and loads its resources from the picker."""
    sources = f"{resources_url} data:"
    return (
        f"{_NOTHING_ELSE}; frame-ancestors 'self'; sandbox allow-same-origin; "
        f"style-src 'unsafe-inline' {sources}; img-src {sources}; font-src {sources}"
    )


@dataclass(frozen=True)
class Reply:
    """An HTTP response. ``policy`` is its Content-Security-Policy."""

    body: bytes
    content_type: str
    status: int = 200
    policy: str = INERT_POLICY
    extra_headers: Mapping[str, str] = field(default_factory=dict)

    @property
    def headers(self) -> dict[str, str]:
        own = {"Content-Type": self.content_type, "Content-Security-Policy": self.policy}
        return {**_ALWAYS, **own, "Content-Length": str(len(self.body)), **self.extra_headers}


def json_reply(answer: Mapping[str, object]) -> Reply:
    return Reply(json.dumps(answer, separators=(",", ":")).encode(), "application/json")


def refusal(status: int, message: str) -> Reply:
    return Reply(message.encode(errors="replace"), "text/plain; charset=utf-8", status)
