"""The host's request for one answer, as both plugins see it."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from webpage_assistant.host.openwebui import Json

EventSender = Callable[[Json], Awaitable[Any]]
# The host itself would wait for ever, and its older versions do not notice a closed tab.
CARD_SECONDS = 300


@dataclass(frozen=True)
class Chat:
    request: Any
    user: Json
    metadata: Json
    profile: Json
    send_event: EventSender | None
    call_browser: EventSender | None

    @property
    def is_channel(self) -> bool:
        return str(self.metadata.get("chat_id")).startswith("channel:")

    @property
    def host_runs_tools(self) -> bool:
        """A plain API caller gets the model's tool calls itself, and could not run ours."""
        return bool(self.metadata.get("chat_id") and self.metadata.get("message_id"))

    @property
    def calls_tools_natively(self) -> bool:
        return self.host_runs_tools and self._parameter("function_calling") != "legacy"

    @property
    def tool_calls_await_approval(self) -> bool:
        return self._parameter("tool_approval_mode") == "ask"

    @property
    def has_browser(self) -> bool:
        return self.host_runs_tools and bool(self.metadata.get("session_id")) and not self.is_channel

    @property
    def shows_citations(self) -> bool:
        capabilities = ((self.profile.get("info") or {}).get("meta") or {}).get("capabilities") or {}
        return capabilities.get("citations") is not False

    def _parameter(self, name: str) -> object:
        return (self.metadata.get("params") or {}).get(name)

    def user_valve(self, name: str, default: bool) -> bool:
        return bool(getattr(self.user.get("valves"), name, default))

    async def show_status(self, description: str, *, done: bool = True, **stored: object) -> None:
        if self.send_event and self.host_runs_tools:
            await self.send_event(
                {"type": "status", "data": {"description": description, "done": done, **stored}}
            )

    async def confirm(self, card: dict[str, str]) -> bool | None:
        """None where nobody could answer: the host then returns an error object, which is truthy."""
        if not (self.call_browser and self.has_browser):
            return None
        # Naming the session keeps the host from waiting a minute for a closed tab to come back.
        data = card | {"session_id": self.metadata["session_id"]}
        try:
            async with asyncio.timeout(CARD_SECONDS):
                answer = await self.call_browser({"type": "confirmation", "data": data})
        except TimeoutError:
            return None
        return answer if isinstance(answer, bool) else None
