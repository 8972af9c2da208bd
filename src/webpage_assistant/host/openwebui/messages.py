"""Reads and rewrites chat messages, whose content is a string or a list of parts."""

import json
from collections.abc import Callable, Iterator

from webpage_assistant.host.openwebui.internals import Json


def text_of(message: Json) -> str:
    # In a stored answer, `content` may be empty or out of date.
    if items := [item for item in message.get("output") or [] if item.get("type") == "message"]:
        return "\n".join("".join(part["text"] for part in text_parts(item)) for item in items)
    content = message.get("content")
    return (
        "\n".join(part["text"] for part in text_parts(message))
        if isinstance(content, list)
        else content or ""
    )


def text_parts(item: Json, field: str = "content") -> list[Json]:
    parts = item.get(field) or []
    return [part for part in parts if isinstance(part, dict) and isinstance(part.get("text"), str)]


def image_count(message: Json) -> int:
    content = message.get("content")
    return sum(part.get("type") == "image_url" for part in content) if isinstance(content, list) else 0


def user_positions(messages: list[Json]) -> list[int]:
    return [index for index, message in enumerate(messages) if message.get("role") == "user"]


def asked_position(messages: list[Json]) -> int | None:
    """Of the message being answered. The host passes a tool's images in a user message that follows it."""
    asked = (
        position
        for position in reversed(user_positions(messages))
        if not (image_count(messages[position]) and position and messages[position - 1].get("role") == "tool")
    )
    return next(asked, None)


def with_text_before(message: Json, text: str) -> Json:
    content = message.get("content") or ""
    if isinstance(content, list):
        return message | {"content": [{"type": "text", "text": text}, *content] if text else content}
    return message | {"content": text + content}


def with_texts_edited(message: Json, edit: Callable[[str], str]) -> Json:
    """A text part that the edit empties is dropped."""
    content = message.get("content")
    if isinstance(content, list):
        parts = ({**part, "text": edit(part["text"])} if part.get("text") else part for part in content)
        return message | {"content": [part for part in parts if part.get("text") != ""]}
    return message | {"content": edit(content)} if content else message


def with_typed_text(message: Json, typed: str) -> Json:
    """Less the file text that the host puts before every text part. `typed` is the first part's own."""
    content = message.get("content")
    if not isinstance(content, list):
        return message | {"content": typed}
    added = next((part["text"] for part in content if part.get("text")), "").removesuffix(typed)
    return with_texts_edited(message, lambda text: text.removeprefix(added))


def is_instruction(message: Json) -> bool:
    return message.get("role") in ("system", "developer")


def with_instructions(messages: list[Json], instructions: str) -> list[Json]:
    """The system message ends with `instructions`, once, so that the profile's own come first."""
    has_system = bool(messages) and messages[0].get("role") == "system"
    system = text_of(messages[0]) if has_system else ""
    if instructions in system:
        return messages
    return [{"role": "system", "content": f"{system}\n\n{instructions}".lstrip()}, *messages[has_system:]]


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


def _json_object(text: object) -> Json:
    try:
        value = json.loads(text) if isinstance(text, str) else text
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
