"""Decides what a message calls for: a turn that reads, a word that links cannot be opened, or nothing."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Plan:
    links: ChatLinks
    settings: Settings
    mode: str

    @property
    def reads(self) -> bool:
        return self.mode != "off" and self.links.are_in_play

    async def announce_unopened_links(self, chat: Chat, body: Json, *, is_first_round: bool) -> None:
        links = self.links
        if links.refusal or (self.mode == "off" and any(not link.attachment for link in links.new)):
            body["messages"] = list(body["messages"])
            add_instructions(body["messages"], CANNOT_OPEN_LINKS)
        if links.refusal and self.mode != "off" and is_first_round:
            await chat.emit(
                "status", {"description": f"Links were not opened: {links.refusal}", "done": True}
            )

    async def start_turn(
        self, chat: Chat, body: Json, shared: SharedReads, *, answering_model: str | None
    ) -> Turn:
        """`answering_model` is the Pipe's; the Filter leaves the prompt's size to the host."""
        reader = Reader(self.settings, network=await host_network(), shared=shared)
        allowance = await allowance_for(
            body,
            answering_model or body["model"],
            self.settings.max_input_tokens,
            covers_prompt=answering_model is not None,
        )
        gatherer = Gatherer(chat, reader, self.settings)
        on_demand = self.mode == "on_demand"
        return Turn(chat, self.links, self.settings, gatherer, shared.workers, allowance, on_demand=on_demand)


async def plan_for(
    chat: Chat, messages: list[Json], attachments: list[Json], settings: Settings, mode: str
) -> Plan:
    links = await links_of_chat(chat.metadata, messages, attachments)
    if mode != "off" and links.are_in_play:
        if problem := version_problem():
            raise RuntimeError(problem)
        if not await may_read_pages(chat.user):
            mode = "off"
    return Plan(links, settings, mode)
