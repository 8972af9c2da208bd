"""Decides whether a request may be made, and to which addresses."""

import asyncio
import socket
from dataclasses import dataclass
from ipaddress import ip_address

from yarl import URL

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.fetching.network import Network
from webpage_assistant.fetching.verdict import (
    AddressVerdict,
    is_internal_name,
    judge_address,
    unwrapped_address,
)
from webpage_assistant.links.hosts import IPAddress, ip_literal, parse_hosts
from webpage_assistant.results import UnreadableError
from webpage_assistant.settings import Settings

# Where only a proxy reaches the web, name servers often stay silent instead of refusing.
_LOOKUP_SECONDS_BEHIND_PROXY = 2


@dataclass(frozen=True)
class Route:
    """A request that may be made: to these addresses alone, or through this proxy."""

    addresses: tuple[IPAddress, ...]
    proxy: URL | None
    is_public: bool


class Guard:
    """Serves one read. A name is looked up once, so its answer cannot change after it was judged."""

    def __init__(self, settings: Settings, network: Network) -> None:
        self._network = network
        self._allowed_private = parse_hosts(settings.allowed_private_hosts, subdomains=False)
        self._blocked = parse_hosts(settings.blocked_hosts, subdomains=True)
        self._redirect_hosts = parse_hosts(settings.redirect_hosts, subdomains=True)
        self._answers: dict[str, list[IPAddress]] = {}

    def check_without_lookup(self, url: URL, *, from_public: bool = False) -> None:
        """Refuses what can be refused by the spelling of the address alone."""
        host = url.raw_host or ""
        if literal := ip_literal(host):
            self._permitted(url, [literal], from_public)
        elif is_internal_name(host) and not self._blocked.covers(host, url.port):
            allowed = self._allowed_private
            may_be_allowed = allowed.covers(host, url.port) or allowed.has_ranges_on(url.port)
            if from_public or not may_be_allowed:
                raise _private_refusal(Cause.INTERNAL_NAME, host, from_public)
        self.check_not_blocked(url)

    def check_not_blocked(self, url: URL) -> None:
        host, only = url.raw_host or "", self._network.only
        if self._is_blocked(host, url.port) or (only is not None and not only.covers(host, url.port)):
            raise UnreadableError(Cause.BLOCKED_HOST, host=host)

    def check_redirect(self, link: URL, target: URL) -> None:
        is_allowed = self._redirect_hosts.covers(target.raw_host or "", target.port)
        if not is_allowed and not is_same_site(link, target):
            raise UnreadableError(Cause.REDIRECT_NOT_ALLOWED, host=target.raw_host)

    async def route(self, url: URL, *, from_public: bool) -> Route:
        """`from_public`: a public page started this request, so no private host is allowed."""
        self.check_without_lookup(url, from_public=from_public)
        host, proxy = url.raw_host or "", self._network.proxy_for(url)
        addresses = await self._addresses(host, behind_proxy=proxy is not None)
        route = Route((), proxy, is_public=True)
        if addresses:
            permitted, is_public = self._permitted(url, addresses, from_public)
            route = Route(tuple(permitted), proxy, is_public)
        if any(self._is_blocked(str(unwrapped_address(address)), url.port) for address in route.addresses):
            raise UnreadableError(Cause.BLOCKED_ADDRESS, host=host)
        is_internal = not ip_literal(host) and is_internal_name(host)
        if is_internal and route.is_public and not self._allowed_private.covers(host, url.port):
            raise _private_refusal(Cause.INTERNAL_NAME, host, from_public)
        return route

    def _is_blocked(self, host: str, port: int | None) -> bool:
        return self._blocked.covers(host, port) or self._network.blocked.covers(host, port)

    def _permitted(
        self, url: URL, addresses: list[IPAddress], from_public: bool
    ) -> tuple[list[IPAddress], bool]:
        """The addresses that may be dialled, and whether they are public."""
        host = url.raw_host or ""
        private = [address for address in addresses if judge_address(address) != AddressVerdict.PUBLIC]
        if not private:
            return addresses, True
        allowed = [
            address
            for address in private
            if self._allowed_private.covers(host, url.port)
            or self._allowed_private.covers(str(unwrapped_address(address)), url.port)
        ]
        if allowed and not from_public:
            return allowed, False
        verdict = judge_address(private[0])
        cause = Cause.VPN_ADDRESS if verdict == AddressVerdict.BENCHMARKING else Cause.PRIVATE_ADDRESS
        raise _private_refusal(cause, host, from_public, verdict)

    async def _addresses(self, host: str, *, behind_proxy: bool) -> list[IPAddress]:
        if literal := ip_literal(host):
            return [literal]
        if host in self._answers:
            return self._answers[host]
        try:
            async with asyncio.timeout(_LOOKUP_SECONDS_BEHIND_PROXY if behind_proxy else None):
                answer = [ip_address(address) for address in await self._network.look_up(host)]
        except OSError as error:
            if not behind_proxy:
                raise self._lookup_failure(host, error) from None
            answer = []
        return self._answers.setdefault(host, answer)

    def _lookup_failure(self, host: str, error: OSError) -> UnreadableError:
        if is_internal_name(host) and not any(rule.name == host for rule in self._allowed_private.rules):
            return _private_refusal(Cause.INTERNAL_NAME, host, from_public=False)
        if error.errno == socket.EAI_AGAIN and not host.endswith(".invalid"):
            return UnreadableError(Cause.SILENT_NAME_SERVER, host=host)
        return UnreadableError(Cause.NO_SUCH_HOST, host=host)


def is_same_site(first: URL, second: URL) -> bool:
    own, other = ((url.raw_host or "").removeprefix("www.") for url in (first, second))
    return own == other or other.endswith(f".{own}") or own.endswith(f".{other}")


def _private_refusal(cause: Cause, host: str, from_public: bool, verdict: str = "") -> UnreadableError:
    return UnreadableError(Cause.PRIVATE_FROM_PUBLIC if from_public else cause, host=host, verdict=verdict)
