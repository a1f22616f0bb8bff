"""Keeps a public page from making the picker fetch a private or loopback address."""

from __future__ import annotations

from collections.abc import Sequence
from ipaddress import IPv6Address, ip_address, ip_network
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import attr
from scrapy import Request, Spider, signals
from scrapy.exceptions import IgnoreRequest
from scrapy.resolver import HostResolution
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import Deferred

from scrapy_templates.crawling.meta import NAMED_BY
from scrapy_templates.picker.fetching.reactor import running_reactor
from scrapy_templates.urls import has_web_scheme

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

# A gateway turns these into the IPv4 address in their last four bytes.
_NAT64 = ip_network("64:ff9b::/96")


def is_public(host: str) -> bool:
    """Whether an IP address is one of the internet's, and not of this machine or a private network."""
    address = ip_address(host)
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(str(ip_address(address.packed[-4:])))
        address = address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not address.is_multicast


class _Lookup:
    """An ``IResolutionReceiver``: one answer of the resolver, which any number of callers can wait for."""

    def __init__(self) -> None:
        self.addresses: list[Any] = []
        self.is_complete = False
        self._waiting: list[Deferred[list[Any]]] = []

    def answer(self) -> Deferred[list[Any]]:
        waiting: Deferred[list[Any]] = Deferred()
        if self.is_complete:
            waiting.callback(self.addresses)
        else:
            self._waiting.append(waiting)
        return waiting

    def resolutionBegan(self, resolutionInProgress: Any) -> None:
        pass

    def addressResolved(self, address: Any) -> None:
        self.addresses.append(address)

    def resolutionComplete(self) -> None:
        self.is_complete = True
        while self._waiting:
            self._waiting.pop().callback(self.addresses)


class PinnedResolver:
    """An ``IHostnameResolver`` that looks each name up once.

    So a name cannot be public when it is checked, and private when it is connected to.
    """

    def __init__(self, resolver: Any) -> None:
        self._resolver = resolver
        self._lookups: dict[str, _Lookup] = {}

    def addresses_of(self, name: str) -> Deferred[list[Any]]:
        """Return Twisted's addresses for a host's name. There are none if it is unknown."""
        name = name.encode("idna").decode().lower()
        if name not in self._lookups:
            self._lookups[name] = _Lookup()
            self._resolver.resolveHostName(self._lookups[name], name)
        return self._lookups[name].answer()

    def forget_unknown_names(self) -> None:
        for name, lookup in list(self._lookups.items()):
            if lookup.is_complete and not lookup.addresses:
                del self._lookups[name]

    def resolveHostName(
        self,
        resolutionReceiver: Any,
        hostName: str,
        portNumber: int = 0,
        addressTypes: Sequence[type] | None = None,
        transportSemantics: str = "TCP",
    ) -> Any:
        def hand_over(addresses: list[Any]) -> None:
            for address in addresses:
                if addressTypes is None or type(address) in addressTypes:
                    resolutionReceiver.addressResolved(attr.evolve(address, port=portNumber))
            resolutionReceiver.resolutionComplete()

        resolution = HostResolution(hostName)
        resolutionReceiver.resolutionBegan(resolution)
        self.addresses_of(hostName).addCallback(hand_over)
        return resolution


class AddressGuard:
    """The first downloader middleware, which sees each request and each of its redirects.

    A private address is fetched only if all that led to it was private too: the page and the style sheet
    that named it, and each URL that redirected to it. A file counts as public, since it was saved from
    somewhere. A URL that the user typed has nothing before it.
    """

    _resolver: PinnedResolver

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> AddressGuard:
        guard = cls()
        crawler.signals.connect(guard.pin_names, signals.spider_opened)
        return guard

    def pin_names(self) -> None:
        """Wrap the project's resolver, which Scrapy installs just before the reactor starts."""
        reactor = running_reactor()

        def install() -> None:
            self._resolver = PinnedResolver(reactor.nameResolver)
            reactor.installNameResolver(self._resolver)

        reactor.callWhenRunning(install)

    # Scrapy 2.13 passes the spider, and later versions do not.
    async def process_request(self, request: Request, spider: Spider | None = None) -> None:
        if not has_web_scheme(request.url):
            raise IgnoreRequest("only http:// and https:// URLs are fetched")
        sources = [*request.meta.get(NAMED_BY, ()), *request.meta.get("redirect_urls", ())]
        if NAMED_BY in request.meta and not sources:  # The user may be trying again, with the network back.
            self._resolver.forget_unknown_names()
        # A name that is unknown here passes: its download fails, unless a proxy knows it.
        if all(map(is_public, await self._addresses(request.url))):
            return
        for source in sources:
            addresses = await self._addresses(source) if has_web_scheme(source) else []
            if not addresses or any(map(is_public, addresses)):
                host = urlsplit(request.url).hostname
                raise IgnoreRequest(
                    f"{host} is a private address, and a public page or a file led to it; "
                    "if you trust it, give its URL yourself"
                )

    async def _addresses(self, url: str) -> list[str]:
        host = urlsplit(url).hostname or ""
        try:
            return [str(ip_address(host))]
        except ValueError:
            found = await maybe_deferred_to_future(self._resolver.addresses_of(host))
            return [address.host for address in found]
