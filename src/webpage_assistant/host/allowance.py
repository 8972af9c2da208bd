"""How many tokens the pages may take, and the Pipe's trimming of history."""

import json
from dataclasses import dataclass

from webpage_assistant.excerpting.tokens import TokenCounter, token_counter
from webpage_assistant.host.messages import is_instruction, message_tokens, user_positions
from webpage_assistant.host.openwebui import Json, context_window_of
from webpage_assistant.threads import in_own_thread

_LONGEST_ANSWER_TOKENS = 4096


@dataclass(frozen=True)
class Allowance:
    max_input_tokens: int
    # The model's own window less room for the answer, where `num_ctx` tells it.
    window: int | None
    # The Pipe's budget is for the whole prompt; the Filter's is for the pages alone.
    covers_prompt: bool

    def for_pages(self, body: Json, position: int, notes: str, count: TokenCounter) -> int:
        """`position` is that of the user's message; `notes` is our text beside the pages."""
        if not self.covers_prompt and self.window is None:
            return self.max_input_tokens
        messages = body["messages"]
        kept = _without_history(messages, position) if self.covers_prompt else messages
        taken = sum(message_tokens(message, count) for message in kept) + count(notes)
        budget = self.max_input_tokens - (taken if self.covers_prompt else 0)
        if self.window is None:
            return budget
        # The host's tools alone can fill a small window, and the pages are what the user asked about.
        return min(budget, max(self.window - taken - _tool_tokens(body, count), self.window // 3))

    async def trim_history(self, body: Json, position: int) -> int:
        """Drops the oldest exchanges until the prompt fits. Returns how many messages went."""
        if not self.covers_prompt or not (
            self.window or _might_exceed(body["messages"], self.max_input_tokens)
        ):
            return 0
        return await in_own_thread(lambda: self._trim(body, position, token_counter()))

    def _trim(self, body: Json, position: int, count: TokenCounter) -> int:
        messages = body["messages"]
        limit = self.max_input_tokens
        if self.window is not None:
            limit = min(limit, max(self.window - _tool_tokens(body, count), self.window // 2))
        sizes = [message_tokens(message, count) for message in messages]
        total, start = sum(sizes), 0
        for next_start in user_positions(messages[: position + 1]):
            if total <= limit:
                break
            total -= sum(sizes[i] for i in range(start, next_start) if not is_instruction(messages[i]))
            start = next_start
        body["messages"] = _without_history(messages, start)
        return len(messages) - len(body["messages"])


async def allowance_for(
    body: Json, model_id: str, max_input_tokens: int, *, covers_prompt: bool
) -> Allowance:
    options = body | (body.get("options") or {})
    window = options.get("num_ctx") or await context_window_of(model_id)
    if not isinstance(window, int) or window <= 0:
        return Allowance(max_input_tokens, None, covers_prompt)
    asked = options.get("max_tokens") or options.get("num_predict")
    answer = asked if isinstance(asked, int) and asked > 0 else min(window // 4, _LONGEST_ANSWER_TOKENS)
    return Allowance(max_input_tokens, window - min(answer, window // 2), covers_prompt)


def trimming_remark(dropped: int) -> str:
    return f"Left out the {dropped} oldest messages to fit the input budget" if dropped else ""


def _might_exceed(messages: list[Json], limit: int) -> bool:
    """A cheap test that spares most prompts the counting: no token is shorter than a byte."""
    return (
        sum(message_tokens(message, lambda text: len(text.encode(errors="replace"))) for message in messages)
        > limit
    )


async def overflow_notice(messages: list[Json], limit: int) -> str:
    """What to answer if the user's message cannot fit even without history."""
    positions = user_positions(messages)
    essential = _without_history(messages[: positions[-1] + 1], positions[-1]) if positions else messages
    if not _might_exceed(essential, limit):
        return ""
    tokens = await in_own_thread(
        lambda: sum(message_tokens(message, token_counter()) for message in essential)
    )
    if tokens <= limit:
        return ""
    return (
        f"This message is too long: with its files and instructions it takes about {tokens:,} tokens, "
        f"and the limit is {limit:,} (Maximum Input Tokens). Please shorten it, or ask an admin for more."
    )


def _without_history(messages: list[Json], start: int) -> list[Json]:
    return [message for message in messages[:start] if is_instruction(message)] + messages[start:]


def _tool_tokens(body: Json, count: TokenCounter) -> int:
    return count(json.dumps(body["tools"])) if body.get("tools") else 0
