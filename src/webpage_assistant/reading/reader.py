"""Reads links: every one ends in a `Page` or a `Failure`."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable
from dataclasses import replace
from functools import partial
from typing import Self

from yarl import URL

from webpage_assistant.catalogue.causes import Cause, Reason
from webpage_assistant.fetching.deadline import Deadline
from webpage_assistant.fetching.fetcher import Fetcher, Journey
from webpage_assistant.fetching.guard import Guard
from webpage_assistant.fetching.network import Network
from webpage_assistant.links.address import named_page, page_key, parse_address, without_credentials
from webpage_assistant.links.finder import shorter_spellings
from webpage_assistant.reading.shared import SharedReads
from webpage_assistant.reading.trace import ReadTrace, log, traced_read
from webpage_assistant.reading.visit import Visit
from webpage_assistant.results import Failure, Gap, Page, UnreadableError
from webpage_assistant.settings import Settings

FRESH_SECONDS = 60
_MISSING = (Cause.MISSING_STATUS, Cause.MISSING_NOTICE)
# With these there is something at the address, though it could not be read.
_FOUND = (Reason.NOT_A_PAGE, Reason.NO_TEXT, Reason.TOO_LARGE)


class Reader:
    def __init__(
        self,
        settings: Settings | None = None,
        *,
        network: Network | None = None,
        shared: SharedReads | None = None,
        user: str = "",
        transcribe: Callable[[URL], Awaitable[Page | None]] | None = None,
    ) -> None:
        """Readers that have `shared` in common take turns by `user`.

        `transcribe` is asked first for each address, and gives None for one that is no video.
        """
        self._transcribe = transcribe
        self._user = user
        self._settings = settings or Settings()
        self._network = network or Network.from_environment()
        self._shared = shared or SharedReads()
        self._guard = Guard(self._settings, self._network)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        """Each read closes its own connections, so none are left by now."""

    async def read(self, urls: Iterable[str]) -> list[Page | Failure]:
        """One result for each link, in order. The pages are read at the same time."""
        if isinstance(urls, str):
            raise TypeError("read() takes a list of links, not one string")
        links = list(urls)
        refusals = self.screen(links)
        pages = iter(await asyncio.gather(*(self.read_one(link) for link in links if link not in refusals)))
        return [refusals.get(link) or next(pages) for link in links]

    def screen(self, links: list[str]) -> dict[str, Failure]:
        """The links that will not be opened. One refused by its spelling takes none of the slots."""
        refusals: dict[str, Failure] = {}
        opened: set[str] = set()
        for link in links:
            if refusal := self._refusal(link):
                refusals[link] = refusal
            elif len(opened) < self._settings.max_links or page_key(link) in opened:
                opened.add(page_key(link))
            else:
                refusals[link] = self.over_limit(link)
        return refusals

    def over_limit(self, link: str) -> Failure:
        return UnreadableError(Cause.LINK_LIMIT, limit=self._settings.max_links).failure(
            without_credentials(link)
        )

    def is_blocked(self, link: str) -> bool:
        """Whether the link is malformed, or its host name is one that an admin has ruled out."""
        try:
            self._guard.check_not_blocked(parse_address(link))
        except UnreadableError:
            return True
        return False

    def recall(self, link: str) -> Page | Failure | None:
        """What is known without a request: how an earlier read under these rules ended, or a refusal."""
        result = self._shared.cache.get(self._cache_key(link))
        return _as_linked(result, link) if result else self._refusal(link)

    async def read_one(self, link: str, alternatives: Iterable[str] = ()) -> Page | Failure:
        """Reads a link that `screen` has passed. If there is no such page, its other spellings are tried."""
        url, key = parse_address(link), self._cache_key(link)
        others = tuple(dict.fromkeys((*alternatives, *shorter_spellings(link))))
        with traced_read() as trace:
            trace.note_address(url)
            result = self._shared.cache.get(key, FRESH_SECONDS)
            if isinstance(result, Page) and _stops_short(result, url):
                result = None
            read_key = (key, others, named_page(url), self._settings.page_timeout_seconds)
            trace.cached = isinstance(result, Page) or self._shared.is_in_progress(read_key)
            if not isinstance(result, Page):
                result = await self._shared.join(read_key, lambda: self._read_afresh(url, others, key, trace))
            trace.outcome, trace.detail = (
                ("read", "") if isinstance(result, Page) else (result.reason, result.detail)
            )
        return _as_linked(result, link)

    def _refusal(self, link: str) -> Failure | None:
        url = None
        try:
            url = parse_address(link)
            self._guard.check_without_lookup(url)
        except UnreadableError as error:
            with traced_read() as trace:
                trace.outcome, trace.detail = error.reason, error.detail
                if url:
                    trace.note_address(url)
            return error.failure(without_credentials(link))
        return None

    def _cache_key(self, link: str) -> Hashable:
        """Holds the rules too, so no profile gets a page by way of another's permissions."""
        rules = self._settings
        hosts = (rules.allowed_private_hosts, rules.blocked_hosts, rules.redirect_hosts)
        return page_key(link), hosts, rules.browser_url, rules.read_pdfs

    async def _read_afresh(
        self, url: URL, others: tuple[str, ...], key: Hashable, trace: ReadTrace
    ) -> Page | Failure:
        shared, seconds = self._shared, self._settings.page_timeout_seconds
        start = parse_address(page_key(str(url)))
        deadline = Deadline(seconds)
        fetcher = Fetcher(self._settings, self._network, shared.slots, deadline, self._user)
        run = partial(shared.workers.run, deadline=deadline, user=self._user)
        journey, page = Journey(start, start), named_page(url)
        visit = Visit(fetcher, journey, run, shared.browsers, self._settings, deadline, trace, page)
        result: Page | Failure
        shared.workers.warm_up()
        try:
            async with deadline, shared.slots.for_read(self._user, trace.host, deadline), fetcher:
                transcript = await self._transcribe(url) if self._transcribe else None
                result = transcript or await _first_that_exists(visit, others)
        except UnreadableError as error:
            result = error.failure(str(url))
        except Exception as error:
            # One link never costs the others. The message is left out because it may quote the query.
            log.error("reading %s failed with %s", trace.host, type(error).__name__)
            result = UnreadableError(Cause.PROCESSING_FAILED, error=type(error).__name__).failure(str(url))
        trace.redirects, trace.bytes = visit.journey.redirects, fetcher.bytes_read
        if isinstance(result, Page) and not visit.may_store:
            shared.cache.discard(key)
        elif isinstance(result, Page) or result.reason != Reason.OVER_LIMIT:
            shared.remember(key, result, self._user)
        return result


async def _first_that_exists(visit: Visit, other_spellings: tuple[str, ...]) -> Page:
    try:
        return await visit.page()
    except UnreadableError as error:
        if error.cause not in _MISSING:
            raise
        missing = error
    for spelling in other_spellings:
        try:
            start = parse_address(page_key(spelling))
            visit.journey = Journey(start, start)
            return await visit.page()
        except UnreadableError as error:
            if error.reason in _FOUND:
                raise
    raise missing


def _stops_short(page: Page, url: URL) -> bool:
    return Gap.UNFINISHED in page.gaps and f"page={named_page(url)}" not in {"page=1", *dict(page.anchors)}


def _as_linked(result: Page | Failure, link: str) -> Page | Failure:
    """A shared result, with this link's own spelling or fragment."""
    if isinstance(result, Failure):
        return replace(result, url=without_credentials(link))
    fragment = parse_address(link).raw_fragment
    return replace(result, url=f"{result.url}#{fragment}") if fragment and "#" not in result.url else result
