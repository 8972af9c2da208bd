"""One read of one address: download, follow refreshes and a lone frame, clean, and render a mere shell."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import aiohttp

from webpage_assistant.catalogue.causes import Cause, Reason
from webpage_assistant.catalogue.formats import STILL_LOADING
from webpage_assistant.fetching.body import MAX_PAGE_BYTES, MAX_PDF_BYTES, labels_of
from webpage_assistant.fetching.deadline import Deadline
from webpage_assistant.fetching.errors import status_error
from webpage_assistant.fetching.fetcher import Fetcher, Journey
from webpage_assistant.fetching.guard import is_same_site
from webpage_assistant.fetching.kinds import DocumentKind, document_kind
from webpage_assistant.formats.bodies import Download, Reading
from webpage_assistant.reading.refreshes import other_page, refresh_of
from webpage_assistant.reading.trace import ReadTrace
from webpage_assistant.reading.worker_loop import Named
from webpage_assistant.rendering.browser import Browsers
from webpage_assistant.rendering.relay import Relay
from webpage_assistant.results import Gap, Page, UnreadableError
from webpage_assistant.settings import Settings

_ERROR_PAGE_SECONDS = 1
# Of a page's time, for sending it to a worker and back.
_HANDOVER_SECONDS = 0.5
_READ_BODY = Named("formats.table", "read_body")


@dataclass
class Visit:
    fetcher: Fetcher
    journey: Journey
    # Runs a function on its arguments in a worker, within the deadline.
    in_worker: Callable[..., Awaitable[Any]]
    browsers: Browsers
    settings: Settings
    deadline: Deadline
    trace: ReadTrace
    named_page: int
    may_store: bool = True

    async def page(self) -> Page:
        download, reading = await self._arrive()
        outer = reading.page
        if is_framed := self._enter_frame(reading):
            download, reading = await self._arrive()
        if reading.needs_script and not reading.barrier:
            reading = await self._render(download)
        if reading.barrier:
            raise UnreadableError(reading.barrier)
        page = reading.page
        if not page.markdown.strip():
            raise UnreadableError(Cause.NO_MAIN_TEXT)
        return replace(page, url=outer.url, title=outer.title or page.title) if is_framed else page

    async def _arrive(self) -> tuple[Download, Reading]:
        """What is on the screen once the redirects and refreshes are over."""
        while True:
            async with self.fetcher.open(self.journey) as response:
                if not 200 <= response.status < 300:
                    raise await self._error_of(response)
                self.may_store &= (
                    "no-store" not in ",".join(response.headers.getall("Cache-Control", ())).lower()
                )
                refresh = refresh_of(response.headers.get("Refresh"), self.journey.url)
                if refresh and refresh.is_instant:
                    self.fetcher.redirect(self.journey, str(refresh.target))
                    continue
                download = await self._download(response)
            reading = await self._read(download)
            refresh = refresh or refresh_of(reading.refresh, self.journey.url, reading.base_href)
            is_refused = reading.barrier and reading.barrier.reason == Reason.REFUSED
            if is_refused or not refresh or not refresh.replaces(reading.page):
                return download, reading
            self.fetcher.redirect(self.journey, str(refresh.target))

    def _enter_frame(self, reading: Reading) -> bool:
        url = self.journey.url
        frame = other_page(url, reading.base_href, reading.frame) if reading.frame else None
        if not frame or reading.barrier or not is_same_site(url, frame):
            return False
        self.fetcher.redirect(self.journey, str(frame))
        return True

    async def _download(self, response: aiohttp.ClientResponse) -> Download:
        labels = labels_of(response)

        def kind_of(start: bytes) -> DocumentKind:
            kind = document_kind(labels, start)
            if kind == DocumentKind.PDF and not self.settings.read_pdfs:
                raise UnreadableError(Cause.PDF)
            return kind

        body = await self.fetcher.download(
            response, lambda start: MAX_PDF_BYTES if kind_of(start) == DocumentKind.PDF else MAX_PAGE_BYTES
        )
        return Download(
            str(self.journey.url), kind_of(body), body, response.charset, named_page=self.named_page
        )

    async def _read(self, download: Download) -> Reading:
        timed = replace(download, seconds=self.deadline.remaining - _HANDOVER_SECONDS)
        reading: Reading = await self.in_worker(_READ_BODY, timed)
        return reading

    async def _error_of(self, response: aiohttp.ClientResponse) -> UnreadableError:
        """Bot checks and login walls come under any status, so an unexplained error page is looked at."""
        error = status_error(response.status)
        if error.reason == Reason.SITE_ERROR:
            with suppress(TimeoutError, UnreadableError, aiohttp.ClientError):
                async with asyncio.timeout(_ERROR_PAGE_SECONDS):
                    download = await self._download(response)
                barrier = (await self._read(download)).barrier
                if barrier and barrier.reason == Reason.REFUSED:
                    return UnreadableError(barrier)
        return error

    async def _render(self, shell: Download) -> Reading:
        if not self.settings.browser_url:
            raise UnreadableError(Cause.NEEDS_SCRIPT)
        self.trace.rendered = True
        relay = Relay(self.fetcher, self.journey, shell.body, shell.charset, self.trace.note_refusal)
        async with self.browsers.render(self.settings.browser_url, relay, self.deadline) as snapshots:
            async for html, is_loading in snapshots:
                reading = await self._read(Download(str(self.journey.url), DocumentKind.HTML, html, "utf-8"))
                if reading.barrier or (reading.page.markdown and not reading.needs_script):
                    return replace(reading, page=_as_unfinished(reading.page)) if is_loading else reading
            raise UnreadableError(Cause.STILL_LOADING if relay.is_busy else Cause.BLANK_WITH_SCRIPT)


def _as_unfinished(page: Page) -> Page:
    note = f"{STILL_LOADING}\n\n"
    anchors = tuple((name, offset + len(note)) for name, offset in page.anchors)
    return replace(page, markdown=note + page.markdown, anchors=anchors, gaps=page.gaps | {Gap.UNFINISHED})
