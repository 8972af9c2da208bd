"""Decides what of each page, of the history and of the tools one round has room for."""

import json
from dataclasses import replace

from webpage_assistant.catalogue.instructions import TOOL_NAME
from webpage_assistant.composing.budget import PageRequest
from webpage_assistant.composing.queries import parse_queries, query_prompt
from webpage_assistant.composing.room import Allocation, Demands, Load, allocate
from webpage_assistant.excerpting.wishes import Intent, Wish
from webpage_assistant.host.openwebui.chat import Chat
from webpage_assistant.host.openwebui.internals import Json
from webpage_assistant.host.openwebui.task_model import ask_task_model
from webpage_assistant.host.openwebui.tools import SAFE_BUILT_IN_TOOLS, built_in_tools, tools_in
from webpage_assistant.host.openwebui.windows import AnsweringModel
from webpage_assistant.host.turn.conversation import Conversation
from webpage_assistant.host.turn.links import Link, Standing
from webpage_assistant.host.turn.rounds import Messages, load_of
from webpage_assistant.host.turn.rules import Rules
from webpage_assistant.host.turn.tool import TOOL_SPEC, onward_by_tool
from webpage_assistant.results import Page

# Room for the replies of this many calls, where pages are read on demand.
_RESERVED_PARTS = 2
# A smaller window has no room for several calls, so the pages are then read in advance.
_PARTS_IN_A_WINDOW = 4


def has_room_for_tool(model: AnsweringModel, rules: Rules) -> bool:
    room = model.room_for_prompt
    return room is None or room >= _PARTS_IN_A_WINDOW * rules.settings.part_tokens


def demands_of(messages: Messages, rules: Rules, *texts: str) -> Demands:
    """`texts` will be added to the messages. No window or tool is counted yet."""
    return Demands(
        max_input_tokens=rules.settings.max_input_tokens,
        window=None,
        covers_prompt=rules.is_pipe,
        essential=load_of(messages.essential, *texts),
        exchanges=tuple(map(load_of, messages.exchanges)),
    )


class Chooser:
    def __init__(self, chat: Chat, conversation: Conversation, rules: Rules, model: AnsweringModel) -> None:
        self._chat = chat
        self._conversation = conversation
        self._rules = rules
        self._model = model
        self._intent: Intent | None = None
        # None until the task model has been asked, which it is once at most.
        self.queries: tuple[str, ...] | None = None

    async def allocate(
        self, pages: dict[Link, Page], body: Json, messages: Messages, *texts: str, with_tool: bool
    ) -> Allocation:
        """`texts` are ours, beside the pages. Raises `UnreadableError` if no worker does it."""
        demands = demands_of(messages, self._rules, self._model.instructions, *texts)
        if window := self._model.room_for_prompt:
            demands = self._with_tools(
                replace(demands, window=window), body, with_tool, has_pages=bool(pages)
            )
        if not pages and demands.surely_fit:
            return Allocation()
        allocation = await self._allocate(pages, demands, with_tool)
        fitted = zip(pages.values(), allocation.pages, strict=False)
        if self.queries is None and (unsettled := [page for page, fit in fitted if fit.needs_queries]):
            self.queries, self._intent = parse_queries(await self._ask(unsettled))
            if self.queries or self._intent:
                return await self._allocate(pages, demands, with_tool)
        return allocation

    def _with_tools(self, demands: Demands, body: Json, with_tool: bool, *, has_pages: bool) -> Demands:
        tools, built_in = tools_in(body), built_in_tools(self._chat.metadata)
        spare = [name for name in SAFE_BUILT_IN_TOOLS if name in built_in and name in tools]
        own = [tool for name, tool in tools.items() if name not in (*spare, TOOL_NAME)] + [
            TOOL_SPEC
        ] * with_tool
        return replace(
            demands,
            own_tools=Load(json.dumps(own) if own else ""),
            spare_tools={name: Load(json.dumps(tools[name])) for name in spare},
            reserve=_RESERVED_PARTS * self._rules.settings.part_tokens if with_tool and not has_pages else 0,
        )

    async def _allocate(self, pages: dict[Link, Page], demands: Demands, with_tool: bool) -> Allocation:
        settings = self._rules.settings
        requests = [
            PageRequest(page, self._wish(link, page), onward_by_tool(page, settings) if with_tool else None)
            for link, page in pages.items()
        ]
        return await self._rules.in_worker(allocate, requests, settings.max_characters_per_page, demands)

    def _wish(self, link: Link, page: Page) -> Wish:
        conversation = self._conversation
        is_follow_up = link.was_shown or link.standing != Standing.NEW
        # A redirect may have led to a section.
        led_to = tuple(filter(None, [page.url.partition("#")[2]])) * (not is_follow_up)
        return Wish(
            conversation.question,
            self.queries or (),
            self._intent,
            link.fragments or led_to,
            last_question=conversation.last_question * is_follow_up,
            last_answer=conversation.last_answer * is_follow_up,
            last_shown=link.last_shown,
            seen=link.seen,
        )

    async def _ask(self, pages: list[Page]) -> str:
        conversation = self._conversation
        recent = (
            ("user", conversation.last_question),
            ("assistant", conversation.last_answer),
            ("user", conversation.question),
        )
        prompt = await self._rules.in_worker(
            query_prompt, [entry for entry in recent if entry[1].strip()], pages
        )
        return await ask_task_model(self._chat, self._model, prompt, self._chat.phrases.choosing)
