"""Makes the requests of one read: each is judged first, and goes to the address that was judged."""

import asyncio
import socket
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from types import SimpleNamespace
from typing import Self

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.fetching.body import ACCEPTED_ENCODINGS, MAX_PAGE_BYTES, body_pieces
from webpage_assistant.fetching.deadline import Deadline
from webpage_assistant.fetching.errors import connection_error
from webpage_assistant.fetching.guard import Guard
from webpage_assistant.fetching.network import Network, tls_context
from webpage_assistant.fetching.slots import LARGE_BODY_BYTES, Slots
from webpage_assistant.links.address import resolve_address
from webpage_assistant.results import UnreadableError
from webpage_assistant.settings import Settings

MAX_REDIRECTS = 10
MAX_RETRY_WAIT_SECONDS = 5
_MAX_HEADER_BYTES = 128 * 1024
_MAX_HEADERS = 512
_PAGE_ACCEPT = "text/markdown,text/html;q=0.9,application/xhtml+xml;q=0.9,*/*;q=0.8"


@dataclass
class Journey:
    """One request and the redirects that it has followed so far."""

    start: URL
    url: URL
    # Once a public server has had a say in where we go, no private host is allowed.
    from_public: bool = False
    redirects: int = 0
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=lambda: {"Accept": _PAGE_ACCEPT})
    body: bytes | None = None
    # A page's own files may come from anywhere public; `redirect_hosts` is about the page itself.
    is_navigation: bool = True


class _PinnedResolver(AbstractResolver):
    """Answers with what the guard has judged, and looks nothing up."""

    def __init__(self) -> None:
        self.pins: dict[tuple[str | None, int | None], list[str]] = {}

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for address in self.pins[host, port]
        ]

    async def close(self) -> None:
        self.pins.clear()


async def _note_reuse(_session: object, context: SimpleNamespace, _details: object) -> None:
    context.trace_request_ctx["reused"] = True


_REUSE_TRACE = aiohttp.TraceConfig()
_REUSE_TRACE.on_connection_reuseconn.append(_note_reuse)


class Fetcher:
    """Connections and cookies live as long as this object: one read."""

    def __init__(
        self, settings: Settings, network: Network, slots: Slots, deadline: Deadline, user: str
    ) -> None:
        self._guard = Guard(settings, network)
        self._network = network
        self._slots = slots
        self._deadline = deadline
        self._user = user
        self._resolver = _PinnedResolver()
        self._may_retry = True
        self._holds_large_slot = False
        self._resources = AsyncExitStack()
        self.bytes_read = 0

    async def __aenter__(self) -> Self:
        tls = tls_context(self._network.ca_file) if self._network.ca_file else True
        session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=self._resolver, use_dns_cache=False, ssl=tls),
            cookie_jar=aiohttp.CookieJar(unsafe=True, quote_cookie=False),
            headers={"User-Agent": self._network.user_agent, "Accept-Encoding": ACCEPTED_ENCODINGS},
            timeout=aiohttp.ClientTimeout(),
            auto_decompress=False,
            max_line_size=_MAX_HEADER_BYTES,
            max_field_size=_MAX_HEADER_BYTES,
            max_headers=_MAX_HEADERS,
            trace_configs=[_REUSE_TRACE],
            middlewares=(_fail_without_retry,),
        )
        self._session = await self._resources.enter_async_context(session)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._resources.aclose()

    @asynccontextmanager
    async def open(self, journey: Journey) -> AsyncIterator[aiohttp.ClientResponse]:
        """The first response that is not a redirect. `journey` is moved along to it."""
        try:
            while True:
                async with await self._send(journey) as response:
                    wait = self._retry_wait(response)
                    if response.status in (301, 302, 303, 307, 308) and "Location" in response.headers:
                        self.redirect(journey, response.headers["Location"])
                        if response.status < 307:
                            journey.method, journey.body = "GET", None
                    elif wait is None:
                        yield response
                        return
                if wait is not None:
                    self._may_retry = False
                    await asyncio.sleep(wait)
        except (aiohttp.ClientError, OSError) as error:
            raise connection_error(error) from None

    def redirect(self, journey: Journey, location: str) -> None:
        journey.redirects += 1
        if journey.redirects > MAX_REDIRECTS:
            raise UnreadableError(Cause.REDIRECT_LOOP, limit=MAX_REDIRECTS)
        try:
            target = resolve_address(journey.url, location)
        except UnreadableError as error:
            is_other_scheme = error.cause == Cause.OTHER_SCHEME
            raise UnreadableError(
                Cause.REDIRECT_TO_OTHER_SCHEME if is_other_scheme else Cause.BROKEN_REDIRECT
            ) from None
        if journey.is_navigation:
            self._guard.check_redirect(journey.start, target)
        journey.url = target

    async def download(
        self, response: aiohttp.ClientResponse, limit_for: Callable[[bytes], int] = lambda _: MAX_PAGE_BYTES
    ) -> bytes:
        """The whole body. `limit_for` sees its first bytes, and may raise to spare the rest."""
        body = bytearray()
        async with aclosing(body_pieces(response, limit_for)) as pieces:
            async for piece in pieces:
                body += piece
                self.bytes_read += len(piece)
                if self.bytes_read > LARGE_BODY_BYTES and not self._holds_large_slot:
                    self._holds_large_slot = True
                    await self._resources.enter_async_context(
                        self._slots.for_large_body(self._user, self._deadline)
                    )
        return bytes(body)

    async def _send(self, journey: Journey) -> aiohttp.ClientResponse:
        route = await self._guard.route(journey.url, from_public=journey.from_public)
        journey.from_public |= route.is_public
        if route.proxy:
            # The operator chose the proxy, so its own address is not judged.
            dialled, addresses = route.proxy, await self._network.look_up(route.proxy.raw_host or "")
        else:
            dialled, addresses = journey.url, [str(address) for address in route.addresses]
        self._resolver.pins[dialled.raw_host, dialled.port] = addresses
        while True:
            attempt = {"reused": False}
            try:
                return await self._session.request(
                    journey.method,
                    journey.url,
                    headers=journey.headers,
                    data=journey.body,
                    proxy=route.proxy,
                    allow_redirects=False,
                    trace_request_ctx=attempt,
                )
            except UnreadableError as error:
                # A server may close an idle connection without saying so. Each is tried only once.
                if not attempt["reused"] or error.cause != Cause.CONNECTION_CLOSED:
                    raise

    def _retry_wait(self, response: aiohttp.ClientResponse) -> float | None:
        value = response.headers.get("Retry-After", "").strip()
        if not (self._may_retry and value and response.status in (429, 503)):
            return None
        try:
            wait = int(value) if value.isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
        fits = wait <= MAX_RETRY_WAIT_SECONDS and wait < self._deadline.remaining
        return max(wait, 0) if fits else None


async def _fail_without_retry(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp silently sends a request again when the server hangs up, unless the error is ours."""
    try:
        return await send(request)
    except (aiohttp.ClientError, OSError) as error:
        raise connection_error(error) from None
