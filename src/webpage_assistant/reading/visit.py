"""One read of one address: download, follow refreshes, clean, and render if it is only a shell."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import aiohttp

from webpage_assistant.catalogue.causes import Cause, Reason
from webpage_assistant.cleaning.cleaner import Examined
from webpage_assistant.fetching.errors import status_error
from webpage_assistant.fetching.fetcher import Fetcher, Journey
from webpage_assistant.fetching.kinds import DocumentKind, document_kind
from webpage_assistant.links.address import page_key, resolve_address
from webpage_assistant.reading.documents import Download, examine_download
from webpage_assistant.reading.trace import ReadTrace
from webpage_assistant.rendering.browser import Browsers
from webpage_assistant.rendering.relay import Relay
from webpage_assistant.results import Page, UnreadableError

_REFRESH = re.compile(
    r"(\d{0,9}+)[\d.]*+(?:\s*+[;,]|\s)\s*+(?:url\s*=\s*)?(?:([\"'])|)(?P<target>(?(2)(?:(?!\2).)+|.+))",
    re.I | re.S,
)
# A later refresh is a session timeout or a slide show, not a redirect.
_MAX_REFRESH_DELAY = 10
_ERROR_PAGE_SECONDS = 1


@dataclass
class Visit:
    fetcher: Fetcher
    journey: Journey
    # Runs a function on its arguments in a worker, within the deadline.
    in_worker: Callable[..., Awaitable[Any]]
    browsers: Browsers
    browser_url: str
    trace: ReadTrace
    may_store: bool = True

    async def page(self) -> Page:
        while True:
            async with self.fetcher.open(self.journey) as response:
                if not 200 <= response.status < 300:
                    raise await self._error_of(response)
                self.may_store &= (
                    "no-store" not in ",".join(response.headers.getall("Cache-Control", ())).lower()
                )
                if self._follow_refresh(response.headers.get("Refresh")):
                    continue
                download = await self._download(response)
            examined = await self._examine(download)
            if examined.barrier and examined.barrier.reason == Reason.REFUSED:
                break
            if not self._follow_refresh(examined.refresh):
                break
        if examined.needs_script and not examined.barrier:
            examined = await self._render(download)
        if examined.barrier:
            raise UnreadableError(examined.barrier)
        if not examined.page.markdown.strip():
            raise UnreadableError(Cause.NO_MAIN_TEXT)
        return examined.page

    async def _download(self, response: aiohttp.ClientResponse) -> Download:
        content_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
        is_download = response.headers.get("Content-Disposition", "").lower().startswith("attachment")
        kind_of = partial(document_kind, content_type, is_download)
        body = await self.fetcher.download(response, kind_of)
        return Download(str(self.journey.url), kind_of(body), body, response.charset)

    async def _examine(self, download: Download) -> Examined:
        examined: Examined = await self.in_worker(examine_download, download)
        return examined

    async def _error_of(self, response: aiohttp.ClientResponse) -> UnreadableError:
        """Bot checks and login walls come under any status, so an unexplained error page is looked at."""
        error = status_error(response.status)
        if error.reason == Reason.SITE_ERROR:
            with suppress(TimeoutError, UnreadableError, aiohttp.ClientError):
                async with asyncio.timeout(_ERROR_PAGE_SECONDS):
                    download = await self._download(response)
                barrier = (await self._examine(download)).barrier
                if barrier and barrier.reason == Reason.REFUSED:
                    return UnreadableError(barrier)
        return error

    def _follow_refresh(self, instruction: str | None) -> bool:
        refresh = _REFRESH.match((instruction or "").strip())
        if not refresh or int(refresh[1] or 0) > _MAX_REFRESH_DELAY:
            return False
        try:
            target = resolve_address(self.journey.url, refresh["target"])
        except UnreadableError:
            return False  # Such as a hand-over to an app: the page itself stays on the screen.
        if page_key(str(target)) == page_key(str(self.journey.url)):
            return False
        self.fetcher.redirect(self.journey, refresh["target"])
        return True

    async def _render(self, shell: Download) -> Examined:
        if not self.browser_url:
            raise UnreadableError(Cause.NEEDS_SCRIPT)
        self.trace.rendered = True
        relay = Relay(self.fetcher, self.journey, shell.body, shell.charset, self.trace.note_refusal)
        async with self.browsers.render(self.browser_url, relay) as snapshots:
            async for html in snapshots:
                rendered = Download(str(self.journey.url), DocumentKind.HTML, html, "utf-8")
                examined = await self._examine(rendered)
                if examined.barrier or examined.page.markdown:
                    return examined
        raise UnreadableError(Cause.BLANK_WITH_SCRIPT)
