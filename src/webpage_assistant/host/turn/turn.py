"""One answer in a chat that has links. The Pipe and the Filter both run this."""

import asyncio
import weakref
from collections.abc import Set
from dataclasses import replace
from functools import partial
from typing import Any

from webpage_assistant.catalogue.instructions import CANNOT_OPEN_LINKS
from webpage_assistant.composing.endings import changes_line, source_list, split_answer, unread_note
from webpage_assistant.composing.statuses import reasons
from webpage_assistant.defusing.defuser import Change
from webpage_assistant.host.answer.continuing import continued_text
from webpage_assistant.host.answer.pane import pane_after, pane_in
from webpage_assistant.host.answer.text import AnswerText, Treatment
from webpage_assistant.host.answer.wire import AnswerEditor
from webpage_assistant.host.openwebui.chat import Chat, kept_on
from webpage_assistant.host.openwebui.internals import Json, may_read_pages
from webpage_assistant.host.openwebui.messages import (
    asked_position,
    text_of,
    with_instructions,
    with_texts_edited,
)
from webpage_assistant.host.openwebui.tools import (
    FETCH_TOOL,
    SAFE_BUILT_IN_TOOLS,
    SEARCH_TOOL,
    built_in_tools,
    withhold_tools,
)
from webpage_assistant.host.openwebui.writes import in_background
from webpage_assistant.host.turn.conversation import MAX_MESSAGE_CHARACTERS, Conversation, conversation_of
from webpage_assistant.host.turn.links import Standing
from webpage_assistant.host.turn.reading import Reading
from webpage_assistant.host.turn.records import NOT_TYPED_FIELD
from webpage_assistant.host.turn.rules import Mode, Rules, shared
from webpage_assistant.links.address import shown_address
from webpage_assistant.results import Failure


def turns_of(request: Any) -> dict[tuple[str, object], "Turn | None"]:
    """By the kind of plugin and the answer's id.

    An answer keeps its turn when the plugin is saved meanwhile, even as another version. So this name, the
    key and the public methods of `Turn` stay as they are.
    """
    return kept_on(request, "web_page_turns", dict)


async def open_turn(
    chat: Chat, messages: list[Json], attachments: list[Json], rules: Rules, plugin: object
) -> "Turn | None":
    """None if the chat has no links. `messages` must be as typed, with no file or page text in them yet."""
    # The request holds the turn, and in a cycle both would outlive the answer.
    chat = replace(chat, request=weakref.proxy(chat.request))
    conversation = await conversation_of(chat, messages, attachments, shared().memory)
    if not conversation or not (
        conversation.links or conversation.schemeless or conversation.has_refused_links
    ):
        return None
    if rules.reads and not await may_read_pages(chat.user):
        rules = replace(rules, mode=Mode.OFF)
    return Turn(chat, conversation, rules, plugin)


class Turn:
    def __init__(self, chat: Chat, conversation: Conversation, rules: Rules, plugin: object) -> None:
        self._chat = chat
        self._conversation = conversation
        self._rules = rules
        # While the plugin lives, so do the modules that this turn sends to the workers.
        self._plugin = plugin
        self._reading: Reading | None = None
        self._editor: AnswerEditor | None = None
        # The message into which the pages have been put, and their text.
        self._lent: tuple[Json, str] | None = None
        self._is_noted = True
        self._built_in_tools: set[str] = set()
        if answering := asyncio.current_task():
            answering.add_done_callback(lambda _: in_background(self._close()))

    @property
    def reads(self) -> bool:
        return self._rules.reads

    @property
    def editor(self) -> AnswerEditor:
        assert self._editor, "a round is prepared first"
        return self._editor

    async def prepare_round(self, body: Json) -> None:
        self._limit_tools(body)
        # The host shows an unstreamed answer before a Filter can defuse it.
        if self._chat.has_browser and self._calls_for_care and not self._rules.is_pipe:
            body["stream"] = True
        self._editor = self._editor or await self._new_editor(body)
        if self._rules.reads:
            await self._add_pages(body)
        typed = any(not link.attachment and not link.was_shown for link in self._conversation.links)
        stays_shut = self._conversation.has_refused_links or (typed and not self._rules.reads)
        if stays_shut and FETCH_TOOL not in built_in_tools(self._chat.metadata):
            body["messages"] = with_instructions(body["messages"], CANNOT_OPEN_LINKS)
        self._editor.start_round(
            is_streamed=bool(body.get("stream")),
            may_call_tools=bool(body.get("tools")),
            extras=self._extras(),
        )

    async def emit_sources(self, *, host_sent_its_own: bool) -> None:
        if self._reading:
            await self._reading.citations.emit(host_sent_its_own=host_sent_its_own)

    async def edit_event(self, event: Json) -> Json:
        """For the Filter. Any sooner than the first event, and the host's sources would overwrite ours."""
        if self._lent:
            self._take_pages_back()
            await self.emit_sources(host_sent_its_own=True)
        if self._editor:
            event = self._editor.edit_event(event)
            if self._editor.is_round_over:
                await self._chat.writes.finish()
        return event

    async def finish_stored(self, message: Json) -> None:
        """For the Filter, once the host has stored the answer."""
        if self._editor:
            self._take_pages_back()
            self._editor.finish_stored(message)
            await self.store_cited_passages()

    async def store_cited_passages(self) -> None:
        """And whatever else is still to be stored."""
        if self._reading and self._editor and (answer := self._editor.text_so_far):
            words = self._reading.search_words
            await self._reading.citations.abridge(split_answer(answer).own, words, self._rules.in_worker)
        await self._chat.writes.finish()

    @property
    def _calls_for_care(self) -> bool:
        links = self._conversation.links
        return any(link.calls_for_care if self._rules.reads else link.was_shown for link in links)

    def _limit_tools(self, body: Json) -> None:
        offered = built_in_tools(self._chat.metadata)
        self._built_in_tools |= offered
        # On each round the host lists again, in a Pipe's request, those that an earlier round took away.
        withheld = self._built_in_tools - offered
        if self._rules.mode == Mode.OFF_BY_USER:
            withheld.add(FETCH_TOOL)
        if self._rules.mode != Mode.OFF and self._calls_for_care:
            withheld |= offered - set(SAFE_BUILT_IN_TOOLS) | ({SEARCH_TOOL} if self._rules.is_pipe else set())
        withhold_tools(body, self._chat.metadata, withheld & self._built_in_tools)

    async def _add_pages(self, body: Json) -> None:
        self._take_pages_back()
        if self._reading:
            planned = await self._reading.plan_round(body)
        else:
            await self._say_why_links_stay_shut()
            try:
                beginning = Reading.begin(self._chat, self._conversation, self._rules, body)
                self._reading, planned = await self._chat.unless_caller_leaves(beginning)
            except asyncio.CancelledError:
                if self._chat.open_statuses:
                    await self._chat.show_status(self._chat.phrases.stopped)
                await self._chat.writes.finish()
                raise
        block = self._reading.compose(body, planned)
        self._lent = body["messages"][asked_position(body["messages"]) or 0], block

    async def _say_why_links_stay_shut(self) -> None:
        phrases = self._chat.phrases
        if self._conversation.is_too_long:
            await self._chat.show_status(phrases.message_too_long.format(limit=f"{MAX_MESSAGE_CHARACTERS:,}"))
        elif self._conversation.is_model_written:
            await self._chat.show_status(phrases.not_typed, stored={NOT_TYPED_FIELD: True})

    def _take_pages_back(self) -> None:
        """The host builds later rounds and background tasks from the messages that a Filter has returned."""
        if self._lent:
            (message, block), self._lent = self._lent, None
            message.update(with_texts_edited(message, lambda text: text.replace(block, "", 1)))

    async def _new_editor(self, body: Json) -> AnswerEditor:
        is_json, is_shown = _asks_for_json(body), self._chat.is_shown_by_host
        treatment = Treatment(
            defuses=self._calls_for_care and (is_shown or not is_json),
            ending=(lambda _: []) if is_json else self._ending,
            as_json=is_json,
            is_shown=is_shown,
            pane=await pane_in(self._chat, [answer.own for answer in self._conversation.earlier_answers]),
            tags=self._chat.own_tags,
            citations_vanish=not self._chat.shows_citations,
        )
        self._is_noted = not is_json
        continued = self._conversation.continued
        return AnswerEditor(
            treatment, partial(continued_text, text_of(continued)) if continued else AnswerText
        )

    def _ending(self, changes: Set[Change]) -> list[str]:
        phrases, reading = self._chat.phrases, self._reading
        return [
            *(source_list(reading.citations.cited, phrases) if reading and self._chat.is_channel else ()),
            changes_line(changes, phrases),
            *unread_note(self._unmentioned_failures, self._rules.function, phrases),
        ]

    @property
    def _unmentioned_failures(self) -> list[Failure]:
        """Where nothing is remembered of a chat, a link is tried again. The user need not be told again."""
        conversation = self._conversation
        endings = "".join(answer.ending for answer in conversation.earlier_answers)
        told = [
            link.failure
            for link in conversation.links
            if link.standing == Standing.UNKNOWN and f"<{shown_address(link.address)}>" in endings
        ]
        return [failure for failure in self._reading.failures if failure not in told] if self._reading else []

    def _extras(self) -> Json:
        """Tells an API caller what the numbers stand for, in the host's own field, and what was not read."""
        if self._chat.is_shown_by_host or not self._reading:
            return {}
        unread = [
            {"url": failure.url, "reason": failure.reason, "detail": failure.detail}
            for failure in self._reading.failures
        ]
        extras = {"sources": self._reading.citations.take_events(host_sent_its_own=False), "unread": unread}
        return {name: value for name, value in extras.items() if value}

    async def _close(self) -> None:
        """One task serves all rounds of an answer, however it ends: no hook runs after Stop or an error."""
        try:
            if self._editor:
                if output := self._editor.finish_cut_off():
                    await self._chat.show_output(output)
                pane_after(self._chat, [self._editor.text_so_far])
            is_noted = self._is_noted and self._editor and self._editor.is_finished
            if self._reading and not is_noted and (failures := self._reading.failures):
                await self._chat.show_status(reasons(failures, self._chat.phrases))
            await self.store_cited_passages()
        finally:
            # The host's request lingers in a reference cycle, and would keep these for a hundred chats.
            self._plugin = None
            for link in self._conversation.links:
                link.result = link.failure


def _asks_for_json(body: Json) -> bool:
    """`format` is Ollama's name for it."""
    wanted = body.get("response_format")
    if isinstance(wanted, dict):
        return wanted.get("type") in ("json_object", "json_schema")
    return bool((body.get("options") or {}).get("format"))
