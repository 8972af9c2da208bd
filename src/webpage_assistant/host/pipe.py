"""The Pipe: a model of its own that reads links and has another model answer."""

import asyncio
from typing import Any

from webpage_assistant.host.allowance import Allowance, overflow_notice, trimming_remark
from webpage_assistant.host.attachments import HANDED_OVER, web_items
from webpage_assistant.host.chat import Chat, EventSender
from webpage_assistant.host.messages import restore_typed_text, user_positions
from webpage_assistant.host.openwebui import (
    Json,
    call_model,
    is_assistant_model,
    may_use_model,
    version_problem,
)
from webpage_assistant.host.plan import current_plan, make_plan
from webpage_assistant.host.relaying import call_and_relay
from webpage_assistant.host.tool import withhold_tools
from webpage_assistant.host.turn import Turn
from webpage_assistant.host.valves import PIPE_ID, PipeUserValves, PipeValves
from webpage_assistant.reading.shared import SharedReads

_REQUEST_FIELDS = frozenset(
    {
        "model",
        "messages",
        "metadata",
        "options",
        "stream",
        "stream_options",
        "tools",
        "tool_choice",
        "response_format",
    }
)
_WHERE_TO_SET_MODEL = (
    "An admin can choose one under Admin Panel → Functions → Web Page Assistant → Valves → Model."
)


class Pipe:
    Valves = PipeValves
    UserValves = PipeUserValves
    is_web_page_assistant = True

    def __init__(self) -> None:
        self.valves = PipeValves()
        self._shared = SharedReads()

    async def pipe(
        self,
        body: Json,
        __request__: Any,
        __user__: Json,
        __metadata__: Json,
        __task__: str | None = None,
        __event_emitter__: EventSender | None = None,
        __event_call__: EventSender | None = None,
    ) -> Any:
        profile_id = (
            __metadata__.get("model_id") or (__metadata__.get("task_body") or {}).get("model") or PIPE_ID
        )
        valves = self.valves.for_profile(profile_id)
        profile = __request__.app.state.MODELS.get(profile_id) or {}
        chat = Chat(__request__, __user__, __metadata__, profile, __event_emitter__, __event_call__)
        if problem := version_problem() or await _model_problem(chat, valves.model):
            return problem
        body = _addressed_to(__request__.app.state.MODELS[valves.model], body, __metadata__)
        if __task__:
            return await call_model(__request__, body, __user__)

        plan = current_plan(__request__, __metadata__)
        is_first_round = plan is None
        if not plan:
            attachments = __metadata__.get(HANDED_OVER) or web_items(__metadata__.get("files"))
            typed = _as_typed(body["messages"], __metadata__)
            plan = await make_plan(chat, typed, attachments, valves, "always")
            await plan.begin(body, self._shared, answering_model=valves.model)
            # The host's text of a `#` page is about to be replaced, so it does not count.
            counted = typed if plan.turn and plan.turn.citations.host_retrieved_pages else body["messages"]
            if notice := await overflow_notice(counted, valves.max_input_tokens):
                return notice
        plan.mention_unopened_links(body)
        if plan.turn:
            return await _answer_with_pages(chat, body, plan.turn)
        await _trim_plain_chat(chat, body, valves.max_input_tokens, is_first_round=is_first_round)
        return await call_and_relay(chat, body, None)


async def _answer_with_pages(chat: Chat, body: Json, turn: Turn) -> Any:
    withhold_tools(body, chat.metadata, ["search_web"])
    await turn.prepare(body)
    # The sources go to the database; the model need not wait for that.
    emitting = asyncio.ensure_future(turn.citations.emit(host_sent_its_own=bool(body.get("stream"))))
    try:
        return await call_and_relay(chat, body, turn.editor)
    finally:
        await emitting


async def _model_problem(chat: Chat, model_id: str) -> str:
    if not model_id:
        return f"Web Page Assistant has no model to answer with yet. {_WHERE_TO_SET_MODEL}"
    model = chat.request.app.state.MODELS.get(model_id)
    if not model:
        return f"Web Page Assistant's model `{model_id}` is not available. {_WHERE_TO_SET_MODEL}"
    if await is_assistant_model(chat.request, model):
        return f"Web Page Assistant needs another model to answer with, not itself. {_WHERE_TO_SET_MODEL}"
    if not await may_use_model(chat.user, model):
        return f"Web Page Assistant answers with `{model_id}`, which an admin must first let you use."
    return ""


def _addressed_to(model: Json, body: Json, metadata: Json) -> Json:
    body = {**body, "model": model["id"], "messages": list(body["messages"]), "metadata": metadata}
    if model.get("owned_by") == "ollama":
        # The host laid the profile's parameters out for OpenAI, and would drop them on the way to Ollama.
        parameters = {name: value for name, value in body.items() if name not in _REQUEST_FIELDS}
        body["options"] = parameters | (body.get("options") or {})
    return body


def _as_typed(messages: list[Json], metadata: Json) -> list[Json]:
    """The messages less the file text that the host has put into them."""
    typed = [dict(message) for message in messages]
    positions = user_positions(typed)
    if positions and metadata.get("base_user_prompt") is not None:
        restore_typed_text(typed[positions[-1]], metadata["base_user_prompt"])
    # A terminal's AGENTS.md comes as a user message of its own, before the first real one.
    if metadata.get("terminal_id") and len(positions) > 1 and positions[1] == positions[0] + 1:
        del typed[positions[0]]
    return typed


async def _trim_plain_chat(chat: Chat, body: Json, limit: int, *, is_first_round: bool) -> None:
    positions = user_positions(body["messages"])
    dropped = await Allowance(limit, None, covers_prompt=True).trim_history(
        body, positions[-1] if positions else 0
    )
    if dropped and is_first_round:
        await chat.show_status(trimming_remark(dropped))
