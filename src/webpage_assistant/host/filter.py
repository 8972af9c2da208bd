"""The Filter: adds link reading to an existing assistant."""

from typing import Any

from webpage_assistant.host.attachments import HANDED_OVER, is_web_item, web_items
from webpage_assistant.host.chat import Chat, EventSender, kept_for_answer
from webpage_assistant.host.openwebui import Json, is_assistant_model, may_read_pages
from webpage_assistant.host.plan import plan_for
from webpage_assistant.host.valves import FILTER_ID, FilterUserValves, FilterValves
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
            plan = await plan_for(chat, body.get("messages") or [], attachments, valves, mode)
            kept_for_answer(__request__, __metadata__, FILTER_ID).update(chat=chat, plan=plan)
            takes_attachments = bool(attachments) and plan.mode != "off"
        if takes_attachments:
            body["files"] = [item for item in body["files"] if not is_web_item(item)]
        return body

    async def request(self, body: Json, __request__: Any, __metadata__: Json) -> Json:
        """Runs before each round, once the host has added its own sources, tools and statuses."""
        kept = kept_for_answer(__request__, __metadata__, FILTER_ID)
        if "plan" not in kept:
            return body
        chat, plan = kept["chat"], kept["plan"]
        if plan.reads:
            if chat.has_browser:
                body["stream"] = True  # The host shows an unstreamed answer before a Filter can defuse it.
            if "turn" not in kept:
                kept["turn"] = await plan.start_turn(chat, body, self._shared, answering_model=None)
            kept["editor"] = await kept["turn"].prepare(body)
            kept["awaits_first_event"] = True
            if not body.get("stream"):
                await kept["turn"].citations.emit(host_sent_its_own=False)
        await plan.announce_unopened_links(chat, body, is_first_round=not kept.get("has_run"))
        kept["has_run"] = True
        return body

    async def stream(self, event: Json, __request__: Any, __metadata__: Json) -> Json:
        kept = kept_for_answer(__request__, __metadata__, FILTER_ID)
        if "editor" not in kept or not isinstance(event, dict):
            return event
        if kept.pop("awaits_first_event", False):
            kept["turn"].withdraw()
            # Any sooner, and the host's own sources would overwrite ours.
            await kept["turn"].citations.emit()
        edited: Json = kept["editor"].edit_event(event)
        return edited

    async def outlet(self, body: Json, __request__: Any, __metadata__: Json) -> Json:
        """Finishes an answer that was not streamed, or whose stream never said that it had ended."""
        kept = kept_for_answer(__request__, __metadata__ or {}, FILTER_ID)
        if "editor" in kept and body.get("messages"):
            kept["turn"].withdraw()
            kept["editor"].finish_stored(body["messages"][-1])
        return body
