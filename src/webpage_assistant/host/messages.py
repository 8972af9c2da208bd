"""Reads and edits chat messages, whose content is a string or a list of parts."""

import json
from collections.abc import Callable, Iterator

from webpage_assistant.excerpting.tokens import TokenCounter
from webpage_assistant.host.openwebui import Json

_TOKENS_PER_MESSAGE = 4
_TOKENS_PER_IMAGE = 800


def text_of(message: Json) -> str:
    content = message.get("content")
    if isinstance(content, list):
        return "\n".join(part.get("text") or "" for part in content if isinstance(part, dict))
    # A stored answer may hold its text in `output` alone.
    items = (item for item in message.get("output") or [] if item.get("type") == "message")
    return content or "\n".join(map(text_of, items))


def user_positions(messages: list[Json]) -> list[int]:
    return [index for index, message in enumerate(messages) if message.get("role") == "user"]


def prepend_text(message: Json, text: str) -> None:
    content = message.get("content") or ""
    message["content"] = (
        [{"type": "text", "text": text}, *content] if isinstance(content, list) else text + content
    )


def edit_texts(message: Json, edit: Callable[[str], str]) -> None:
    """A text part that the edit empties is dropped."""
    content = message.get("content")
    if isinstance(content, list):
        parts = ({**part, "text": edit(part["text"])} if part.get("text") else part for part in content)
        message["content"] = [part for part in parts if part.get("text") != ""]
    elif content:
        message["content"] = edit(content)


def restore_typed_text(message: Json, typed: str) -> None:
    """Removes the file text that the host puts before every text part. `typed` is the first part's own."""
    content = message.get("content")
    if isinstance(content, list):
        added = next((part["text"] for part in content if part.get("text")), "").removesuffix(typed)
        edit_texts(message, lambda text: text.removeprefix(added))
    else:
        message["content"] = typed


def is_instruction(message: Json) -> bool:
    return message.get("role") in ("system", "developer")


def add_instructions(messages: list[Json], instructions: str) -> None:
    """Ends the system message with `instructions`, once, so that the profile's own come first."""
    if not messages or messages[0].get("role") != "system":
        messages.insert(0, {"role": "system", "content": instructions})
    elif instructions not in (system := text_of(messages[0])):
        messages[0] = {**messages[0], "content": f"{system}\n\n{instructions}".lstrip()}


def tool_results(messages: list[Json]) -> Iterator[tuple[str, Json, Json]]:
    """The tool's name, its arguments and the message with its result, for each finished call."""
    calls: dict[object, Json] = {}
    for message in messages:
        calls |= {call.get("id"): call.get("function") or {} for call in message.get("tool_calls") or []}
        if message.get("role") == "tool" and (call := calls.get(message.get("tool_call_id"))):
            name, arguments = call.get("name", ""), _json_object(call.get("arguments"))
            if name == "call_tool":  # The host's dispatcher for tools that it does not list up front.
                name, arguments = arguments.get("tool_name", ""), _json_object(arguments.get("params"))
            yield name, arguments, message


def message_tokens(message: Json, count: TokenCounter) -> int:
    content = message.get("content")
    images = sum(part.get("type") == "image_url" for part in content) if isinstance(content, list) else 0
    calls = json.dumps(message["tool_calls"]) if message.get("tool_calls") else ""
    return _TOKENS_PER_MESSAGE + count(text_of(message) + calls) + images * _TOKENS_PER_IMAGE


def _json_object(text: object) -> Json:
    try:
        value = json.loads(text) if isinstance(text, str) else text
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
