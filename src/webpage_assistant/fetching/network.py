"""How this server reaches the web: what its operator set, as opposed to a profile's valves."""

import os
import socket
import ssl
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.request import getproxies_environment

from yarl import URL

from webpage_assistant.links.hosts import HostList, HostRule, parse_hosts
from webpage_assistant.threads import in_own_thread

DEFAULT_USER_AGENT = (
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/140.0.0.0 Safari/537.36 WebPageAssistant/0.2"
)


async def look_up_name(name: str) -> list[str]:
    answers = await in_own_thread(lambda: socket.getaddrinfo(name, None, type=socket.SOCK_STREAM))
    return list(dict.fromkeys(str(answer[4][0]) for answer in answers))


@dataclass(frozen=True)
class Network:
    user_agent: str = DEFAULT_USER_AGENT
    ca_file: str = ""
    proxies: dict[str, str] = field(default_factory=dict)
    no_proxy: HostList = field(default_factory=HostList)
    blocked: HostList = field(default_factory=HostList)
    only: HostList | None = None
    look_up: Callable[[str], Awaitable[list[str]]] = look_up_name

    @classmethod
    def from_environment(cls, *, use_proxy: bool = True, filter_list: list[str] | None = None) -> "Network":
        """Reads the variables that Open WebUI reads."""
        if filter_list is None:
            filter_list = os.getenv("WEB_FETCH_FILTER_LIST", "").split(",")
        entries = [stripped for entry in filter_list if (stripped := entry.strip(" \"'"))]
        allowed = [entry for entry in entries if not entry.startswith("!")]
        proxies = getproxies_environment() if use_proxy else {}
        return cls(
            user_agent=os.getenv("USER_AGENT") or DEFAULT_USER_AGENT,
            ca_file=os.getenv("AIOHTTP_CLIENT_SSL_CERT_FILE", "").strip(),
            proxies=proxies,
            no_proxy=_hosts_that_parse(proxies.get("no", "").split(",")),
            blocked=_hosts_that_parse([entry[1:] for entry in entries if entry.startswith("!")]),
            only=_hosts_that_parse(allowed) if allowed else None,
        )

    def proxy_for(self, url: URL) -> URL | None:
        proxy = self.proxies.get(url.scheme)
        if not proxy or self.no_proxy.covers(url.raw_host or "", url.port):
            return None
        return URL(proxy if "://" in proxy else f"http://{proxy}")


@lru_cache(maxsize=4)
def tls_context(ca_file: str) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=ca_file)


def _hosts_that_parse(entries: list[str]) -> HostList:
    """Other programs share these variables, so an entry that means nothing to us matches nothing."""
    rules: list[HostRule] = []
    for entry in entries:
        try:
            rules += parse_hosts(entry.strip(" \"'"), subdomains=True).rules
        except ValueError:
            continue
    return HostList(tuple(rules))
