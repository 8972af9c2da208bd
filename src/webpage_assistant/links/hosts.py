"""The comma-separated host lists of the valves."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from itertools import product

from webpage_assistant.links.address import normalise_host
from webpage_assistant.results import UnreadableError

IPAddress = IPv4Address | IPv6Address

_HOST_ENTRY = re.compile(r"(?:https?://)?(?P<wildcard>\*?\.)?(?P<host>\[.*\]|[^:/]+)(?::(?P<port>\d+))?/?")
_SEPARATORS = re.compile(r"""[\s,;，；、"“”‘’`]+""")
# What a pasted address has around its host. After a bare IP address, "/24" is a range and no path.
_PASTED_ADDRESS = re.compile(
    r"(?:https?://(?:[^/?#@]*@)?|(?![\d.]+/\d|[^/]*:[^/]*:[^/]*/\d))(?P<host>[^/?#]+)(?:[/?#].*)?", re.I
)
_NO_HOSTS = "none"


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

    def includes(self, other: "HostRule") -> bool:
        """Whether it covers every host of `other`, ports aside. For rules that cover subdomains."""
        if self.network and other.network:
            return other.network[0] in self.network and other.network[-1] in self.network
        return self.name == "*" or (bool(other.name) and self.covers(other.name, self.port))

    def __str__(self) -> str:
        if self.port is None:
            return str(self.network or self.name)
        host = str(self.network[0]) if self.network else self.name
        return f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"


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
    return HostList(tuple(_parse_host_rule(entry, subdomains) for entry in _entries(text)))


def tidy_hosts(typed: str) -> str:
    """A list that parses: as typed if it does, or else with pasted addresses cut down to their hosts."""
    try:
        parse_hosts(typed, subdomains=True)
    except ValueError:
        entries = (entry.strip("'") for entry in _SEPARATORS.split(typed) if entry)
        typed = ", ".join(
            address["host"] if (address := _PASTED_ADDRESS.fullmatch(entry)) else entry for entry in entries
        )
        parse_hosts(typed, subdomains=True)
    return typed


def hosts_in_either(first: str, second: str) -> str:
    return ", ".join(dict.fromkeys(_entries(first) + _entries(second)))


def hosts_in_both(first: str, second: str) -> str:
    """For lists whose hosts stand for their subdomains too."""
    common = []
    for one, other in product(*(parse_hosts(text, subdomains=True).rules for text in (first, second))):
        wider, narrower = (one, other) if one.includes(other) else (other, one)
        if wider.includes(narrower) and len({one.port, other.port} - {None}) < 2:
            # A rule with a port names one host, so a range that fits inside it is that host.
            common.append(str(replace(narrower, port=one.port or other.port)))
    return ", ".join(dict.fromkeys(common))


def _entries(text: str) -> list[str]:
    """Open WebUI's form cannot save an empty field, so there is a word for it."""
    return [entry for entry in text.replace(",", " ").split() if entry.lower() != _NO_HOSTS]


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
