"""The Filter: adds link reading to an existing assistant."""

from typing import Any

from webpage_assistant.host.openwebui.chat import Chat, EventSender
from webpage_assistant.host.openwebui.citations import is_web_item, web_items
from webpage_assistant.host.openwebui.internals import Json, host_problem, is_assistant_model, may_read_pages
from webpage_assistant.host.plugin import (
    HANDED_ATTACHMENTS,
    HANDED_SWITCHES,
    HANDED_VALVES,
    Plugin,
    rules_for,
    switches_of,
)
from webpage_assistant.host.turn.conversation import mentions_links
from webpage_assistant.host.turn.rules import Mode
from webpage_assistant.host.turn.turn import Turn, open_turn, turns_of
from webpage_assistant.host.valves.plugins import FilterUserValves, FilterValves


class Filter(Plugin):
    Valves = FilterValves
    UserValves = FilterUserValves

    def __init__(self) -> None:
        super().__init__()
        self.valves = FilterValves()

    async def inlet(
        self,
        body: Json,
        __request__: Any,
        __user__: Json,
        __metadata__: Json,
        __model__: Json,
        __event_call__: EventSender | None = None,
    ) -> Json:
        """Finds the links while the messages are still as typed, and takes `#` pages from the host."""
        all_valves, switches = self.valves, switches_of(__user__)
        valves = all_valves.for_profile(__model__["id"], __model__.get("name") or "")
        rules = rules_for(__user__, valves, Mode[valves.mode.upper()], switches, is_pipe=False)
        messages, attachments = body.get("messages") or [], web_items(body.get("files"))
        if problem := host_problem():
            if rules.reads and mentions_links(messages, attachments):
                raise RuntimeError(problem)
            return body
        if await is_assistant_model(__request__, __model__):
            __metadata__ |= {HANDED_VALVES: all_valves.model_dump(), HANDED_SWITCHES: switches}
            takes_attachments = (
                attachments and rules.mode != Mode.OFF_BY_USER and await may_read_pages(__user__)
            )
            if takes_attachments:
                __metadata__[HANDED_ATTACHMENTS] = attachments
        else:
            chat = Chat(__request__, __user__, __metadata__, __model__, __event_call__)
            turn = turns_of(__request__)[_key(__metadata__)] = await open_turn(
                chat, messages, attachments, rules, self
            )
            takes_attachments = attachments and bool(turn and turn.reads)
        if takes_attachments:
            body["files"] = [item for item in body["files"] if not is_web_item(item)]
        return body

    async def request(self, body: Json, __request__: Any, __metadata__: Json) -> Json:
        """Runs before each round, once the host has added its own sources, tools and statuses."""
        if turn := _turn(__request__, __metadata__):
            await turn.prepare_round(body)
            if not body.get("stream"):
                await turn.emit_sources(host_sent_its_own=False)
        return body

    async def stream(self, event: Json, __request__: Any, __metadata__: Json) -> Json:
        turn = _turn(__request__, __metadata__)
        return await turn.edit_event(event) if turn and isinstance(event, dict) else event

    async def outlet(self, body: Json, __request__: Any, __metadata__: Json) -> Json:
        if (turn := _turn(__request__, __metadata__ or {})) and body.get("messages"):
            await turn.finish_stored(body["messages"][-1])
        return body


def _key(metadata: Json) -> tuple[str, object]:
    return "filter", metadata.get("message_id")


def _turn(request: Any, metadata: Json) -> Turn | None:
    return turns_of(request).get(_key(metadata))
