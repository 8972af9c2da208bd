"""Verdicts only: nothing here opens a connection."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.resolvers import FakeResolver
from webpage_assistant import Network, Settings, UnreadableError
from webpage_assistant.fetching.guard import Guard
from webpage_assistant.fetching.verdict import judge_address
from webpage_assistant.links.address import parse_address

PUBLIC = "93.184.216.34"
NAMES = {
    "example.org": [PUBLIC],
    "sub.example.org": [PUBLIC],
    "inside.example.org": ["10.1.2.3"],
    "mixed.example.org": [f"{PUBLIC} 192.168.0.1"],
    "vpn.example.org": ["198.18.0.7"],
    "wiki.corp": ["10.1.2.3"],
    "outside.corp": [PUBLIC],
}


async def verdict(link, *, from_public=False, network=None, **valves):
    guard = Guard(Settings(**valves), Network(**{"look_up": FakeResolver(NAMES)} | (network or {})))
    try:
        await guard.route(parse_address(link), from_public=from_public)
    except UnreadableError as refusal:
        return refusal.reason, refusal.detail
    return "allowed", ""


@pytest.mark.parametrize(
    ("network", "inside", "below", "above"),
    [
        ("0.0.0.0/8", "reserved", None, "public"),
        ("10.0.0.0/8", "private", "public", "public"),
        ("100.64.0.0/10", "private", "public", "public"),
        ("127.0.0.0/8", "loopback", "public", "public"),
        ("168.63.129.16/32", "reserved", "public", "public"),
        ("169.254.0.0/16", "link-local", "public", "public"),
        ("172.16.0.0/12", "private", "public", "public"),
        ("192.0.0.0/24", "reserved", "public", "public"),
        ("192.0.2.0/24", "reserved", "public", "public"),
        ("192.88.99.0/24", "reserved", "public", "public"),
        ("192.168.0.0/16", "private", "public", "public"),
        ("198.18.0.0/15", "benchmarking", "public", "public"),
        ("198.51.100.0/24", "reserved", "public", "public"),
        ("203.0.113.0/24", "reserved", "public", "public"),
        ("224.0.0.0/4", "multicast", "public", "reserved"),
        ("240.0.0.0/4", "reserved", "multicast", None),
        ("::1/128", "loopback", "reserved", "reserved"),
        ("64:ff9b:1::/48", "reserved", "reserved", "reserved"),
        ("2001::/23", "reserved", "public", "public"),
        ("2001:db8::/32", "reserved", "public", "public"),
        ("2002::/16", "reserved", "public", "public"),
        ("3fff::/20", "reserved", "public", "public"),
        ("4000::/2", "reserved", "public", "reserved"),
        ("fc00::/7", "private", "reserved", "reserved"),
        ("fe80::/10", "link-local", "reserved", "private"),
        ("fec0::/10", "private", "link-local", "multicast"),
        ("ff00::/8", "multicast", "private", None),
    ],
)
def test_verdicts_at_every_boundary(network, inside, below, above):
    first, last = ip_network(network)[0], ip_network(network)[-1]
    assert judge_address(first) == judge_address(last) == inside
    assert below is None or judge_address(first - 1) == below
    assert above is None or judge_address(last + 1) == above


@given(st.ip_addresses(v=4))
def test_wrapping_an_address_never_makes_it_public(address):
    for wrapped in (f"::ffff:{address}", f"64:ff9b::{address}"):
        assert judge_address(ip_address(wrapped)) == judge_address(address)
    for wrapped in (IPv6Address(f"::{address}"), IPv6Address(0x2002 << 112 | int(address) << 80)):
        assert judge_address(wrapped) != "public"


@given(st.ip_addresses(v=4))
def test_every_spelling_of_an_address_is_that_address(address):
    number, octets = int(address), address.packed
    spellings = [
        str(number),
        hex(number),
        ".".join(f"0{o:o}" for o in octets),
        f"{octets[0]}.{number & 0xFFFFFF}",
    ]
    assert {IPv4Address(parse_address(f"http://{spelling}/").host) for spelling in spellings} == {address}


@pytest.mark.parametrize(
    "host",
    [
        *(
            "127.0.0.1",
            "127.1",
            "2130706433",
            "0x7f000001",
            "0177.0.0.1",
            "127.0.0.1.",
            "0",
            "１２７．０．０．１",
        ),
        *("[::1]", "[::]", "[::ffff:10.0.0.1]", "[64:ff9b::a00:1]", "[2002:a00:1::]", "169.254.169.254"),
        *(
            "localhost",
            "LOCALHOST.",
            "app.localhost",
            "intranet",
            "printer.local",
            "db.internal",
            "wiki.corp",
        ),
        *(
            "example.org@10.0.0.1",
            "example.org:80@10.0.0.1",
            "a@example.org@10.0.0.1",
            "10.0.0.1#@example.org",
        ),
        *("inside.example.org", "inside.example.org.", "mixed.example.org"),
    ],
)
async def test_internal_addresses_are_refused_with_the_remedy(host):
    reason, detail = await verdict(f"http://{host}/")
    assert reason == "private_address"
    assert "allowed_private_hosts" in detail


@pytest.mark.parametrize(
    "host", [PUBLIC, "example.org", "10.0.0.1@example.org", "[2606:4700::1]", f"[64:ff9b::{PUBLIC}]"]
)
async def test_public_addresses_are_allowed(host):
    assert await verdict(f"http://{host}/") == ("allowed", "")


@pytest.mark.parametrize(
    ("allowed", "link", "expected"),
    [
        ("wiki.corp", "http://wiki.corp:8080/", "allowed"),
        ("*.corp", "http://wiki.corp/", "allowed"),
        ("wiki.corp:8080", "http://wiki.corp:8080/", "allowed"),
        ("wiki.corp:8080", "http://wiki.corp/", "private_address"),
        (" a.corp , https://WIKI.corp/ ", "http://wiki.corp/", "allowed"),
        ("example.org", "http://inside.example.org/", "private_address"),
        ("10.1.0.0/16", "http://wiki.corp/", "allowed"),
        ("10.1.0.0/16", "http://10.2.0.0/", "private_address"),
        ("10.1.0.0/16", "http://outside.corp/", "private_address"),
        ("10.1.0.0/16", "http://unknown.corp/", "private_address"),
        ("[fd00::1]:81", "http://[fd00::1]:81/", "allowed"),
        ("198.18.0.0/15", "http://vpn.example.org/", "allowed"),
    ],
)
async def test_exceptions_cover_what_they_name(allowed, link, expected):
    assert (await verdict(link, allowed_private_hosts=allowed))[0] == expected


@pytest.mark.parametrize("link", ["http://wiki.corp/", "http://10.1.2.3/", "http://inside.example.org/"])
async def test_no_exception_holds_for_a_request_that_a_public_page_started(link):
    reason, _ = await verdict(link, from_public=True, allowed_private_hosts="wiki.corp, 10.0.0.0/8")
    assert reason == "private_address"


async def test_a_vpn_range_is_refused_with_a_hint():
    assert "VPN" in (await verdict("http://vpn.example.org/"))[1]


@pytest.mark.parametrize(
    ("blocked", "expected"),
    [
        ("example.org", "not_allowed"),
        ("EXAMPLE.org.", "not_allowed"),
        ("93.184.0.0/16", "not_allowed"),
        ("ample.org", "allowed"),
    ],
)
async def test_blocked_hosts_include_subdomains(blocked, expected):
    assert (await verdict("http://sub.example.org./", blocked_hosts=blocked))[0] == expected


@pytest.mark.parametrize(
    ("filter_list", "expected"),
    [
        ("!example.org", "not_allowed"),
        ("example.net", "not_allowed"),
        ("???", "not_allowed"),
        ("example.org,!a.b", "allowed"),
    ],
)
async def test_the_hosts_filter_list_is_honoured(monkeypatch, filter_list, expected):
    monkeypatch.setenv("WEB_FETCH_FILTER_LIST", filter_list)
    network = Network.from_environment()
    assert (
        await verdict("http://sub.example.org/", network={"blocked": network.blocked, "only": network.only})
    )[0] == expected


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("unknown.example", "allowed"),
        *[(host, "private_address") for host in ("10.0.0.1", "wiki.corp", "inside.example.org")],
    ],
)
async def test_behind_a_proxy_the_target_is_still_judged(host, expected):
    assert (await verdict(f"http://{host}/", network={"proxies": {"http": "proxy.example:3128"}}))[
        0
    ] == expected


async def test_an_unknown_name_does_not_exist():
    assert (await verdict("http://unknown.example/"))[0] == "not_found"


@pytest.mark.parametrize(
    ("target", "allowed"),
    [
        ("www.example.org", True),
        ("docs.example.org", True),
        ("cdn.example.net", True),
        ("badexample.org", False),
    ],
)
def test_redirects_may_stay_on_the_site_or_go_to_listed_hosts(target, allowed):
    guard = Guard(Settings(redirect_hosts="example.net"), Network())
    try:
        guard.check_redirect(parse_address("http://example.org/"), parse_address(f"https://{target}/"))
    except UnreadableError as refusal:
        assert (allowed, refusal.reason, target in refusal.detail) == (False, "not_allowed", True)
    else:
        assert allowed
