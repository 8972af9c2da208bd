"""The Pipe: a model of its own that reads links and has another model answer."""

from typing import Any

from webpage_assistant.catalogue import problems
from webpage_assistant.composing.room import Allocation, allocate
from webpage_assistant.host.answer.relaying import editor_for, relayed
from webpage_assistant.host.openwebui.chat import Chat, EventSender
from webpage_assistant.host.openwebui.citations import web_items
from webpage_assistant.host.openwebui.internals import (
    Json,
    call_model,
    host_problem,
    is_assistant_model,
    may_use_model,
)
from webpage_assistant.host.openwebui.messages import user_positions, with_typed_text
from webpage_assistant.host.plugin import (
    HANDED_ATTACHMENTS,
    HANDED_SWITCHES,
    HANDED_VALVES,
    Plugin,
    rules_for,
    switches_of,
)
from webpage_assistant.host.turn.choosing import demands_of
from webpage_assistant.host.turn.conversation import mentions_links
from webpage_assistant.host.turn.report import history_left_out
from webpage_assistant.host.turn.rounds import Messages
from webpage_assistant.host.turn.rules import Mode, Rules
from webpage_assistant.host.turn.turn import Turn, open_turn, turns_of
from webpage_assistant.host.valves.plugins import PIPE_ID, PipeUserValves, PipeValves, can_answer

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


class Pipe(Plugin):
    Valves = PipeValves
    UserValves = PipeUserValves
    is_web_page_assistant = True

    def __init__(self) -> None:
        super().__init__()
        self.valves = PipeValves()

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
        profile = __request__.app.state.MODELS.get(profile_id) or {"id": profile_id}
        valves = self._valves_for(profile, __metadata__.get(HANDED_VALVES))
        chat = Chat(__request__, __user__, __metadata__, profile, __event_call__)
        if problem := await _model_problem(chat, valves.model):
            return problem
        body = _addressed_to(__request__.app.state.MODELS[valves.model], body, __metadata__)
        if __task__:
            return await _answer(chat, body, __task__)

        switches = switches_of(__user__), __metadata__.get(HANDED_SWITCHES) or {}
        rules = rules_for(__user__, valves, Mode.ALWAYS, *switches, is_pipe=True)
        turns, key = turns_of(__request__), ("pipe", __metadata__.get("message_id"))
        if is_first_round := key not in turns:
            attachments = __metadata__.get(HANDED_ATTACHMENTS) or web_items(__metadata__.get("files"))
            typed = _as_typed(body["messages"], __metadata__)
            host_fault = host_problem()
            if host_fault and rules.reads and mentions_links(typed, attachments):
                return host_fault
            # The host's text of a `#` page is about to be replaced, so it does not count.
            counted = typed if web_items(__metadata__.get("files")) else body["messages"]
            if notice := await _overflow_notice(Messages.of(counted), rules):
                return notice
            turns[key] = None if host_fault else await open_turn(chat, typed, attachments, rules, self)
        turn = turns[key]
        if not (turn and turn.reads):
            await _trim_history(chat, body, rules, __event_emitter__ if is_first_round else None)
        return await (_answer_with_links(chat, body, turn) if turn else _answer(chat, body))

    def _valves_for(self, profile: Json, filter_valves: Json | None) -> PipeValves:
        names = profile["id"], profile.get("name") or ""
        return (
            self.valves.beside_filter(filter_valves, *names)
            if filter_valves
            else self.valves.for_profile(*names)
        )


async def _answer(chat: Chat, body: Json, task: str = "") -> Any:
    return await relayed(
        await call_model(chat.request, body, chat.user), editor_for(task, chat.phrases), None
    )


async def _answer_with_links(chat: Chat, body: Json, turn: Turn) -> Any:
    await turn.prepare_round(body)
    await turn.emit_sources(host_sent_its_own=bool(body.get("stream")))
    response = await call_model(chat.request, body, chat.user)
    return await relayed(response, turn.editor, turn.store_cited_passages)


async def _model_problem(chat: Chat, model_id: str) -> str:
    if not model_id:
        return problems.NO_MODEL
    if not (model := chat.request.app.state.MODELS.get(model_id)):
        return problems.MODEL_MISSING.format(model=model_id)
    if host_problem():
        return "" if can_answer(model) else problems.MODEL_IS_ITSELF
    if await is_assistant_model(chat.request, model):
        return problems.MODEL_IS_ITSELF
    return "" if await may_use_model(chat.user, model) else problems.MODEL_FORBIDDEN.format(model=model_id)


def _addressed_to(model: Json, body: Json, metadata: Json) -> Json:
    body = {**body, "model": model["id"], "messages": list(body["messages"]), "metadata": metadata}
    if model.get("owned_by") == "ollama":
        # The host laid the profile's parameters out for OpenAI, and would drop them on the way to Ollama.
        parameters = {name: value for name, value in body.items() if name not in _REQUEST_FIELDS}
        body["options"] = parameters | (body.get("options") or {})
    return body


def _as_typed(messages: list[Json], metadata: Json) -> list[Json]:
    """The messages less the file text that the host has put into them."""
    typed, positions = list(messages), user_positions(messages)
    if positions and metadata.get("base_user_prompt") is not None:
        typed[positions[-1]] = with_typed_text(typed[positions[-1]], metadata["base_user_prompt"])
    # A terminal's AGENTS.md comes as a user message of its own, before the first real one.
    if metadata.get("terminal_id") and len(positions) > 1 and positions[1] == positions[0] + 1:
        del typed[positions[0]]
    return typed


async def _without_pages(messages: Messages, rules: Rules) -> Allocation:
    demands = demands_of(messages, rules)
    return Allocation() if demands.surely_fit else await rules.in_worker(allocate, [], 0, demands)


async def _overflow_notice(messages: Messages, rules: Rules) -> str:
    """What to answer if the user's message cannot fit even without history."""
    tokens = (await _without_pages(messages.without_oldest(len(messages.history)), rules)).essential_tokens
    limit = rules.settings.max_input_tokens
    return problems.MESSAGE_TOO_LONG.format(tokens=tokens, limit=limit) if tokens > limit else ""


async def _trim_history(chat: Chat, body: Json, rules: Rules, tell: EventSender | None) -> None:
    """Needs none of the host's insides, so that it works where those have changed."""
    messages = Messages.of(body["messages"])
    allocation = await _without_pages(messages, rules)
    if allocation.dropped_exchanges:
        body["messages"] = messages.without_oldest(allocation.dropped_exchanges).prompt("", "")
        if tell and chat.is_shown_by_host:
            description = history_left_out(messages, allocation, chat.phrases)
            await tell({"type": "status", "data": {"description": description, "done": True}})
