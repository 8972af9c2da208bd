"""The Pipe: a model of its own that reads links and has another model answer."""

import json
from collections.abc import AsyncIterator
from typing import Any

from webpage_assistant.host.allowance import Allowance, overflow_notice, trimming_remark
from webpage_assistant.host.answer import AnswerEditor
from webpage_assistant.host.attachments import HANDED_OVER, web_items
from webpage_assistant.host.chat import Chat, EventSender, kept_for_answer
from webpage_assistant.host.messages import restore_typed_text, user_positions
from webpage_assistant.host.openwebui import (
    Json,
    call_model,
    event_stream,
    is_assistant_model,
    may_use_model,
    version_problem,
)
from webpage_assistant.host.plan import plan_for
from webpage_assistant.host.tool import withhold_tools
from webpage_assistant.host.valves import PIPE_ID, PipeUserValves, PipeValves
from webpage_assistant.reading.shared import SharedReads

_OLLAMA_OPTIONS = ("num_ctx", "temperature", "top_p", "top_k", "min_p", "seed", "repeat_penalty")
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

        kept = kept_for_answer(__request__, __metadata__, PIPE_ID)
        is_first_round = "plan" not in kept
        if is_first_round:
            attachments = __metadata__.get(HANDED_OVER) or web_items(__metadata__.get("files"))
            typed = _as_typed(body["messages"], __metadata__)
            kept["plan"] = plan = await plan_for(chat, typed, attachments, valves, "always")
            if plan.reads:
                kept["turn"] = await plan.start_turn(chat, body, self._shared, answering_model=valves.model)
            # The host's text of a `#` page is about to be replaced, so it does not count.
            has_raw_pages = plan.reads and kept["turn"].citations.host_retrieved_pages
            if notice := await overflow_notice(
                typed if has_raw_pages else body["messages"], valves.max_input_tokens
            ):
                return notice
        await kept["plan"].announce_unopened_links(chat, body, is_first_round=is_first_round)
        if "turn" not in kept:
            await _trim_plain_chat(chat, body, valves.max_input_tokens, is_first_round=is_first_round)
            return _relayed(await call_model(__request__, body, __user__), None)

        withhold_tools(body, __metadata__, ["search_web"])
        editor = await kept["turn"].prepare(body)
        await kept["turn"].citations.emit(host_sent_its_own=bool(body.get("stream")))
        return _relayed(await call_model(__request__, body, __user__), editor)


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
        body["options"] = {name: body[name] for name in _OLLAMA_OPTIONS if name in body} | (
            body.get("options") or {}
        )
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
        await chat.emit("status", {"description": trimming_remark(dropped), "done": True})


def _relayed(response: Any, editor: AnswerEditor | None) -> Any:
    if not isinstance(response, dict):
        return event_stream(_relayed_lines(response, editor))
    if editor:
        for choice in response.get("choices") or []:
            editor.edit_message(choice.get("message") or {})
        editor.edit_message({"output": response.get("output")})
        editor.add_sources(response)
    return response


async def _relayed_lines(response: Any, editor: AnswerEditor | None) -> AsyncIterator[str | bytes]:
    try:
        async for chunk in response.body_iterator:
            if not editor:
                yield chunk
                continue
            for line in (chunk.decode(errors="replace") if isinstance(chunk, bytes) else chunk).split("\n"):
                payload = line.removeprefix("data:").strip()
                if line.startswith("data:") and payload.startswith("{"):
                    yield _event_line(editor.edit_event(json.loads(payload)))
                elif payload:
                    if payload == "[DONE]" and (rest := editor.rest()):
                        yield _text_line(rest)
                    yield f"{line}\n" if line.startswith("event:") else f"{line}\n\n"
        if editor and (rest := editor.rest()):
            yield _text_line(rest)
    finally:
        # The host closes the upstream connection only for a response that it made itself.
        if response.background:
            await response.background()


def _text_line(text: str) -> str:
    return _event_line(
        {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": {"content": text}}]}
    )


def _event_line(event: Json) -> str:
    return f"data: {json.dumps(event)}\n\n"
