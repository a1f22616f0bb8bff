"""Decides who may talk to the picker: only a browser that has the printed URL."""

from __future__ import annotations

from secrets import compare_digest, token_urlsafe

INTERFACE = "127.0.0.1"


class Address:
    """Where the picker is served. A token is the first part of every path.

    Resources have a token of their own, which opens nothing else. They have their own host name too, since
    a browser opens only six connections to a host, and slow images would hold up the user's clicks.
    """

    def __init__(self, port: int) -> None:
        self._token = token_urlsafe(24)
        self._resource_token = token_urlsafe(24)
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in (INTERFACE, "localhost")]
        self.origin = f"http://{self._hosts[0]}"
        self.url = f"{self.origin}/{self._token}/"
        self.resources_url = f"http://{self._hosts[1]}/{self._resource_token}/"

    def is_token(self, given: str) -> bool:
        return compare_digest(given.encode(), self._token.encode())

    def is_resource_token(self, given: str) -> bool:
        return compare_digest(given.encode(), self._resource_token.encode())

    def admits(self, method: str, host: str | None, origin: str | None) -> bool:
        """Whether a request's ``Host`` and ``Origin`` are the picker's own.

        Another host means that a site has pointed its name at this machine. A browser leaves the origin out
        only when it reads, and reading changes nothing.
        """
        if host not in self._hosts:
            return False
        if origin is None:
            return method in ("GET", "HEAD")
        return origin in [f"http://{each}" for each in self._hosts]
