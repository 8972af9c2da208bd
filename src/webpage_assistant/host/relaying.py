"""Passes the answering model's reply through the Pipe."""

import json
from collections.abc import AsyncIterator
from typing import Any

from webpage_assistant.host.answer import AnswerEditor
from webpage_assistant.host.chat import Chat
from webpage_assistant.host.openwebui import Json, call_model, event_stream


async def call_and_relay(chat: Chat, body: Json, editor: AnswerEditor | None) -> Any:
    response = await call_model(chat.request, body, chat.user)
    if not isinstance(response, dict):
        return event_stream(_relayed_lines(response, editor))
    if editor:
        for choice in response.get("choices") or []:
            editor.edit_message(choice.get("message") or {})
        editor.edit_message({"output": response.get("output")})
        editor.add_sources(response)
    return response


async def _relayed_lines(response: Any, editor: AnswerEditor | None) -> AsyncIterator[str | bytes]:
    try:
        async for chunk in response.body_iterator:
            if not editor:
                yield chunk
                continue
            for line in (chunk.decode(errors="replace") if isinstance(chunk, bytes) else chunk).split("\n"):
                payload = line.removeprefix("data:").strip()
                if line.startswith("data:") and payload.startswith("{"):
                    yield _event_line(editor.edit_event(json.loads(payload)))
                elif payload:
                    if payload == "[DONE]" and (rest := editor.rest()):
                        yield _text_line(rest)
                    yield f"{line}\n" if line.startswith("event:") else f"{line}\n\n"
        if editor and (rest := editor.rest()):
            yield _text_line(rest)
    finally:
        # The host closes the upstream connection only for a response that it made itself.
        if response.background:
            await response.background()


def _text_line(text: str) -> str:
    return _event_line(
        {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": {"content": text}}]}
    )


def _event_line(event: Json) -> str:
    return f"data: {json.dumps(event)}\n\n"
