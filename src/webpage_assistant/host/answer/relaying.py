"""Passes the answering model's reply through the Pipe."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from webpage_assistant.catalogue.english import Phrases
from webpage_assistant.composing.endings import changes_line
from webpage_assistant.host.answer.text import Treatment
from webpage_assistant.host.answer.wire import AnswerEditor
from webpage_assistant.host.openwebui.internals import Json, event_stream


async def relayed(
    response: Any, editor: AnswerEditor | None, at_end: Callable[[], Awaitable[None]] | None
) -> Any:
    """`response` is a whole reply or a streaming response, and so is the result."""
    if not isinstance(response, dict):
        return event_stream(_relayed_lines(response, editor, at_end))
    if editor:
        editor.edit_reply(response)
    if at_end:
        await at_end()
    return response


def editor_for(task: str, phrases: Phrases) -> AnswerEditor | None:
    """Merge Responses writes from answers that pages had a say in, and its request names no chat."""
    treatment = Treatment(True, lambda changes: [changes_line(changes, phrases)], pane=None)
    return AnswerEditor(treatment) if task == "moa_response_generation" else None


async def _relayed_lines(
    response: Any, editor: AnswerEditor | None, at_end: Callable[[], Awaitable[None]] | None
) -> AsyncIterator[str | bytes]:
    try:
        async for chunk in response.body_iterator:
            if not editor:
                yield chunk
                continue
            for line in (chunk.decode(errors="replace") if isinstance(chunk, bytes) else chunk).split("\n"):
                for edited in _edited_lines(line, editor):
                    yield edited
        for edited in _owed_lines(editor) if editor else ():
            yield edited
        if at_end:
            await at_end()
    finally:
        # The host closes the upstream connection only for a response that it made itself.
        if response.background:
            await response.background()


def _edited_lines(line: str, editor: AnswerEditor) -> list[str]:
    if not line.startswith("data:"):
        return [f"{line}\n" if line.startswith("event:") else f"{line}\n\n"] if line.strip() else []
    payload = line.removeprefix("data:").strip()
    if payload == "[DONE]":
        return [*_owed_lines(editor), f"{line}\n\n"]
    try:
        event = json.loads(payload)
    except ValueError:
        return []  # As the host skips it.
    return [_event_line(editor.edit_event(event))] if isinstance(event, dict) else []


def _owed_lines(editor: AnswerEditor) -> list[str]:
    rest = editor.rest()
    chunk = {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": {"content": rest}}]}
    return [_event_line(chunk)] if rest else []


def _event_line(event: Json) -> str:
    return f"data: {json.dumps(event)}\n\n"
