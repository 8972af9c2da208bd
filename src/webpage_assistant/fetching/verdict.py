"""Says whether an address or a name is public. Pure: nothing here looks anything up.

The ranges are listed because `ipaddress.is_global` differs between Python builds and passes
multicast, site-local and several forms that wrap a private IPv4 address.
"""

from enum import StrEnum
from ipaddress import IPv4Address, IPv6Address, ip_network

from webpage_assistant.links.hosts import IPAddress


class AddressVerdict(StrEnum):
    PUBLIC = "public"
    LOOPBACK = "loopback"
    PRIVATE = "private"
    LINK_LOCAL = "link-local"
    BENCHMARKING = "benchmarking"
    MULTICAST = "multicast"
    RESERVED = "reserved"


_ADDRESS_RANGES = [
    (ip_network(network), verdict)
    for verdict, networks in {
        AddressVerdict.LOOPBACK: "127.0.0.0/8 ::1/128",
        AddressVerdict.PRIVATE: "10.0.0.0/8 100.64.0.0/10 172.16.0.0/12 192.168.0.0/16 fc00::/7 fec0::/10",
        AddressVerdict.LINK_LOCAL: "169.254.0.0/16 fe80::/10",
        AddressVerdict.BENCHMARKING: "198.18.0.0/15",
        AddressVerdict.MULTICAST: "224.0.0.0/4 ff00::/8",
        # 168.63.129.16 looks public, but is Azure's platform channel inside every virtual machine.
        AddressVerdict.RESERVED: "0.0.0.0/8 168.63.129.16/32 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 "
        "198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 2001::/23 2001:db8::/32 2002::/16 3fff::/20",
    }.items()
    for network in networks.split()
]
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_INTERNAL_SUFFIXES = (
    *(".localhost", ".local", ".localdomain", ".internal", ".intranet"),
    *(".lan", ".home", ".corp", ".private", ".svc", ".arpa"),
)


def judge_address(address: IPAddress) -> AddressVerdict:
    address = unwrapped_address(address)
    for network, verdict in _ADDRESS_RANGES:
        if address in network:
            return verdict
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return AddressVerdict.RESERVED
    return AddressVerdict.PUBLIC


def unwrapped_address(address: IPAddress) -> IPAddress:
    """The IPv4 address that a mapped or NAT64 address stands for."""
    if isinstance(address, IPv6Address) and (address.ipv4_mapped or address in _NAT64):
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address


def is_internal_name(name: str) -> bool:
    return "." not in name or name.endswith(_INTERNAL_SUFFIXES)
