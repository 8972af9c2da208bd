"""What a message calls for: a turn that reads, a word that links cannot be opened, or nothing."""

import weakref
from dataclasses import dataclass, replace
from typing import Any

from webpage_assistant.composing.prompt import CANNOT_OPEN_LINKS
from webpage_assistant.host.allowance import allowance_for
from webpage_assistant.host.chat import Chat
from webpage_assistant.host.conversation import ChatLinks, links_of_chat
from webpage_assistant.host.gathering import Gatherer
from webpage_assistant.host.messages import add_instructions
from webpage_assistant.host.openwebui import Json, host_network, may_read_pages, version_problem
from webpage_assistant.host.turn import Turn
from webpage_assistant.reading.reader import Reader
from webpage_assistant.reading.shared import SharedReads
from webpage_assistant.settings import Settings


@dataclass
class Plan:
    chat: Chat
    links: ChatLinks
    settings: Settings
    mode: str
    turn: Turn | None = None
    has_begun: bool = False

    async def begin(self, body: Json, shared: SharedReads, *, answering_model: str | None = None) -> None:
        """For the first round. `answering_model` is the Pipe's; the Filter leaves the prompt's size alone."""
        self.has_begun = True
        if self.mode == "off":
            return
        if self.links.refusal:
            await self.chat.show_status(f"Links were not opened: {self.links.refusal}")
        if self.links.are_in_play:
            reader = Reader(self.settings, network=await host_network(), shared=shared)
            model, budget = answering_model or body["model"], self.settings.max_input_tokens
            is_pipe = answering_model is not None
            # The host runs an approved call in a new request, before a Pipe could offer the tool again.
            would_lose_tool = is_pipe and self.chat.tool_calls_await_approval
            self.turn = Turn(
                self.chat,
                self.links,
                self.settings,
                Gatherer(self.chat, reader, self.settings),
                shared.workers,
                await allowance_for(body, model, budget, covers_prompt=is_pipe),
                on_demand=self.mode == "on_demand",
                may_have_tool=self.chat.calls_tools_natively and not would_lose_tool,
            )

    def mention_unopened_links(self, body: Json) -> None:
        if self.links.refusal or (self.mode == "off" and any(not link.attachment for link in self.links.new)):
            body["messages"] = list(body["messages"])
            add_instructions(body["messages"], CANNOT_OPEN_LINKS)


async def make_plan(
    chat: Chat, messages: list[Json], attachments: list[Json], settings: Settings, mode: str
) -> Plan:
    links = await links_of_chat(chat.metadata, messages, attachments)
    if mode != "off" and links.are_in_play:
        if problem := version_problem():
            raise RuntimeError(problem)
        if not await may_read_pages(chat.user):
            mode = "off"
    # The request holds the plan, and in a cycle both would outlive the answer.
    chat = replace(chat, request=weakref.proxy(chat.request))
    plan = _plans_of(chat.request)[Plan, chat.metadata.get("message_id")] = Plan(chat, links, settings, mode)
    return plan


def current_plan(request: Any, metadata: Json) -> Plan | None:
    return _plans_of(request).get((Plan, metadata.get("message_id")))


def _plans_of(request: Any) -> dict[tuple[type, object], Plan]:
    """Plans live on the HTTP request: one plugin instance serves every chat, and a Pipe gets a fresh copy of
    the metadata on each round. Each plugin file has a `Plan` class of its own, which keeps theirs apart."""
    if not hasattr(request.state, "web_page_plans"):
        request.state.web_page_plans = {}
    plans: dict[tuple[type, object], Plan] = request.state.web_page_plans
    return plans
