"""From the host's messages and our pages to the prompt of one round. Nothing here changes its arguments."""

import json
from dataclasses import dataclass, replace

from webpage_assistant.catalogue import instructions
from webpage_assistant.composing.endings import split_answer
from webpage_assistant.composing.prompt import failure_sentence
from webpage_assistant.composing.room import Load
from webpage_assistant.host.openwebui.citations import STAND_IN_TAG
from webpage_assistant.host.openwebui.internals import Json
from webpage_assistant.host.openwebui.messages import (
    asked_position,
    image_count,
    is_instruction,
    text_of,
    user_positions,
    with_instructions,
    with_text_before,
    with_texts_edited,
)
from webpage_assistant.host.turn.links import Link, Standing
from webpage_assistant.links.address import shown_address

_TOKENS_PER_MESSAGE = 6
_TOKENS_PER_IMAGE = 800


@dataclass(frozen=True)
class Messages:
    """A request's messages, in the parts that are treated differently."""

    history: list[Json]
    # The user's message, then the tool calls of this answer or its text so far.
    current: list[Json]

    @classmethod
    def of(cls, messages: list[Json]) -> "Messages":
        position = asked_position(messages)
        if position is None:  # A stateful connection is sent only the results of its tool calls.
            return cls(list(messages), [{"role": "user", "content": ""}])
        return cls(messages[:position], messages[position:])

    @property
    def essential(self) -> list[Json]:
        return [*filter(is_instruction, self.history), *self.current]

    @property
    def exchanges(self) -> list[list[Json]]:
        """The history less its instructions, cut before each of the user's messages."""
        talk = [message for message in self.history if not is_instruction(message)]
        starts = sorted({0, *user_positions(talk)}) if talk else []
        return [talk[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]

    def without_oldest(self, count: int) -> "Messages":
        dropped = {id(message) for exchange in self.exchanges[:count] for message in exchange}
        return replace(self, history=[message for message in self.history if id(message) not in dropped])

    def without_our_traces(self) -> "Messages":
        """Less our endings, which the model would take for its own words, and our stand-ins for sources."""
        return Messages(*([_tidied(message) for message in part] for part in (self.history, self.current)))

    def prompt(self, rules: str, pages: str) -> list[Json]:
        """The profile's instructions lead, then our rules. The pages stand before the user's message."""
        asked, *following = self.current
        return with_instructions([*self.history, with_text_before(asked, pages), *following], rules)


def load_of(messages: list[Json], *texts: str) -> Load:
    calls = (json.dumps(message["tool_calls"]) for message in messages if message.get("tool_calls"))
    more = _TOKENS_PER_MESSAGE * len(messages) + _TOKENS_PER_IMAGE * sum(map(image_count, messages))
    return Load("\n".join([*map(text_of, messages), *calls, *texts]), more)


def absent_links(links: list[Link], schemeless: list[str], *, on_demand: bool) -> dict[str, list[str]]:
    """What the model is told of `links`, none of whose text it gets, under the heading for each case."""
    lists: dict[str, list[str]] = {}
    for link in links:
        if link.failure:
            lists.setdefault(instructions.FAILED, []).append(failure_sentence(link.failure))
            continue
        if on_demand:
            was_read = link.standing == Standing.READ or link.page is not None
            heading = instructions.READ_EARLIER if was_read else instructions.NOT_READ_YET
        else:
            was_read = link.standing not in (Standing.UNOPENED, Standing.PENDING)
            heading = instructions.DROPPED if was_read else instructions.NEVER_OPENED
        lists.setdefault(heading, []).append(shown_address(link.address))
    return lists | {instructions.LACKS_SCHEME: [shown_address(address) for address in schemeless]}


def _tidied(message: Json) -> Json:
    if message.get("role") == "assistant":
        return with_texts_edited(message, lambda text: split_answer(text).own)
    return with_texts_edited(message, lambda text: STAND_IN_TAG.sub("", text))
