"""Edits the model's answer on its way out: defuses it, and ends it with our note.

It meets two formats: Chat Completions chunks, and the `response.*` events of the Responses API.
"""

from collections.abc import Iterator

from webpage_assistant.defusing.defuser import Defuser
from webpage_assistant.host.openwebui import Json

_REASONING_FIELDS = ("reasoning_content", "reasoning", "thinking")


class AnswerEditor:
    """Serves one round. A round that ends in tool calls is not the last, so it gets no note."""

    def __init__(
        self,
        note: str,
        sources: list[Json],
        *,
        may_call_tools: bool,
        continued_text: str,
        citations_vanish: bool,
    ) -> None:
        self._note = note
        self._sources = sources
        self._may_call_tools = may_call_tools
        self._continued_text = continued_text
        self._citations_vanish = citations_vanish
        self._streams: dict[object, Defuser] = {}
        self._calls_tools = False
        self._is_finished = False

    def add_sources(self, event: Json) -> None:
        """Tells an API caller what the numbers stand for, once, in the key that the host uses."""
        if self._sources:
            event["sources"], self._sources = self._sources, []

    def edit_event(self, event: Json) -> Json:
        self.add_sources(event)
        if str(event.get("type")).startswith("response."):
            return self._edit_response_event(event)
        for choice in event.get("choices") or []:
            self._edit_choice(choice)
        return event

    def rest(self) -> str:
        """What is still owed if the stream ended without saying so."""
        if self._is_finished:
            return ""
        self._is_finished = True
        return self._held_text() + ("" if self._calls_tools else self._note)

    def finish_stored(self, message: Json) -> None:
        """The same, for the message that the host has stored."""
        if not self._is_finished:
            held = self._held_text()
            message["content"] = (message.get("content") or "") + held
            for _, part in list(_text_parts(message.get("output") or []))[-1:]:
                part["text"] += held
            self.edit_message(message)

    def edit_message(self, message: Json) -> None:
        """Edits a whole message: its `content`, its reasoning and its `output`."""
        self._calls_tools = bool(message.get("tool_calls"))
        for name in _REASONING_FIELDS:
            if isinstance(message.get(name), str):
                message[name] = self._whole(message[name], is_answer=False)
        if isinstance(message.get("content"), str):
            message["content"] = self._whole(message["content"], with_note=not self._calls_tools)
        self._edit_output(message.get("output") or [], is_complete=True)

    def _held_text(self) -> str:
        return "".join(stream.feed("", is_last=True) for stream in self._streams.values())

    def _edit_choice(self, choice: Json) -> None:
        delta = choice.get("delta") or {}
        is_last = bool(choice.get("finish_reason"))
        index = choice.get("index", 0)
        self._calls_tools |= bool(delta.get("tool_calls")) or choice.get("finish_reason") == "tool_calls"
        answer = self._streams.get(index)
        is_interrupted = delta.get("tool_calls") or any(delta.get(name) for name in _REASONING_FIELDS)
        held = ""
        if answer and is_interrupted:
            held = answer.interrupt()
        for name in _REASONING_FIELDS:
            self._edit_field(
                delta, name, (index, name), is_last or bool(delta.get("content")), is_answer=False
            )
        for detail in delta.get("reasoning_details") or []:
            for name in ("text", "summary") if isinstance(detail, dict) else ():
                self._edit_field(detail, name, (index, "detail", name), is_last=False, is_answer=False)
        self._edit_field(delta, "content", index, is_last or bool(delta.get("tool_calls")), is_answer=True)
        if held:
            delta["content"] = held + (delta.get("content") or "")
        if is_last and not self._is_finished:
            self._is_finished = True
            if self._note and not self._calls_tools:
                closer = self._streams[index].closer if index in self._streams else ""
                delta["content"] = (delta.get("content") or "") + closer + self._note
        if delta:
            choice["delta"] = delta

    def _edit_field(self, holder: Json, name: str, key: object, is_last: bool, *, is_answer: bool) -> None:
        text = holder.get(name)
        if text and key not in self._streams:
            self._streams[key] = self._defuser(is_answer=is_answer)
        if key in self._streams and (text or is_last):
            safe = self._streams[key].feed(str(text or ""), is_last=is_last)
            if text or safe:
                holder[name] = safe

    def _edit_response_event(self, event: Json) -> Json:
        kind = event["type"]
        is_answer = "reasoning" not in kind
        key = (event.get("output_index", 0), event.get("content_index", 0), event.get("summary_index"))
        self._calls_tools |= (event.get("item") or {}).get("type") == "function_call"
        if kind.endswith("text.delta"):
            self._edit_field(event, "delta", key, is_last=False, is_answer=is_answer)
        elif kind.endswith("text.done"):
            # No event can be added to a Filter's stream, so this one carries what is still owed.
            stream = self._streams.pop(key, None)
            owed = stream.feed("", is_last=True) if stream else ""
            if stream and is_answer and self._note and not self._may_call_tools and not self._is_finished:
                owed += stream.closer + self._note
                self._is_finished = True
            text = event.pop("text", "")
            if owed:
                return event | {"type": kind.removesuffix("done") + "delta", "delta": owed}
            event["text"] = self._whole(text, is_answer=is_answer)
        elif isinstance(part := event.get("part"), dict) and part.get("text"):
            part["text"] = self._whole(part["text"], is_answer=is_answer, with_note=self._is_finished)
        elif isinstance(event.get("item"), dict):
            self._edit_output([event["item"]], is_complete=self._is_finished)
        elif isinstance(event.get("response"), dict):
            is_complete = kind in ("response.completed", "response.incomplete")
            self._edit_output(event["response"].get("output") or [], is_complete=is_complete)
        return event

    def _edit_output(self, output: list[Json], *, is_complete: bool) -> None:
        parts = list(_text_parts(output))
        is_final = is_complete and bool(output) and output[-1].get("type") == "message"
        for item, part in parts:
            with_note = is_final and part is parts[-1][1]
            part["text"] = self._whole(
                part["text"], is_answer=item.get("type") == "message", with_note=with_note
            )
            self._is_finished |= with_note

    def _whole(self, text: str, *, is_answer: bool = True, with_note: bool = False) -> str:
        defuser = self._defuser(is_answer=is_answer)
        safe = defuser.feed(text, is_last=True)
        return safe + defuser.closer + self._note if with_note and self._note else safe

    def _defuser(self, *, is_answer: bool) -> Defuser:
        after = self._continued_text if is_answer else ""
        return Defuser(citations_vanish=self._citations_vanish, after=after)


def _text_parts(output: list[Json]) -> Iterator[tuple[Json, Json]]:
    for item in output:
        if item.get("type") in ("message", "reasoning"):
            for part in [*(item.get("summary") or []), *(item.get("content") or [])]:
                if isinstance(part, dict) and isinstance(part.get("text"), str):
                    yield item, part
