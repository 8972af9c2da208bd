"""The pages of one answer: read once, then put into the prompt of each round."""

import asyncio
from dataclasses import dataclass, replace

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.catalogue.instructions import READING_RULES
from webpage_assistant.composing.prompt import pages_block, source_block
from webpage_assistant.composing.room import Allocation
from webpage_assistant.composing.statuses import pages_read
from webpage_assistant.host.openwebui.chat import Chat
from webpage_assistant.host.openwebui.citations import Citations
from webpage_assistant.host.openwebui.internals import Json, host_network
from webpage_assistant.host.openwebui.tools import offer_tool, withhold_tools
from webpage_assistant.host.openwebui.videos import transcribe
from webpage_assistant.host.openwebui.windows import AnsweringModel, answering_model
from webpage_assistant.host.turn.choosing import Chooser, has_room_for_tool
from webpage_assistant.host.turn.conversation import Conversation
from webpage_assistant.host.turn.gathering import Gatherer
from webpage_assistant.host.turn.links import Link, Standing
from webpage_assistant.host.turn.records import Record
from webpage_assistant.host.turn.report import Report
from webpage_assistant.host.turn.rounds import Messages, absent_links
from webpage_assistant.host.turn.rules import Mode, Rules, shared
from webpage_assistant.host.turn.tool import TOOL_SPEC, PageTool
from webpage_assistant.links.address import page_key
from webpage_assistant.reading.reader import Reader
from webpage_assistant.results import Failure, Page, UnreadableError


@dataclass(frozen=True)
class Round:
    messages: Messages
    allocation: Allocation


class Reading:
    """Made by `begin`."""

    def __init__(self, chat: Chat, conversation: Conversation, rules: Rules, reader: Reader) -> None:
        self._chat = chat
        self._conversation = conversation
        self._rules = rules
        self._gatherer = Gatherer(chat, reader, rules)
        self._surplus = [reader.over_limit(address) for address in conversation.surplus]
        self.citations = Citations(chat, conversation.continued.get("sources") or [])
        self._tool = PageTool(conversation.links, rules, self.citations, self._open_on_demand)
        self._on_demand = False
        # The links whose pages are in the prompt, one link a page.
        self._shown: list[Link] = []

    @classmethod
    async def begin(
        cls, chat: Chat, conversation: Conversation, rules: Rules, body: Json
    ) -> tuple["Reading", Round]:
        """Reads, finds out what fits the first round, and tells the user."""
        network, reads = await host_network(), shared().reads
        reader = Reader(
            rules.settings, network=network, shared=reads, user=rules.user_id, transcribe=transcribe
        )
        reading = cls(chat, conversation, rules, reader)
        return reading, await reading._begin(body)

    @property
    def failures(self) -> list[Failure]:
        """Those that the user has not been told of. A page that this answer cites is not among them."""
        links = (
            link for link in self._conversation.links if link.is_news and not self.citations.has(link.key)
        )
        return [link.failure for link in links if link.failure] + self._surplus

    @property
    def search_words(self) -> list[str]:
        return [self._conversation.question, *(self._chooser.queries or ())]

    async def plan_round(self, body: Json) -> Round:
        messages = Messages.of(body["messages"])
        if self.citations.host_retrieved_pages:
            asked, *following = messages.current
            restored = await self.citations.without_attached_text([*messages.history, asked], following)
            messages = Messages(restored[:-1], [restored[-1], *following])
        messages = messages.without_our_traces()
        pages = {link: link.page for link in self._shown if link.page}
        # Any page may yet end up among those that are only named.
        notes = pages_block([""] * bool(pages), self._absent([]))
        with_tool = self._may_offer_tool(body)
        try:
            allocation = await self._chooser.allocate(
                pages, body, messages, READING_RULES, notes, with_tool=with_tool
            )
        except UnreadableError as error:
            self._leave_out(self._shown, error)
            allocation = Allocation()
        return Round(messages, allocation)

    def compose(self, body: Json, planned: Round) -> str:
        """Puts the round's prompt and tools into the request. Returns the block that holds the pages."""
        allocation, citations = planned.allocation, self.citations
        fitted = dict(zip(self._shown, allocation.pages, strict=False))
        blocks = [
            source_block(
                citations.cite(fit.source, link.key, fit.excerpt.spans, is_earlier=not link.is_news),
                fit.source,
            )
            for link, fit in fitted.items()
        ]
        messages = planned.messages.without_oldest(allocation.dropped_exchanges)
        history = citations.renumbered(messages.history, adds_text=not self._conversation.continued)
        citations.follow_tool_calls(messages.current)
        block = pages_block(blocks, self._absent(list(fitted)))
        rules = READING_RULES if self._conversation.links else ""
        body["messages"] = replace(messages, history=history).prompt(rules, block)

        is_cut = any(fit.excerpt.is_truncated for fit in fitted.values()) and not allocation.is_crowded
        if self._may_offer_tool(body) and (self._on_demand or is_cut):
            offer_tool(body, self._chat.metadata, TOOL_SPEC, self._tool.read_web_page)
        withhold_tools(body, self._chat.metadata, allocation.dropped_tools)
        # The pages can yield up to half of their room.
        self._tool.room = allocation.room // (1 + bool(fitted)) if self._model.window else None
        return block

    async def _begin(self, body: Json) -> Round:
        links = self._conversation.links
        asking = asyncio.ensure_future(self._answering_model(body))
        try:
            if self._rules.mode == Mode.ON_DEMAND and self._can_call_tool(body):
                self._on_demand = has_room_for_tool(await asking, self._rules)
            if not self._on_demand:
                await self._gatherer.gather(links)
            self._model = await asking
        finally:
            asking.cancel()
        self._chooser = Chooser(self._chat, self._conversation, self._rules, self._model)
        self._shown = _one_link_a_page(links)
        first = await self.plan_round(body)
        self._leave_out(self._shown[len(first.allocation.pages) :], UnreadableError(Cause.NO_ROOM))
        await self._report(first)
        return first

    async def _answering_model(self, body: Json) -> AnsweringModel:
        """Asking for a window is not worth it where no page can come of the chat's links."""
        if all(link.standing == Standing.FAILED for link in self._conversation.links):
            return AnsweringModel(body["model"])
        return await answering_model(self._chat, body)

    def _can_call_tool(self, body: Json) -> bool:
        # The host runs an approved call in a new request, before a Pipe could offer the tool again.
        would_lose_tool = self._rules.is_pipe and self._chat.tool_calls_await_approval
        return self._chat.calls_tools_natively and not would_lose_tool and bool(body.get("stream"))

    def _may_offer_tool(self, body: Json) -> bool:
        uses_tools = bool(self._chat.metadata.get("tools")) and has_room_for_tool(self._model, self._rules)
        return self._can_call_tool(body) and (self._on_demand or uses_tools)

    def _absent(self, present: list[Link]) -> dict[str, list[str]]:
        addresses = {page_key(link.page.url) for link in present if link.page}
        links = [
            link
            for link in self._conversation.links
            if not (link.page and page_key(link.page.url) in addresses)
        ]
        return absent_links(links, self._conversation.schemeless, on_demand=self._on_demand)

    def _leave_out(self, links: list[Link], error: UnreadableError) -> None:
        """A page that an earlier answer had has not failed: it may have room again on the next turn."""
        addresses = {page_key(link.page.url) for link in links if link.page}
        for link in self._conversation.links:
            if link.page and page_key(link.page.url) in addresses and link.standing != Standing.READ:
                link.settle(link.failed(error))
        self._shown = [link for link in self._shown if link not in links]

    async def _open_on_demand(self, link: Link) -> None:
        if not link.result:
            await self._gatherer.open_on_demand(link)
            await self._report(None)

    async def _report(self, first: Round | None) -> None:
        conversation = self._conversation
        fitted = dict(zip(self._shown, first.allocation.pages, strict=True)) if first else {}
        read = {
            link.key: fitted[link].excerpt.spans if link in fitted else ()
            for link in conversation.links
            if link.page
        }
        if not self._chat.is_saved:
            failures = [
                link.failure
                for link in conversation.links
                if link.failure and not self.citations.has(link.key)
            ]
            record = Record(read, failures)
            shared().memory.put(conversation.memory_key, record, 2 * len(repr(record)), self._rules.user_id)
        report = Report(conversation, self.failures, self._model, self._chat.phrases)
        description = (
            report.after_fitting(fitted, first.messages, first.allocation) if first else report.after_tool()
        )
        if not description and self._chat.open_statuses:
            description = pages_read(len(read), self._chat.phrases)
        if description:
            stored = Record(read, self.failures[: len(conversation.links)]).status_fields
            await self._chat.show_status(description, stored=stored)


def _one_link_a_page(links: list[Link]) -> list[Link]:
    """Two links may have led to one page."""
    firsts: dict[str, Link] = {}
    for link in links:
        if isinstance(link.result, Page):
            first = firsts.setdefault(page_key(link.result.url), link)
            first.fragments += link.fragments * (first is not link)
    return list(firsts.values())
