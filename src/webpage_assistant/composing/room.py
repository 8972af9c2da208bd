"""Shares the input budget and the model's window among pages, history and tools. The pages come first."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from webpage_assistant.composing.budget import Fitted, PageRequest, fit_pages
from webpage_assistant.composing.prompt import source_block
from webpage_assistant.excerpting.tokens import token_counter

# Counting starts with loading a vocabulary, which is not worth it for so small a part of the room.
_UNCOUNTED_SHARE = 10
# Tools or history that take no more than this part of the room are not in the pages' way.
_MODEST_SHARE = 4
# The last exchange is what a follow-up is about, and may take more.
_LAST_EXCHANGE_SHARE = 2


@dataclass(frozen=True)
class Load:
    """Some of the prompt."""

    text: str = ""
    # For what is not text: the frames of messages, and images.
    more_tokens: int = 0

    @property
    def most_tokens(self) -> int:
        """No token is shorter than a byte."""
        return len(self.text.encode(errors="replace")) + self.more_tokens


@dataclass(frozen=True)
class Demands:
    max_input_tokens: int
    # The model's window less room for the answer, if it is known.
    window: int | None
    # The Pipe's budget is for the whole prompt, and it drops history. The Filter's is for the pages alone.
    covers_prompt: bool
    # The instructions, the message and what has followed it.
    essential: Load
    # Oldest first.
    exchanges: tuple[Load, ...]
    # Tools count against the window only. These must stay.
    own_tools: Load = field(default_factory=Load)
    # These may go: by name, most useful first.
    spare_tools: dict[str, Load] = field(default_factory=dict)
    # Tokens to keep free for the replies of a tool that reads pages.
    reserve: int = 0

    @property
    def surely_fit(self) -> bool:
        """Without pages, and without counting."""
        needed = sum(load.most_tokens for load in (self.essential, *self.exchanges))
        return self.window is None and (not self.covers_prompt or needed <= self.max_input_tokens)


@dataclass(frozen=True)
class Allocation:
    # The last pages are missing if there was no room for them.
    pages: list[Fitted] = field(default_factory=list)
    dropped_exchanges: int = 0
    dropped_tools: tuple[str, ...] = ()
    # Whether the tools were in the pages' way. The pages then point at no tool for their rest.
    is_crowded: bool = False
    # Whether pages lost text to the window.
    is_window_short: bool = False
    essential_tokens: int = 0
    # What the window has for pages and tool replies together.
    room: int = sys.maxsize


def allocate(requests: list[PageRequest], max_characters: int, demands: Demands) -> Allocation:
    window, covers_prompt = demands.window or sys.maxsize, demands.covers_prompt
    loads = (demands.essential, *demands.exchanges, demands.own_tools, *demands.spare_tools.values())
    limit = min(window, demands.max_input_tokens if covers_prompt else sys.maxsize)
    is_slight = sum(load.most_tokens for load in loads) * _UNCOUNTED_SHARE <= limit

    def count(text: str) -> int:
        return token_counter(cautious=demands.window is not None)(text)

    def tokens(load: Load) -> int:
        return load.most_tokens if is_slight else count(load.text) + load.more_tokens

    essential, exchanges = tokens(demands.essential), [tokens(load) for load in reversed(demands.exchanges)]
    tools = {name: tokens(load) for name, load in demands.spare_tools.items()}
    room = window - essential - tokens(demands.own_tools)
    budget = demands.max_input_tokens - essential * covers_prompt
    kept = _reserved_exchanges(exchanges, min(room, budget)) if covers_prompt else len(exchanges)
    room -= sum(exchanges[:kept])
    budget -= sum(exchanges[:kept]) * covers_prompt

    is_crowded = sum(tools.values()) * _MODEST_SHARE > max(room, 0)
    if is_crowded:
        requests = [replace(request, onward=None) for request in requests]
    else:
        room -= sum(tools.values())
    pages = fit_pages(requests, max_characters, min(room, budget), count) if requests else []
    is_cut_for_room = len(pages) < len(requests) or any(page.limit < max_characters for page in pages)
    allocation = Allocation(
        pages, is_window_short=is_cut_for_room and room < budget, essential_tokens=essential, room=room
    )
    if not is_crowded and kept == len(exchanges):
        return allocation

    # What the pages leave goes to the tools, then to older history.
    used = sum(count(source_block(99, page.source)) for page in pages)
    if is_crowded:
        offered = _leading(tools.values(), room - used - demands.reserve)
        room -= sum(list(tools.values())[:offered])
        allocation = replace(allocation, is_crowded=True, dropped_tools=tuple(tools)[offered:], room=room)
    kept += _leading(exchanges[kept:], min(room, budget) - used)
    return replace(allocation, dropped_exchanges=len(exchanges) - kept)


def _reserved_exchanges(newest_first: list[int], room: int) -> int:
    return max(
        _leading(newest_first, room // _MODEST_SHARE),
        _leading(newest_first[:1], room // _LAST_EXCHANGE_SHARE),
    )


def _leading(sizes: Iterable[int], room: int) -> int:
    """How many of the first fit."""
    count = 0
    for size in sizes:
        if (room := room - size) < 0:
            break
        count += 1
    return count
