"""Turns a link into the address that a browser would open, and into the forms that we show."""

import re
import socket
from ipaddress import IPv6Address
from urllib.parse import quote, urljoin

from yarl import URL

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.results import UnreadableError

MAX_ADDRESS_LENGTH = 8000
_SHOWN_ADDRESS_LENGTH = 300

_ADDRESS_SCHEME = re.compile(r"([a-z][a-z0-9+-]*):(?!\d+(?:/|$))", re.I)
_ADDRESS_PARTS = re.compile(
    r"(?:[^/\\?#]*@)?+(?P<host>\[[^\]]*\]|[^/\\?#:]*)(?::(?P<port>[0-9]{0,5}))?"
    r"(?P<path>[/\\][^?#]*)?(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.S,
)
_BEFORE_THE_QUERY = re.compile(r"\A[^?#]*")
_HOST_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}")
_NUMERIC_LABEL = re.compile(r"\d+|0x[0-9a-f]*")
# The second form is for a password that holds "/", "?" or "#", which makes the link malformed.
_USER_INFO = re.compile(r"\A(\s*[\w+-]+://)(?:[^/\\?#]*@|[^/\\?#:@\[]*:(?!\d*(?:[/\\?#]|$)).*@)")
_PAGE_FRAGMENT = re.compile(r"(?:^|&)page=0*([1-9]\d{0,6})(?:&|$)")
_LEFT_UNQUOTED = "!$%&'()*+,/:;=?@[]|^~"
_UNSAFE_TO_SHOW = re.compile('[\\s\x00-\x1f\x7f`<>"\ud800-\udfff]')


def parse_address(link: str) -> URL:
    """The address to open, without credentials. Escapes stay as typed, so signed links keep working."""
    link = link.strip()
    if len(link) > MAX_ADDRESS_LENGTH:
        raise UnreadableError(Cause.ADDRESS_TOO_LONG, limit=MAX_ADDRESS_LENGTH)
    if link[:4].lower() == "www.":
        link = f"https://{link}"
    scheme_match = _ADDRESS_SCHEME.match(link)
    if not scheme_match:
        raise UnreadableError(Cause.NO_SCHEME)
    scheme = scheme_match[1].lower()
    if scheme not in ("http", "https"):
        raise UnreadableError(Cause.OTHER_SCHEME, scheme=scheme[:20])
    parts = _ADDRESS_PARTS.fullmatch(link, scheme_match.end() + 2)
    if not parts or not link.startswith("//", scheme_match.end()):
        raise UnreadableError(Cause.MALFORMED_HOST)
    authority = normalise_host(parts["host"])
    if ":" in authority:
        authority = f"[{authority}]"
    if parts["port"] and int(parts["port"]) != {"http": 80, "https": 443}[scheme]:
        if not 0 < int(parts["port"]) < 65536:
            raise UnreadableError(Cause.PORT_OUT_OF_RANGE)
        authority += f":{int(parts['port'])}"
    return URL.build(
        scheme=scheme,
        authority=authority,
        path=_without_dot_segments(_quoted((parts["path"] or "/").replace("\\", "/"))),
        query_string=_quoted(parts["query"] or ""),
        fragment=_quoted(parts["fragment"] or ""),
        encoded=True,
    )


def resolve_address(base: URL, reference: str) -> URL:
    """Where a redirect leads. As in a browser, the fragment carries over."""
    reference = _BEFORE_THE_QUERY.sub(lambda path: path[0].replace("\\", "/"), reference.strip())
    try:
        target = parse_address(urljoin(str(base), reference))
    except ValueError:
        raise UnreadableError(Cause.MALFORMED_HOST) from None
    return target if target.raw_fragment else target.with_fragment(base.fragment or None)


def normalise_host(host: str) -> str:
    """One spelling per host: lower-case ASCII, no final dot, IP addresses in their usual form."""
    if len(host) > 254:
        raise UnreadableError(Cause.MALFORMED_HOST)
    try:
        if ":" in host:
            address = IPv6Address(host.removeprefix("[").removesuffix("]"))
            if not address.scope_id:
                return str(address)
        name = (host.lower() if host.isascii() else URL.build(host=host).raw_host or "").removesuffix(".")
        if len(name) <= 253 and _HOST_NAME.fullmatch(name):
            is_number = _NUMERIC_LABEL.fullmatch(name.rpartition(".")[2])
            return socket.inet_ntoa(socket.inet_aton(name)) if is_number else name
    except (ValueError, OSError):
        pass
    raise UnreadableError(Cause.MALFORMED_HOST if host else Cause.NO_HOST)


def page_key(link: str) -> str:
    """Equal for links to the same page. Only an application's route (`#/…`, `#!…`) is part of it."""
    try:
        url = parse_address(link)
    except UnreadableError:
        return without_credentials(link)
    return str(url if url.raw_fragment.startswith(("/", "!")) else url.with_fragment(None))


def page_in_fragment(fragment: str) -> int | None:
    """The page that `#page=7` points at."""
    named = _PAGE_FRAGMENT.search(fragment)
    return int(named[1]) if named else None


def named_page(url: URL) -> int:
    return page_in_fragment(url.raw_fragment) or 1


def without_credentials(link: str) -> str:
    return _USER_INFO.sub(r"\1", link)


def shown_address(link: str) -> str:
    """A link as statuses and notes name it: as typed, less its password, and safe inside backticks."""
    shown = _UNSAFE_TO_SHOW.sub(lambda unsafe: quote(unsafe[0], errors="replace"), without_credentials(link))
    return shown if len(shown) <= _SHOWN_ADDRESS_LENGTH else f"{shown[:_SHOWN_ADDRESS_LENGTH]}…"


def _quoted(text: str) -> str:
    try:
        return quote(text, safe=_LEFT_UNQUOTED, errors="surrogateescape")
    except UnicodeEncodeError:
        raise UnreadableError(Cause.BROKEN_CHARACTER) from None


def _without_dot_segments(path: str) -> str:
    kept: list[str] = []
    segments = path.split("/")[1:]
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    return "/" + "/".join([*kept, ""] if segments[-1] in (".", "..") else kept)
