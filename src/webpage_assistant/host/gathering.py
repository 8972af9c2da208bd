"""Gets the pages of one answer: asks first where it must, reads, and reports the status."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from webpage_assistant.catalogue.causes import REASON_LABELS, Reason
from webpage_assistant.composing.notes import READING_STATUS, consent_card, finished_status
from webpage_assistant.host.attachments import attached_page
from webpage_assistant.host.chat import Chat
from webpage_assistant.host.conversation import STATUS_UNREAD_FIELD, ChatLinks, Link
from webpage_assistant.host.openwebui import is_video_link
from webpage_assistant.links.address import page_key, shown_address, without_credentials
from webpage_assistant.reading.reader import Reader
from webpage_assistant.results import Failure, Page
from webpage_assistant.settings import Settings

_DECLINED = "you chose not to open it"
_UNANSWERED = "opening it needs your confirmation, which could not be asked for or given here"


class Gatherer:
    def __init__(self, chat: Chat, reader: Reader, settings: Settings) -> None:
        self._chat = chat
        self._reader = reader
        self._max_links = settings.max_links
        self._ask_first = settings.ask_first or chat.user_valve("ask_first", default=False)
        # By the link's key. What was settled once in an answer is not asked for or fetched again.
        self.results: dict[str, Page | Failure] = {}
        self._to_report: list[str] = []
        self._surplus: list[Failure] = []
        self._opened_on_demand = 0
        # One task serves all rounds of an answer. The host's request then lingers in a reference cycle, and
        # would keep whole pages until the next full collection, a hundred chats later.
        if answering := asyncio.current_task():
            answering.add_done_callback(lambda _: self.results.clear())

    @property
    def failures(self) -> list[Failure]:
        """Those that the user has not been told of in an earlier answer."""
        results = (self.results[key] for key in self._to_report)
        return [result for result in results if isinstance(result, Failure)] + self._surplus

    async def gather(self, links: ChatLinks) -> list[Link]:
        """Reads the new links, and brings back earlier pages while slots remain. Returns one link a page."""
        refusals = self._reader.screen([link.address for link in links.new])
        slots = self._max_links - (len(links.new) - len(refusals))
        refusals |= {link.address: self._failed_before(link) for link in links.new if link.failed_as}
        self._surplus = [self._reader.over_limit(address) for address in links.surplus]
        known = (link for link in links.earlier if link.was_read and not link.failed_as)
        earlier: list[Link] = []
        to_read = list(links.new)
        for link in known:
            if len(earlier) >= slots:
                break
            if not self._recall(link):
                to_read.append(link)
            if not isinstance(self.results.get(link.key), Failure):
                earlier.append(link)
        if to_read:
            await self._read(to_read, refusals)
        pages: dict[str, Link] = {}
        for link in links.new + earlier:
            if isinstance(result := self.results[link.key], Page):
                pages.setdefault(page_key(result.url), link)
        return list(pages.values())

    def carry_over(self, failed: list[Link]) -> None:
        """Links that failed before the answer paused for a tool's approval are still owed their note."""
        for link in failed:
            if link.key not in self.results:
                self.results[link.key] = self._failed_before(link)
                self._to_report.append(link.key)

    def _failed_before(self, link: Link) -> Failure:
        """For a continued answer, whose numbers must not shift because a link has come back to life."""
        known = self._reader.recall(link.address)
        if isinstance(known, Failure) and known.label == link.failed_as:
            return known
        reason = next(
            (reason for reason, label in REASON_LABELS.items() if label == link.failed_as), Reason.SITE_ERROR
        )
        return Failure(without_credentials(link.address), reason, "it was not tried again")

    def _recall(self, link: Link) -> bool:
        """Settles an earlier link without a request, if the cache or this profile's rules can."""
        result = self._reader.recall(link.address)
        # A cached failure may be another chat's, and says nothing against a page that this one has read.
        if not result or (isinstance(result, Failure) and link.has_source and not link.attachment):
            return False
        self.results[link.key] = self._or_attached(link, result)
        return True

    async def open_on_demand(self, link: Link) -> Page | Failure:
        if link.key not in self.results:
            self._opened_on_demand += 1
            if self._opened_on_demand > self._max_links:
                await self._read([link], {link.address: self._reader.over_limit(link.address)})
            elif self._ask_first or not link.was_read or not self._recall(link):
                await self._read([link], self._reader.screen([link.address]))
            await self.report()
        return self.results[link.key]

    def leave_out(self, link: Link, *, is_new: bool) -> None:
        """For a page that was read but is not in the prompt. Only a new link is reported for that."""
        if is_new:
            detail = "the input budget has no room left for it"
            self.results[link.key] = Failure(without_credentials(link.address), Reason.TOO_LARGE, detail)
        else:
            del self.results[link.key]
            self._to_report = [key for key in self._to_report if key != link.key]

    async def _read(self, links: list[Link], refusals: dict[str, Failure]) -> None:
        outcomes: dict[str, Page | Failure] = dict(refusals)
        for link in links:
            if link.attachment and link.address not in refusals and is_video_link(link.address):
                transcript = attached_page(link.attachment, None)
                outcomes |= {link.address: transcript} if transcript else {}
        to_open = [link.address for link in links if link.address not in outcomes]
        consent = await self._chat.confirm(consent_card(to_open)) if to_open and self._ask_first else True
        if consent:
            async with self._showing_progress():
                pages = await asyncio.gather(*map(self._reader.read_one, to_open))
            outcomes |= dict(zip(to_open, pages, strict=True))
        else:
            detail = _UNANSWERED if consent is None else _DECLINED
            outcomes |= {
                link: Failure(without_credentials(link), Reason.NOT_ALLOWED, detail) for link in to_open
            }
        for link in links:
            self.results[link.key] = self._or_attached(link, outcomes[link.address])
            self._to_report.append(link.key)

    async def report(self, remark: str = "") -> None:
        """The closing status. Call it once it is certain which pages are in the prompt."""
        results = [self.results[key] for key in self._to_report]
        pages = {page_key(result.url) for result in results if isinstance(result, Page)}
        if description := finished_status(len(pages), self.failures, remark):
            unread = {
                shown_address(failure.url): failure.label
                for failure in results
                if isinstance(failure, Failure)
            }
            await self._chat.show_status(description, done=True, **{STATUS_UNREAD_FIELD: unread})

    @asynccontextmanager
    async def _showing_progress(self) -> AsyncIterator[None]:
        # The host writes each status to its database; the downloads need not wait for that.
        status = asyncio.ensure_future(self._chat.show_status(READING_STATUS, done=False))
        try:
            yield
        except asyncio.CancelledError:
            await status
            await self._chat.show_status("Stopped reading the linked web pages")
            raise
        await status

    def _or_attached(self, link: Link, result: Page | Failure) -> Page | Failure:
        if isinstance(result, Page) or not link.attachment or self._reader.is_blocked(link.address):
            return result
        if result.reason == Reason.NOT_ALLOWED and result.detail != _UNANSWERED:
            return result
        return attached_page(link.attachment, result) or result
