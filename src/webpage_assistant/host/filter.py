"""The Filter: adds link reading to an existing assistant."""

from typing import Any

from webpage_assistant.host.attachments import HANDED_OVER, is_web_item, web_items
from webpage_assistant.host.chat import Chat, EventSender
from webpage_assistant.host.openwebui import Json, is_assistant_model, may_read_pages
from webpage_assistant.host.plan import current_plan, make_plan
from webpage_assistant.host.valves import FilterUserValves, FilterValves
from webpage_assistant.reading.shared import SharedReads


class Filter:
    Valves = FilterValves
    UserValves = FilterUserValves

    def __init__(self) -> None:
        self.valves = FilterValves()
        self._shared = SharedReads()

    async def inlet(
        self,
        body: Json,
        __request__: Any,
        __user__: Json,
        __metadata__: Json,
        __model__: Json,
        __event_emitter__: EventSender | None = None,
        __event_call__: EventSender | None = None,
    ) -> Json:
        """Finds the links while the messages are still as typed, and takes `#` pages from the host."""
        valves = self.valves.for_profile(__model__["id"])
        attachments = web_items(body.get("files"))
        if await is_assistant_model(__request__, __model__):
            takes_attachments = bool(attachments) and await may_read_pages(__user__)
            if takes_attachments:
                __metadata__[HANDED_OVER] = attachments
        else:
            chat = Chat(__request__, __user__, __metadata__, __model__, __event_emitter__, __event_call__)
            mode = valves.mode if chat.user_valve("read_links", default=True) else "off"
            plan = await make_plan(chat, body.get("messages") or [], attachments, valves, mode)
            takes_attachments = bool(attachments) and plan.mode != "off"
        if takes_attachments:
            body["files"] = [item for item in body["files"] if not is_web_item(item)]
        return body

    async def request(self, body: Json, __request__: Any, __metadata__: Json) -> Json:
        """Runs before each round, once the host has added its own sources, tools and statuses."""
        if not (plan := current_plan(__request__, __metadata__)):
            return body
        if not plan.has_begun:
            await plan.begin(body, self._shared)
        plan.mention_unopened_links(body)
        if plan.turn:
            if plan.chat.has_browser:
                body["stream"] = True  # The host shows an unstreamed answer before a Filter can defuse it.
            await plan.turn.prepare(body)
            if not body.get("stream"):
                await plan.turn.citations.emit(host_sent_its_own=False)
        return body

    async def stream(self, event: Json, __request__: Any, __metadata__: Json) -> Json:
        plan = current_plan(__request__, __metadata__)
        if not (plan and plan.turn and plan.turn.editor and isinstance(event, dict)):
            return event
        # These act on the first event only. Any sooner, and the host's own sources would overwrite ours.
        plan.turn.withdraw()
        await plan.turn.citations.emit()
        return plan.turn.editor.edit_event(event)

    async def outlet(self, body: Json, __request__: Any, __metadata__: Json) -> Json:
        """Finishes an answer that was not streamed, or whose stream never said that it had ended."""
        plan = current_plan(__request__, __metadata__ or {})
        if plan and plan.turn and plan.turn.editor and body.get("messages"):
            plan.turn.withdraw()
            plan.turn.editor.finish_stored(body["messages"][-1])
        return body
