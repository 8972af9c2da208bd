"""A stand-in for a language model: it quotes the sentences of its sources that best match the question.

It speaks OpenAI's Chat Completions, Responses and embeddings APIs, and Ollama's chat API.
"""

import asyncio
import json
import re
import threading
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

from examples.loopback import LoopbackServer

MODEL_ID = "stand-in"
LABEL = "*This is no language model: a stand-in quotes the sentences that best match your question.*"
Json = dict[str, Any]


@dataclass(frozen=True)
class Prompt:
    body: Json

    @property
    def messages(self) -> list[Json]:
        """In the Chat Completions shape, whichever API they came by."""
        items = self.body.get("messages") or [{"role": "system", "content": self.body.get("instructions")}]
        messages = []
        for item in [*items, *self.body.get("input", [])]:
            content = item.get("content") or item.get("output") or ""
            if isinstance(content, list):
                content = "\n".join(part.get("text", "") for part in content)
            role = "tool" if item.get("type") == "function_call_output" else item.get("role", "assistant")
            messages.append({"role": role, "content": content})
        return messages

    @property
    def text(self) -> str:
        return "\n".join(message["content"] for message in self.messages)

    @property
    def question(self) -> str:
        last = next(message for message in reversed(self.messages) if message["role"] == "user")
        return re.split(r"</linked_pages>|</context>|</attached_files>", last["content"])[-1].strip()

    @property
    def sources(self) -> dict[int, str]:
        sources: dict[int, str] = {}
        for number, text in re.findall(r'<source id="(\d+)" name=[^>]*>(.*?)</source>', self.text, re.S):
            sources[int(number)] = sources.get(int(number), "") + text
        return sources

    @property
    def tools(self) -> list[str]:
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools") or []]

    @property
    def is_background_task(self) -> bool:
        return "### Task:" in self.text and "<chat_history>" in self.text


@dataclass(frozen=True)
class Reply:
    chunks: list[str] = field(default_factory=list)
    calls: list[tuple[str, Json]] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    error: str = ""
    # None for a stream that just stops.
    finish: str | None = "stop"
    # Sent before the text, as they are. Only in a Chat Completions stream.
    first_lines: list[str] = field(default_factory=list)
    # The reply waits for this: before its first event, or after so many.
    gate: threading.Event | None = None
    events_before_gate: int = 0


def quote_sources(prompt: Prompt) -> Reply:
    if prompt.is_background_task:
        return Reply([json.dumps({"title": "Linked pages", "tags": [], "follow_ups": [], "queries": []})])
    asked = _stems(re.sub(r"\S+://\S+", "", prompt.question))
    lines = [LABEL, ""]
    for number, text in sorted(prompt.sources.items()):
        pieces = [piece.strip() for piece in re.split(r"(?<=[.!?]) |\n", text)]
        sentences = [piece for piece in pieces if piece and not piece.startswith(("#", "|", "Truncated:"))]
        if sentences:
            lines.append(
                f"- “{max(sentences, key=lambda sentence: len(asked & _stems(sentence)))}” [{number}]"
            )
    if not prompt.sources:
        lines.append("There are no sources in my prompt. Paste a link.")
    return Reply(re.findall(r"\s*\S+", "\n".join(lines)))


class StandIn(LoopbackServer):
    def __init__(self) -> None:
        super().__init__()
        self.respond: Callable[[Prompt], Reply] = quote_sources
        self.respond_to_task: Callable[[Prompt], Reply] = quote_sources
        self.prompts: list[Prompt] = []
        # As Ollama: the window without `num_ctx`, and that of the model while it is loaded.
        self.default_window = 131_072
        self._loaded: list[Json] = []

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        endpoint = request.path.rpartition("/")[2]
        if request.method == "GET":
            name = "stand-in-responses" if request.path.startswith("/responses") else MODEL_ID
            listings = {
                "models": {"data": [{"id": name, "name": "Stand-in (no language model)"}]},
                "ps": {"models": self._loaded},
                "tags": {"models": [{"model": "stand-in-ollama", "name": "stand-in-ollama"}]},
            }
            return web.json_response(listings.get(endpoint, {"models": [], "version": "0.12.0"}))
        body = json.loads(await request.content.read())
        if endpoint == "embeddings":
            texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
            return web.json_response({"data": [{"embedding": _embedding(text)} for text in texts]})
        if endpoint == "show":
            return web.json_response({})
        if endpoint == "generate":
            window = body["options"].get("num_ctx", self.default_window)
            self._loaded = [{"name": body["model"], "model": body["model"], "context_length": window}]
            return web.json_response({"done": True, "done_reason": "load"})
        prompt = Prompt(body)
        self.prompts.append(prompt)
        reply = self.respond_to_task(prompt) if prompt.is_background_task else self.respond(prompt)
        await _pass_gate(reply, 0)
        if reply.error:
            return web.json_response({"error": {"message": reply.error}}, status=500)
        whole, events = {"completions": _completions, "responses": _responses, "chat": _ollama}[endpoint](
            reply, f"call_{len(self.prompts)}"
        )
        if not body.get("stream"):
            return web.json_response(whole)
        is_ollama = endpoint == "chat"
        response = web.StreamResponse(
            headers={"Content-Type": "application/x-ndjson" if is_ollama else "text/event-stream"}
        )
        await response.prepare(request)
        for line in reply.first_lines:
            await response.write(f"{line}\n\n".encode())
        for number, event in enumerate(events):
            await _pass_gate(reply, number)
            await response.write(
                (f"{json.dumps(event)}\n" if is_ollama else f"data: {json.dumps(event)}\n\n").encode()
            )
        if endpoint == "completions":
            await response.write(b"data: [DONE]\n\n")
        return response


async def _pass_gate(reply: Reply, events_sent: int) -> None:
    while reply.gate and events_sent == reply.events_before_gate and not reply.gate.is_set():  # noqa: ASYNC110
        await asyncio.sleep(0.02)


def _completions(reply: Reply, call_id: str) -> tuple[Json, list[Json]]:
    calls = [
        {
            "index": n,
            "id": f"{call_id}_{n}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        for n, (name, arguments) in enumerate(reply.calls)
    ]
    finish = "tool_calls" if calls else reply.finish
    deltas: list[Json] = [{"reasoning_content": chunk} for chunk in reply.reasoning]
    deltas += [{"content": chunk} for chunk in reply.chunks] + [{"tool_calls": [call]} for call in calls]
    events = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    message = {"role": "assistant", "content": "".join(reply.chunks)} | (
        {"tool_calls": calls} if calls else {}
    )
    whole = {"choices": [{"index": 0, "message": message, "finish_reason": finish}]}
    return whole, [*events, {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}]


def _responses(reply: Reply, call_id: str) -> tuple[Json, Iterator[Json]]:
    part = {"type": "output_text", "text": "".join(reply.chunks)}
    message = {"type": "message", "id": f"msg_{call_id}", "role": "assistant", "content": [part]}
    output: list[Json] = [message] if reply.chunks else []
    output += [
        {
            "type": "function_call",
            "id": f"{call_id}_{n}",
            "call_id": f"{call_id}_{n}",
            "name": name,
            "arguments": json.dumps(arguments),
        }
        for n, (name, arguments) in enumerate(reply.calls)
    ]
    whole = {"id": f"resp_{call_id}", "object": "response", "status": "completed", "output": output}

    def events() -> Iterator[Json]:
        for index, item in enumerate(output):
            place = {"output_index": index, "content_index": 0, "item_id": item["id"]}
            yield {
                "type": "response.output_item.added",
                "output_index": index,
                "item": item | {"content": []},
            }
            if item is message:
                yield {"type": "response.content_part.added", **place, "part": part | {"text": ""}}
                yield from (
                    {"type": "response.output_text.delta", **place, "delta": chunk} for chunk in reply.chunks
                )
                yield {"type": "response.output_text.done", **place, "text": part["text"]}
                yield {"type": "response.content_part.done", **place, "part": part}
            yield {"type": "response.output_item.done", "output_index": index, "item": item}
        yield {"type": "response.completed", "response": whole}

    return whole, events()


def _ollama(reply: Reply, _call_id: str) -> tuple[Json, list[Json]]:
    def event(content: str, done: bool, **extra: object) -> Json:
        return {
            "model": "stand-in-ollama",
            "message": {"role": "assistant", "content": content, **extra},
            "done": done,
        }

    calls = [{"function": {"name": name, "arguments": arguments}} for name, arguments in reply.calls]
    events = [event(chunk, False) for chunk in reply.chunks] + [
        event("", False, tool_calls=[call]) for call in calls
    ]
    return event("".join(reply.chunks), True), [*events, event("", True)]


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"\w{4,}", text.lower())}


def _embedding(text: str) -> list[float]:
    vector = [0.01] * 64
    for stem in _stems(text):
        vector[zlib.crc32(stem.encode()) % 64] += 1
    return vector
