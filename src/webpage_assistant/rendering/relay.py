"""Serves every request of a rendered page through the guarded fetcher."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from yarl import URL

from webpage_assistant.catalogue.causes import Cause, Reason
from webpage_assistant.fetching.errors import status_error
from webpage_assistant.fetching.fetcher import Fetcher, Journey
from webpage_assistant.links.address import parse_address
from webpage_assistant.results import UnreadableError

if TYPE_CHECKING:
    from playwright.async_api import Request, WebSocketRoute
    from playwright.async_api import Route as BrowserRoute

MAX_RENDER_REQUESTS = 200
MAX_RENDER_BYTES = 30 * 1024 * 1024
_RELAYED_AT_ONCE = 8
_RELAYED_TYPES = ("document", "script", "stylesheet", "xhr", "fetch")
_UNRELAYED_REQUEST_HEADERS = (
    *("host", "cookie", "user-agent", "accept-encoding"),
    *("connection", "content-length", "transfer-encoding", "upgrade"),
)
_RELAYED_RESPONSE_HEADERS = ("content-type", "access-control-")
# Without allow-popups, allow-downloads and allow-modals, the browser itself refuses those.
_SANDBOX_HEADER = {"Content-Security-Policy": "sandbox allow-scripts allow-same-origin"}


class Relay:
    def __init__(
        self,
        fetcher: Fetcher,
        journey: Journey,
        shell: bytes,
        charset: str | None,
        note_refusal: Callable[[URL, str], None],
    ) -> None:
        self._fetcher = fetcher
        self._page = journey
        self._shell: bytes | None = shell
        self._shell_type = f"text/html; charset={charset}" if charset else "text/html"
        self._note_refusal = note_refusal
        self._at_once = asyncio.Semaphore(_RELAYED_AT_ONCE)
        self._requests = 0
        self._has_public_frame = False
        self._serving: set[asyncio.Task[object]] = set()
        # Why the page cannot be read after all: it went somewhere that it may not, or over its budget.
        self.failure: UnreadableError | None = None

    @property
    def page_url(self) -> str:
        return str(self._page.url)

    @property
    def is_busy(self) -> bool:
        return bool(self._serving)

    async def serve(self, route: "BrowserRoute") -> None:
        task = asyncio.current_task()
        assert task
        self._serving.add(task)
        try:
            status, headers, body = await self._answer(route.request)
            await route.fulfill(status=status, headers=headers | _SANDBOX_HEADER, body=body)
        except UnreadableError:
            await route.abort()
        finally:
            self._serving.discard(task)

    async def refuse_socket(self, socket: "WebSocketRoute") -> None:
        self._note_refusal(URL(socket.url), "websocket")
        await socket.close()

    def stop(self) -> None:
        for task in self._serving:
            task.cancel()

    async def _answer(self, request: "Request") -> tuple[int, dict[str, str], bytes]:
        is_document = request.is_navigation_request()
        is_page = is_document and request.frame.parent_frame is None
        if is_page and self._shell is not None:
            shell, self._shell = self._shell, None
            return 200, {"Content-Type": self._shell_type}, shell
        journey = self._page if is_page else self._journey_of(request)
        try:
            if is_page:
                self._fetcher.redirect(journey, request.url)
            self._check_wanted(request)
            # Redirects are followed here: the browser would follow one without asking us.
            async with self._at_once, self._fetcher.open(journey) as response:
                self._check_budget()
                if is_page and response.status >= 400:
                    raise status_error(response.status)
                body = await self._fetcher.download(response)
        except UnreadableError as error:
            self._note_refusal(journey.url, error.reason)
            if is_page or error.reason == Reason.TOO_LARGE:
                self.failure = error
            raise
        self._has_public_frame |= is_document and journey.from_public
        kept = {
            name: value
            for name, value in response.headers.items()
            if name.lower().startswith(_RELAYED_RESPONSE_HEADERS)
        }
        return response.status, kept, body

    def _journey_of(self, request: "Request") -> Journey:
        url = parse_address(request.url)
        return Journey(
            url,
            url,
            from_public=self._page.from_public or self._has_public_frame,
            method=request.method,
            headers={
                name: value
                for name, value in request.headers.items()
                if name not in _UNRELAYED_REQUEST_HEADERS
            },
            body=request.post_data_buffer,
            is_navigation=False,
        )

    def _check_wanted(self, request: "Request") -> None:
        if request.resource_type not in _RELAYED_TYPES or request.method not in ("GET", "HEAD", "POST"):
            raise UnreadableError(Cause.NEEDLESS_REQUEST)
        self._requests += 1
        self._check_budget()

    def _check_budget(self) -> None:
        if self._requests > MAX_RENDER_REQUESTS or self._fetcher.bytes_read > MAX_RENDER_BYTES:
            raise UnreadableError(
                Cause.RENDER_BUDGET, requests=MAX_RENDER_REQUESTS, megabytes=MAX_RENDER_BYTES >> 20
            )
