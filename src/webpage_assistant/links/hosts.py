"""The comma-separated host lists of the valves."""

import re
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from webpage_assistant.links.address import normalise_host
from webpage_assistant.results import UnreadableError

IPAddress = IPv4Address | IPv6Address

_HOST_ENTRY = re.compile(r"(?:https?://)?(?P<wildcard>\*?\.)?(?P<host>\[.*\]|[^:/]+)(?::(?P<port>\d+))?/?")


def ip_literal(host: str) -> IPAddress | None:
    return ip_address(host) if ":" in host or host.replace(".", "").isdigit() else None


@dataclass(frozen=True)
class HostRule:
    """A name or a range of addresses, on one port or on all."""

    name: str = ""
    network: IPv4Network | IPv6Network | None = None
    port: int | None = None
    subdomains: bool = False

    def covers(self, host: str, port: int | None) -> bool:
        if self.port not in (None, port):
            return False
        if self.network:
            address = ip_literal(host)
            return address is not None and address in self.network
        return self.name in ("*", host) or (self.subdomains and host.endswith(f".{self.name}"))


@dataclass(frozen=True)
class HostList:
    rules: tuple[HostRule, ...] = ()

    def covers(self, host: str, port: int | None) -> bool:
        return any(rule.covers(host, port) for rule in self.rules)

    def has_ranges_on(self, port: int | None) -> bool:
        return any(rule.network and rule.port in (None, port) for rule in self.rules)


@lru_cache(maxsize=256)
def parse_hosts(text: str, *, subdomains: bool) -> HostList:
    """Raises `ValueError` for an entry that is not a host, `host:port`, `*.host`, `*` or a range."""
    return HostList(tuple(_parse_host_rule(entry, subdomains) for entry in text.replace(",", " ").split()))


def _parse_host_rule(entry: str, subdomains: bool) -> HostRule:
    if entry == "*":
        return HostRule(name="*")
    try:
        return HostRule(network=ip_network(entry, strict=False))
    except ValueError:
        parts = _HOST_ENTRY.fullmatch(entry)
    problem = ValueError(f"{entry!r} is not a host, host:port or address range")
    if not parts or not 0 < int(parts["port"] or 1) < 65536:
        raise problem
    try:
        host = normalise_host(parts["host"])
    except UnreadableError:
        raise problem from None
    port = int(parts["port"]) if parts["port"] else None
    if ip_literal(host):
        return HostRule(network=ip_network(host), port=port)
    return HostRule(name=host, port=port, subdomains=subdomains or bool(parts["wildcard"]))
