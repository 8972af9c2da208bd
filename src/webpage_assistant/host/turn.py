"""One answer in a chat that has links. The Pipe and the Filter both run this."""

from webpage_assistant.composing.budget import PageRequest, fit_pages
from webpage_assistant.composing.notes import UNREAD_HEADING, source_list, unread_note
from webpage_assistant.composing.prompt import READING_RULES, Source, pages_block, source_block
from webpage_assistant.excerpting.tokens import token_counter
from webpage_assistant.excerpting.wishes import Wish
from webpage_assistant.host.allowance import Allowance, trimming_remark
from webpage_assistant.host.answer import AnswerEditor
from webpage_assistant.host.attachments import without_attached_text
from webpage_assistant.host.chat import Chat
from webpage_assistant.host.citations import STAND_IN_TAG, Citations, page_in_reply
from webpage_assistant.host.conversation import ChatLinks, Link
from webpage_assistant.host.gathering import Gatherer
from webpage_assistant.host.messages import (
    add_instructions,
    edit_texts,
    prepend_text,
    text_of,
    tool_results,
    user_positions,
)
from webpage_assistant.host.openwebui import Json
from webpage_assistant.host.tool import WITHHELD_TOOLS, PageTool, onward_by_tool, withhold_tools
from webpage_assistant.reading.workers import Workers
from webpage_assistant.results import Failure, Page
from webpage_assistant.settings import Settings
from webpage_assistant.threads import in_own_thread


class Turn:
    def __init__(
        self,
        chat: Chat,
        links: ChatLinks,
        settings: Settings,
        gatherer: Gatherer,
        workers: Workers,
        allowance: Allowance,
        *,
        on_demand: bool,
        may_have_tool: bool,
    ) -> None:
        self._chat = chat
        self._links = links
        self._settings = settings
        self._gatherer = gatherer
        self._workers = workers
        self._allowance = allowance
        self._on_demand = on_demand
        self._may_have_tool = may_have_tool
        self.citations = Citations(chat, links.continued.get("sources") or [])
        self._tool = PageTool(links, gatherer, self.citations, settings, workers)
        self._user_messages = 0
        self._shown: list[Link] = []
        self._block = ""
        self._edited_message: Json = {}
        # Of the round in progress.
        self.editor: AnswerEditor | None = None

    async def prepare(self, body: Json) -> None:
        """Edits the request of one round."""
        is_first_round = not self._user_messages
        withhold_tools(body, self._chat.metadata, WITHHELD_TOOLS)
        is_tool_wanted = self._on_demand or bool(self._chat.metadata.get("tools"))
        may_offer_tool = self._may_have_tool and is_tool_wanted and bool(body.get("stream"))
        if is_first_round:
            self._on_demand &= may_offer_tool
            self._shown = [] if self._on_demand else await self._gatherer.gather(self._links)
            self._gatherer.carry_over(self._links.failed_in_continued)

        await self._clear_messages(body)
        add_instructions(body["messages"], READING_RULES)
        position = self._position_in(body["messages"])
        fitted = await self._fit(body, position, may_offer_tool)
        if is_first_round:
            while len(self._shown) > len(fitted):
                link = self._shown.pop()
                self._gatherer.leave_out(link, is_new=link in self._links.new)
        blocks = [
            source_block(self.citations.cite(source, link.key), source)
            for link, (source, _) in zip(self._shown, fitted, strict=False)
        ]
        self._renumber_earlier_replies(body["messages"][:position])
        self.citations.follow_tool_calls(body["messages"][position:])
        self._block, self._edited_message = self._pages_block(blocks), body["messages"][position]
        if self._block:
            prepend_text(self._edited_message, self._block)
        if may_offer_tool and (self._on_demand or any(is_cut for _, is_cut in fitted)):
            self._tool.offer(body, self._chat.metadata)

        self.editor = self._answer_editor(body)
        remark = trimming_remark(await self._allowance.trim_history(body, position))
        if is_first_round:
            await self._gatherer.report(remark)

    def withdraw(self) -> None:
        """Takes the pages out of the host's messages once they are sent, so no background task gets them."""
        if self._block and self._edited_message:
            edit_texts(self._edited_message, lambda text: text.replace(self._block, ""))
            self._edited_message = {}

    def _position_in(self, messages: list[Json]) -> int:
        """Of the message being answered. In later rounds the host may add user messages after it."""
        positions = user_positions(messages)
        self._user_messages = self._user_messages or len(positions)
        return positions[min(self._user_messages, len(positions)) - 1]

    async def _clear_messages(self, body: Json) -> None:
        """Copies the messages, less what earlier rounds and the host's `#` retrieval have left in them."""
        messages = [dict(message) for message in body["messages"]]
        if not user_positions(messages):
            messages.append({"role": "user", "content": ""})
        end = self._position_in(messages) + 1
        if self.citations.host_retrieved_pages:
            sources = self.citations.host_context(messages[end:])
            messages[:end] = await without_attached_text(self._chat, messages[:end], sources)
        for message in (messages[0], messages[self._position_in(messages)]):
            edit_texts(message, lambda text: STAND_IN_TAG.sub("", text.replace(self._block, "")))
        body["messages"] = messages

    async def _fit(self, body: Json, position: int, with_tool: bool) -> list[tuple[Source, bool]]:
        pages = [page for link in self._shown if isinstance(page := self._gatherer.results[link.key], Page)]

        def request(page: Page) -> PageRequest:
            onward = onward_by_tool(page, self._settings) if with_tool else None
            return PageRequest(
                page, Wish(self._links.question, fragments=tuple(page.url.split("#", 1)[1:])), onward
            )

        def fit() -> list[tuple[Source, bool]]:
            count = token_counter()
            budget = self._allowance.for_pages(body, position, self._pages_block([""]), count)
            fitted = fit_pages(
                list(map(request, pages)), self._settings.max_characters_per_page, budget, count
            )
            return [(page.source, page.excerpt.is_truncated) for page in fitted]

        return await in_own_thread(fit) if pages else []

    def _pages_block(self, source_blocks: list[str]) -> str:
        results = self._gatherer.results
        links = self._links.new + [link for link in self._links.earlier if not link.failed_as]
        unsettled = [link for link in links if link.key not in results]
        failures = [result for link in links if isinstance(result := results.get(link.key), Failure)]
        if self._on_demand:
            return pages_block([], [], [], [link.address for link in links])
        return pages_block(source_blocks, failures, [link.address for link in unsettled if link.was_read], [])

    def _renumber_earlier_replies(self, history: list[Json]) -> None:
        """The tool's replies stay in the history, so they are sources of this answer too."""
        for name, arguments, reply in tool_results(history):
            if read := page_in_reply(name, arguments, reply):
                source, link_key = read
                number = self.citations.cite(source, link_key, adds_text=not self._links.continued)
                reply["content"] = source_block(number, source)

    def _answer_editor(self, body: Json) -> AnswerEditor:
        so_far = text_of(self._links.continued)
        note = source_list(self.citations.cited) if self._chat.is_channel else ""
        if UNREAD_HEADING not in so_far:
            note += unread_note(self._gatherer.failures)
        return AnswerEditor(
            note,
            [] if self._chat.host_runs_tools else self.citations.take_events(host_sent_its_own=False),
            may_call_tools=bool(body.get("tools")),
            continued_text=so_far,
            citations_vanish=not self._chat.shows_citations,
        )
