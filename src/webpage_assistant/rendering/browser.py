"""Renders a page on a Playwright server, in a context that has no network of its own."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.fetching.body import MAX_PAGE_BYTES
from webpage_assistant.fetching.deadline import Deadline
from webpage_assistant.rendering.relay import Relay
from webpage_assistant.rendering.scripts import LOCKDOWN_SCRIPT, SNAPSHOT_SCRIPT, TEXT_LENGTH_SCRIPT
from webpage_assistant.results import UnreadableError
from webpage_assistant.threads import in_own_thread

if TYPE_CHECKING:
    from playwright.async_api import Page as BrowserTab

MAX_RENDERS_AT_ONCE = 3
_POLL_SECONDS = 0.05
_SETTLED_SECONDS = 0.3
# A page that keeps polling or ticking never settles. After this long it is taken between two requests.
_RESTLESS_SECONDS = 3
# How long a page without text may do nothing: a timer may be about to fetch it.
_PATIENCE_SECONDS = 10
# What is kept of the page's time to copy and clean it, when its requests do not end.
_LAST_CALL_SECONDS = 1.5
# Nothing can listen on port 0, so whatever slips past the relay (preconnect, prefetch) goes nowhere.
_DEAD_END_PROXY = "http://127.0.0.1:0"


class Browsers:
    def __init__(self) -> None:
        self._at_once = asyncio.Semaphore(MAX_RENDERS_AT_ONCE)

    @asynccontextmanager
    async def render(
        self, browser_url: str, relay: Relay, deadline: Deadline
    ) -> AsyncIterator[AsyncIterator[tuple[bytes, bool]]]:
        """Gives the page's HTML each time that it comes to rest, and whether it is in fact still loading."""
        try:
            await in_own_thread(lambda: import_module("playwright.async_api"))
        except ImportError:
            raise UnreadableError(Cause.NO_PLAYWRIGHT) from None
        from playwright.async_api import Error

        try:
            async with AsyncExitStack() as resources:
                with deadline.paused():
                    await resources.enter_async_context(self._at_once)
                tab = await _open_tab(browser_url, relay, resources)
                await tab.goto(relay.page_url, wait_until="commit", timeout=0)
                yield await resources.enter_async_context(aclosing(_snapshots(tab, relay, deadline)))
        except Error:
            raise relay.failure or UnreadableError(Cause.BROWSER_FAILED) from None


async def _open_tab(browser_url: str, relay: Relay, resources: AsyncExitStack) -> "BrowserTab":
    from playwright.async_api import Error, async_playwright

    # Stopping the client drops its connection, upon which the server closes the whole browser.
    client = async_playwright()
    starting = asyncio.ensure_future(client.start())

    async def stop_client() -> None:
        relay.stop()
        await (await starting).stop()

    resources.push_async_callback(stop_client)
    playwright = await asyncio.shield(starting)
    try:
        browser = await playwright.chromium.connect(browser_url)
    except Error as error:
        if "version mismatch" in error.message:
            raise UnreadableError(Cause.BROWSER_MISMATCH) from None
        raise UnreadableError(Cause.BROWSER_UNREACHABLE) from None
    context = await browser.new_context(
        service_workers="block",
        accept_downloads=False,
        proxy={"server": _DEAD_END_PROXY, "bypass": "<-loopback>"},
    )
    await context.add_init_script(LOCKDOWN_SCRIPT)
    await context.route("**/*", relay.serve)
    await context.route_web_socket("**/*", relay.refuse_socket)
    return await context.new_page()


async def _snapshots(
    tab: "BrowserTab", relay: Relay, deadline: Deadline
) -> AsyncGenerator[tuple[bytes, bool]]:
    length: object = -1
    shown_length = length
    changed_at = shown_at = time.monotonic()
    while True:
        await asyncio.sleep(_POLL_SECONDS)
        latest = await _evaluate(tab, TEXT_LENGTH_SCRIPT)
        if relay.failure:
            raise relay.failure
        now = time.monotonic()
        if latest != length or relay.is_busy:
            length, changed_at = latest, now
        is_at_rest = now - changed_at > _SETTLED_SECONDS and length != shown_length
        is_restless = now - shown_at > _RESTLESS_SECONDS > now - changed_at and not relay.is_busy
        is_last_call, is_loading = deadline.remaining < _LAST_CALL_SECONDS, relay.is_busy
        if (is_at_rest or is_restless or is_last_call) and (html := await _evaluate(tab, SNAPSHOT_SCRIPT)):
            if len(str(html)) >= MAX_PAGE_BYTES:
                raise UnreadableError(Cause.TOO_MANY_BYTES, megabytes=MAX_PAGE_BYTES >> 20)
            shown_length, shown_at = length, now
            yield str(html).encode(errors="replace"), is_loading
        if is_last_call or now - changed_at > _PATIENCE_SECONDS:
            return


async def _evaluate(tab: "BrowserTab", script: str) -> object:
    from playwright.async_api import Error

    try:
        return await tab.evaluate(script, MAX_PAGE_BYTES)
    except Error as error:
        if "context was destroyed" not in error.message:
            raise
        return None  # The page is on its way to another address.
