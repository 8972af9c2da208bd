"""The host's request for one answer, as both plugins see it."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TypeVar

from webpage_assistant.catalogue.english import Phrases
from webpage_assistant.catalogue.languages import phrases_for
from webpage_assistant.catalogue.problems import CALLER_LEFT
from webpage_assistant.host.openwebui.internals import (
    Json,
    edit_stored_answer,
    is_saved_chat,
    show_events,
    stored_messages,
)
from webpage_assistant.host.openwebui.messages import text_of
from webpage_assistant.host.openwebui.writes import DELAY_SECONDS, Writes

EventSender = Callable[[Json], Awaitable[Any]]
# The host itself would wait for ever.
CARD_SECONDS = 300
_CARD_REPEAT_SECONDS = 2
_CALLER_CHECK_SECONDS = 0.25
# Most work ends sooner, and its statuses then share a write.
_OPEN_STATUS_SECONDS = 2
_Value = TypeVar("_Value")


def kept_on(request: Any, name: str, make: Callable[[], _Value]) -> _Value:
    """State that the answers to one message share. One plugin instance serves all chats, so it keeps none."""
    if not hasattr(request.state, name):
        setattr(request.state, name, make())
    value: _Value = getattr(request.state, name)
    return value


@dataclass(frozen=True)
class Chat:
    request: Any
    user: Json
    metadata: Json
    profile: Json
    call_browser: EventSender | None
    # Shown as under way, since the last one that was shown as done.
    open_statuses: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        return str(self.metadata.get("chat_id") or "")

    @property
    def is_saved(self) -> bool:
        return self.is_shown_by_host and bool(is_saved_chat(self.id))

    @property
    def is_channel(self) -> bool:
        return self.id.startswith("channel:")

    @property
    def is_shown_by_host(self) -> bool:
        """The host shows the answer and runs its tools. A plain API caller does both itself."""
        return bool(self.id and self.metadata.get("message_id"))

    @property
    def has_browser(self) -> bool:
        return self.is_shown_by_host and bool(self.metadata.get("session_id")) and not self.is_channel

    @property
    def calls_tools_natively(self) -> bool:
        return self.is_shown_by_host and self._parameter("function_calling") != "legacy"

    @property
    def tool_calls_await_approval(self) -> bool:
        return self._parameter("tool_approval_mode") == "ask"

    @property
    def shows_citations(self) -> bool:
        capabilities = ((self.profile.get("info") or {}).get("meta") or {}).get("capabilities") or {}
        return capabilities.get("citations") is not False

    @property
    def phrases(self) -> Phrases:
        return phrases_for(str((self.metadata.get("variables") or {}).get("{{USER_LANGUAGE}}")))

    @property
    def own_tags(self) -> dict[str, str]:
        """The starts and ends at which the host cuts this answer, besides its usual reasoning tags."""
        tags, pair = {}, self._parameter("reasoning_tags")
        if isinstance(pair, list) and len(pair) == 2 and all(tag and isinstance(tag, str) for tag in pair):
            tags[pair[0]] = pair[1]
        if not self.calls_tools_natively and (self.metadata.get("features") or {}).get("code_interpreter"):
            tags["<code_interpreter>"] = "</code_interpreter>"
        return tags if self.is_shown_by_host else {}

    def _parameter(self, name: str) -> object:
        return (self.metadata.get("params") or {}).get(name)

    @cached_property
    def stored_messages(self) -> Awaitable[dict[str, Json]]:
        """Read once, as this answer begins."""
        return asyncio.ensure_future(stored_messages(self.id))

    @cached_property
    def writes(self) -> Writes:
        return Writes(partial(edit_stored_answer, self.metadata))

    async def show_status(self, description: str, *, done: bool = True, stored: Json | None = None) -> None:
        """A saved chat keeps `stored` with the status."""
        self.open_statuses[:] = [] if done else [*self.open_statuses, description]
        status = {"description": description, "done": done, **(stored or {})}
        if self.is_saved:
            self.writes.add(
                lambda answer: {"statusHistory": [*(answer.get("statusHistory") or []), status]},
                after=DELAY_SECONDS if done else _OPEN_STATUS_SECONDS,
            )
        if self.is_shown_by_host:
            await show_events(self.metadata, "status", [status])

    async def show_output(self, output: list[Json]) -> None:
        """In place of the answer that the host has."""
        if self.is_saved:
            self.writes.add(lambda _: {"output": output, "content": text_of({"output": output})})
        await show_events(self.metadata, "chat:completion", [{"output": output}])

    async def confirm(self, card: dict[str, str]) -> bool | None:
        """None where nobody could answer: the host then returns an error object, which is truthy.

        The browser drops a card for a chat that is not open, so it is sent again until it is answered.
        """
        if not (self.call_browser and self.has_browser):
            return None
        # Naming the session keeps the host from waiting a minute for a closed tab to come back.
        event = {"type": "confirmation", "data": card | {"session_id": self.metadata["session_id"]}}
        calls: list[asyncio.Future[Any]] = []
        try:
            async with asyncio.timeout(CARD_SECONDS):
                while True:
                    calls.append(asyncio.ensure_future(self.call_browser(event)))
                    answered, _ = await asyncio.wait(
                        calls, timeout=_CARD_REPEAT_SECONDS, return_when=asyncio.FIRST_COMPLETED
                    )
                    if answered:
                        return answer if isinstance(answer := answered.pop().result(), bool) else None
        except TimeoutError:
            return None
        finally:
            for call in calls:
                call.cancel()

    async def unless_caller_leaves(self, work: Coroutine[Any, Any, _Value]) -> _Value:
        """Nothing cancels the request of an API caller who hangs up before the answer has begun."""
        if self.is_shown_by_host:
            return await work
        task = asyncio.create_task(work)
        try:
            while not (await asyncio.wait([task], timeout=_CALLER_CHECK_SECONDS))[0]:
                if await self.request.is_disconnected():
                    raise ConnectionAbortedError(CALLER_LEFT)
            return task.result()
        finally:
            task.cancel()
