"""A make-believe internet on loopback: 127.0.0.2 counts as public, and names come from a table.

A picker that is given ``SETTINGS`` asks no real name server, so it can reach only the tests' own sites.
"""

from http.server import ThreadingHTTPServer
from itertools import chain, repeat

import pytest
from twisted.internet.address import IPv4Address
from twisted.internet.interfaces import IHostnameResolver
from zope.interface import alsoProvides

from scrapy_templates.picker.fetching import addresses
from tests.support.server import Site

PUBLIC, PRIVATE = "127.0.0.2", "127.0.0.1"
_RESOLVER = f"{__name__}.TableResolver"
SETTINGS = ["-s", f"TWISTED_DNS_RESOLVER={_RESOLVER}", "-s", f"DNS_RESOLVER={_RESOLVER}"]


class TableResolver:
    def __init__(self, reactor):
        self._reactor = reactor
        self._answers = {
            "public.test": repeat([PUBLIC]),
            "private.test": repeat([PRIVATE]),
            "both.test": repeat([PUBLIC, PRIVATE]),
            "turncoat.test": chain([[PUBLIC]], repeat([PRIVATE])),
            "late.test": chain([[]], repeat([PRIVATE])),
            "2130706433": repeat([PRIVATE]),
            PUBLIC: repeat([PUBLIC]),
            PRIVATE: repeat([PRIVATE]),
        }

    @classmethod
    def from_crawler(cls, crawler, reactor):
        return cls(reactor)

    def install_on_reactor(self):
        alsoProvides(self, IHostnameResolver)
        self._reactor.installNameResolver(self)
        addresses.is_public = lambda host: host == PUBLIC

    def resolveHostName(self, receiver, name, portNumber=0, addressTypes=None, transportSemantics="TCP"):
        receiver.resolutionBegan(None)
        for host in next(self._answers.get(name, repeat([]))):
            receiver.addressResolved(IPv4Address("TCP", host, portNumber))
        receiver.resolutionComplete()


class PublicSite(Site):
    """A site at the public address, on the same port as a private one."""

    def __init__(self, private):
        super().__init__()
        self.port = private._server.server_port
        handler = self._server.RequestHandlerClass
        self._server.server_close()
        try:
            self._server = ThreadingHTTPServer((PUBLIC, self.port), handler)
        except OSError:
            pytest.skip(f"needs {PUBLIC} on loopback")
        self._server.site = self

    def url(self, path="/", host="public.test"):
        return f"http://{host}:{self.port}{path}"
