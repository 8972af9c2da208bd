"""Gets the pages of one answer: from the cache, or else by asking first where it must, and reading."""

import asyncio
from contextlib import suppress

from webpage_assistant.catalogue.causes import Cause, Reason
from webpage_assistant.composing.statuses import consent_card
from webpage_assistant.host.openwebui.chat import Chat, kept_on
from webpage_assistant.host.openwebui.internals import is_video_link
from webpage_assistant.host.turn.links import Link, Standing
from webpage_assistant.host.turn.rules import Rules
from webpage_assistant.reading.reader import Reader
from webpage_assistant.reading.worker_loop import Named
from webpage_assistant.results import Failure, UnreadableError

_STILL_WANTED = (Standing.READ, Standing.PENDING, Standing.UNKNOWN)
_ATTACHED_PAGE = Named("host.openwebui.attachments", "attached_page")


class Gatherer:
    def __init__(self, chat: Chat, reader: Reader, rules: Rules) -> None:
        self._chat = chat
        self._reader = reader
        self._rules = rules
        self._settings = rules.settings
        self._opened_on_demand = 0

    async def gather(self, links: list[Link]) -> None:
        """Reads the new links, and brings back earlier pages while slots remain."""
        new = [link for link in links if link.standing == Standing.NEW]
        to_read = self._screened(new)
        slots = self._settings.max_links - len(to_read)
        for link in links:
            if slots > 0 and link.standing in _STILL_WANTED:
                if not self._recall(link):
                    to_read += self._screened([link])
                slots -= not link.failure or bool(link.attachment)
        await self._read(to_read)
        await self._fall_back([link for link in links if link.standing != Standing.FAILED])

    async def open_on_demand(self, link: Link) -> None:
        """What was settled once is not asked for or fetched again."""
        if link.result:
            return
        if not self._recall(link):
            self._opened_on_demand += 1
            if self._opened_on_demand > self._settings.max_links:
                link.settle(self._reader.over_limit(link.address))
            else:
                await self._read(self._screened([link]))
        await self._fall_back([link])

    def _screened(self, links: list[Link]) -> list[Link]:
        """Settles those that will not be opened, and returns the rest."""
        refusals = self._reader.screen([link.address for link in links])
        for link in links:
            if refusal := refusals.get(link.address):
                link.settle(refusal)
        return [link for link in links if link.address not in refusals]

    def _recall(self, link: Link) -> bool:
        """Settles an earlier link without a request, if the cache or this profile's rules can."""
        if link.standing not in (Standing.READ, Standing.UNKNOWN) or not (
            known := self._reader.recall(link.address)
        ):
            return False
        is_lost = isinstance(known, Failure) and link.standing == Standing.READ
        # A cached failure may be another chat's, and says nothing against a page that this one has read.
        if is_lost and not link.attachment:
            return False
        link.result, link.is_news = known, is_lost
        return True

    async def _read(self, links: list[Link]) -> None:
        for link in links:
            if link.attachment and is_video_link(link.address):  # The host has the transcript already.
                await self._take_attached(link)
        links = [link for link in links if not link.result]
        if links and self._settings.ask_first:
            for link, consent in zip(links, await self._consent(links), strict=True):
                if not consent:
                    link.settle(
                        link.failed(UnreadableError(Cause.UNCONFIRMED if consent is None else Cause.DECLINED))
                    )
        if links := [link for link in links if not link.result]:
            await self._chat.show_status(self._chat.phrases.reading, done=False)
            await asyncio.gather(*map(self._read_one, links))

    async def _read_one(self, link: Link) -> None:
        link.settle(await self._reader.read_one(link.address, link.alternatives))

    async def _consent(self, links: list[Link]) -> list[bool | None]:
        """The browser shows one card at a time, so models that answer side by side share its answer."""
        chat = self._chat
        answers: dict[str, bool | None] = kept_on(chat.request, "web_page_consent", dict)
        if chat.has_browser:
            await chat.show_status(chat.phrases.awaiting_consent, done=False)
        async with kept_on(chat.request, "web_page_card", asyncio.Lock):
            if unasked := [link for link in links if link.key not in answers]:
                card = consent_card({link.address: bool(link.attachment) for link in unasked}, chat.phrases)
                answers.update(dict.fromkeys((link.key for link in unasked), await chat.confirm(card)))
        return [answers[link.key] for link in links]

    async def _fall_back(self, links: list[Link]) -> None:
        """On the host's text of a `#` page, unless somebody has ruled the page out."""
        for link in links:
            if link.attachment and link.failure and not self._reader.is_blocked(link.address):
                is_ruled_out = (
                    link.failure.reason == Reason.NOT_ALLOWED and link.failure.cause != Cause.UNCONFIRMED
                )
                if not is_ruled_out:
                    await self._take_attached(link)

    async def _take_attached(self, link: Link) -> None:
        with suppress(UnreadableError):
            if page := await self._rules.in_worker(_ATTACHED_PAGE, link.attachment, link.failure):
                link.result, link.is_news = page, link.standing in (Standing.NEW, Standing.PENDING)
