"""Finds the text in the three forms in which an answer travels.

They are Chat Completions chunks, into which the host also turns Ollama's, the events of the Responses API,
and whole messages. `reasoning_details` are left alone: they are signed, and never shown.
"""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import cached_property

from webpage_assistant.host.answer.text import AnswerText, Treatment
from webpage_assistant.host.openwebui.internals import Json, output_reader
from webpage_assistant.host.openwebui.messages import text_parts

_REASONING_FIELDS = ("reasoning_content", "reasoning", "thinking")
# In a response: the number of an item, its field, and the number of the part.
_Place = tuple[int, str, int]
_LAST_EVENTS = ("response.completed", "response.incomplete")


class AnswerEditor:
    """Serves one answer. A round that ends in tool calls is not its last, so it gets no ending."""

    def __init__(
        self, treatment: Treatment, open_text: Callable[[Treatment], AnswerText] = AnswerText
    ) -> None:
        """`open_text` is called within the answer's stream, when its first text arrives."""
        self._treatment = treatment
        self._open_text = open_text
        self._other_texts: dict[object, AnswerText] = {}
        self._read_output: Callable[[], list[Json]] | None = None
        self.start_round(is_streamed=True, may_call_tools=False, extras={})

    @cached_property
    def text(self) -> AnswerText:
        self._read_output = output_reader()
        return self._open_text(self._treatment)

    @property
    def text_so_far(self) -> str:
        return self.text.whole if self._is_open else ""

    @property
    def is_finished(self) -> bool:
        return self._is_open and self.text.is_finished

    @property
    def is_round_over(self) -> bool:
        """Whether the model has no more text to give before the host acts on it."""
        return self._calls_tools or self.is_finished

    @property
    def _is_open(self) -> bool:
        return "text" in vars(self)

    def start_round(self, *, is_streamed: bool, may_call_tools: bool, extras: Json) -> None:
        """`extras` are fields that an API caller gets once, with the first event or the whole reply."""
        self._is_streamed = is_streamed
        self._may_call_tools = may_call_tools
        self._extras = extras
        self._calls_tools = False
        # Of a Responses stream, by place: the text given so far, which later events repeat whole.
        self._parts: dict[_Place, list[str]] = {}

    def edit_event(self, event: Json) -> Json:
        self._add_extras(event)
        if str(event.get("type")).startswith("response."):
            return self._edit_response_event(event)
        for choice in _objects(event.get("choices")):
            self._edit_choice(choice)
        return event

    def rest(self) -> str:
        """What is still owed when a stream has ended without saying so."""
        return self.text.interrupt() if self._calls_tools else self.text.finish()

    def edit_reply(self, reply: Json) -> None:
        """For an unstreamed reply."""
        self._add_extras(reply)
        for number, choice in enumerate(_objects(reply.get("choices"))):
            self._edit_message(choice.get("message") or {}, self._text_of_choice(number))
        self._edit_output(reply.get("output"), self._other("output"), is_last=True)

    def finish_stored(self, message: Json) -> None:
        """For the message that the host has stored, if it was not streamed or its stream just stopped."""
        if not self._is_streamed:
            self._edit_message(message, self.text)
            self._edit_output(message.get("output"), self._other("output"), is_last=True)
        elif self._is_open and (rest := self._finish_output(message.setdefault("output", []))):
            message["content"] = (message.get("content") or "").rstrip() + rest

    def finish_cut_off(self) -> list[Json]:
        """After Stop or an error: the host's items with what was still owed. Empty if nothing was."""
        read, self._read_output = self._read_output, None
        if not read or self.is_round_over:
            return []
        output = deepcopy(read())
        shown = text_parts(output[-1]) if output and output[-1].get("type") == "message" else []
        # What was held back is safe only after the very text that it was judged with.
        if shown and not self.text.whole.rstrip().endswith(shown[-1]["text"].rstrip()):
            return []
        self._finish_output(output)
        return output if output != read() else []

    def _finish_output(self, output: list[Json]) -> str:
        """Returns what it has added to the answer's own text."""
        text, last = self.text, output[-1] if output else {}
        given, thoughts = text.whole, text_parts(last) if last.get("type") == "reasoning" else []
        # The host may have stripped the white space from the end of what it was given.
        gap = given[len(given.rstrip()) :]
        if thoughts and text.is_in_reasoning:
            thoughts[-1]["text"] += text.flush()
            rest = text.finish().partition("\n\n")[2]  # A new item has nothing to close.
        else:
            for part in thoughts[-1:]:
                part["text"] += "".join(other.flush() for other in self._other_texts.values())
            rest = text.finish()
        if rest:
            if not (last.get("type") == "message" and text_parts(last)):
                content = [{"type": "output_text", "text": ""}]
                output.append(
                    {"type": "message", "role": "assistant", "status": "completed", "content": content}
                )
            part = text_parts(output[-1])[-1]
            part["text"] = part["text"].rstrip() + gap + rest
        return rest and gap + rest

    def _add_extras(self, holder: Json) -> None:
        holder.update(self._extras)
        self._extras = {}

    def _text_of_choice(self, number: object) -> AnswerText:
        return self._other(number) if number else self.text

    def _other(self, name: object) -> AnswerText:
        if name not in self._other_texts:
            is_reasoning = isinstance(name, tuple)
            treatment = (
                replace(self._treatment, as_json=False, pane=None, tags=None)
                if is_reasoning
                else self._treatment
            )
            self._other_texts[name] = AnswerText(treatment)
        return self._other_texts[name]

    def _edit_choice(self, choice: Json) -> None:
        delta, number, finish = choice.get("delta") or {}, choice.get("index"), choice.get("finish_reason")
        text = self._text_of_choice(number)
        calls_tools = bool(delta.get("tool_calls")) or finish == "tool_calls"
        self._calls_tools |= calls_tools
        is_past_reasoning = bool(finish or calls_tools or delta.get("content"))
        for name in _REASONING_FIELDS:
            if delta.get(name) or (is_past_reasoning and (number, name) in self._other_texts):
                reasoning = self._other((number, name))
                _rewrite(delta, name, reasoning.feed, reasoning.interrupt if is_past_reasoning else str)
        end = text.interrupt if self._calls_tools else text.finish
        _rewrite(delta, "content", text.feed, end if finish or calls_tools else str)
        if delta:
            choice["delta"] = delta

    def _edit_message(self, message: Json, text: AnswerText) -> None:
        for name in _REASONING_FIELDS:
            reasoning = self._other((id(text), name))
            _rewrite(message, name, reasoning.feed, reasoning.flush)
        _rewrite(message, "content", text.feed, text.flush if message.get("tool_calls") else text.finish)

    def _edit_response_event(self, event: Json) -> Json:
        kind, index = event["type"], event.get("output_index", 0)
        field = "summary" if "summary" in kind else "content"
        place = (index, field, event.get(f"{field}_index", 0))
        text = self._other((index,)) if "reasoning" in kind else self.text
        if kind.endswith("text.delta"):
            event["delta"] = self._add_to_part(place, text, event.get("delta") or "")
        elif kind.endswith("text.done"):
            owed = self._add_to_part(place, text, "" if place in self._parts else event.get("text") or "")
            last = text.finish() if text is self.text and not self._may_call_tools else text.flush()
            self._parts[place].append(last)
            # No event can be added to a Filter's stream, so this one carries what is owed.
            if owed := owed + last:
                del event["text"]
                return event | {"type": kind.removesuffix("done") + "delta", "delta": owed}
            event["text"] = "".join(self._parts[place])
        elif isinstance(part := event.get("part"), dict):
            self._edit_part(part, place, text)
        elif isinstance(event.get("item"), dict):
            self._edit_item(event["item"], index, self.text)
        elif isinstance(event.get("response"), dict):
            self._edit_output(event["response"].get("output"), self.text, is_last=kind in _LAST_EVENTS)
        return event

    def _edit_output(self, output: object, text: AnswerText, *, is_last: bool) -> None:
        items = _objects(output)
        for index, item in enumerate(items):
            self._edit_item(item, index, text)
        if is_last and items and not self._calls_tools and items[-1].get("type") == "message":
            for part in text_parts(items[-1])[-1:]:
                part["text"] += text.finish()

    def _edit_item(self, item: Json, index: int, text: AnswerText) -> None:
        self._calls_tools |= item.get("type") == "function_call"
        if item.get("type") in ("message", "reasoning"):
            own = text if item["type"] == "message" else self._other((index,))
            for field in ("summary", "content"):
                for number, part in enumerate(text_parts(item, field)):
                    self._edit_part(part, (index, field, number), own)

    def _edit_part(self, part: Json, place: _Place, text: AnswerText) -> None:
        if part.get("text"):
            self._add_to_part(place, text, "" if place in self._parts else part["text"])
            self._parts[place].append(text.flush())
            part["text"] = "".join(self._parts[place])

    def _add_to_part(self, place: _Place, text: AnswerText, chunk: str) -> str:
        is_further_item = place not in self._parts and not place[2] and text.has_begun
        given = (text.interrupt() if is_further_item else "") + text.feed(chunk)
        self._parts.setdefault(place, []).append(given)
        return given


def _rewrite(holder: Json, name: str, feed: Callable[[str], str], end: Callable[[], str]) -> None:
    written = holder.get(name)
    given = (feed(str(written)) if written else "") + end()
    if written or given:
        holder[name] = given


def _objects(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
