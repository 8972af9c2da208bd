"""Keeps the numbers in the prompt and the chips in the browser in step.

The browser numbers sources in the order in which they reach it. The host numbers its own by their order
in `metadata["sources"]`, followed by those of its built-in tools. So each of our sources takes the next
free number, is emitted at that point in the order, and leaves an empty stand-in in the host's list.
"""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from webpage_assistant.catalogue.instructions import TOOL_NAME
from webpage_assistant.composing.abridging import STORED_BYTES, abridged, opening_of
from webpage_assistant.composing.prompt import Source, source_block, source_in_block, told_apart
from webpage_assistant.defusing.defuser import defuse_source
from webpage_assistant.excerpting.wishes import Span
from webpage_assistant.host.openwebui.chat import Chat
from webpage_assistant.host.openwebui.internals import (
    Json,
    show_events,
    sources_of_tool_result,
    with_source_context,
)
from webpage_assistant.host.openwebui.messages import text_of, tool_results, with_typed_text
from webpage_assistant.links.address import page_key
from webpage_assistant.results import UnreadableError

STAND_IN_TAG = re.compile(r'<source id="\d+"></source>\n?')
# Stored in the metadata of our sources. Later releases must go on reading them.
LINK_FIELD = "linked_as"
SPANS_FIELD = "shown"
_EARLIER_FIELD = "read_earlier"


def is_web_item(item: object) -> bool:
    """Whether one of the host's files is a page attached with `#`."""
    if not isinstance(item, dict) or item.get("type") != "text" or item.get("id"):
        return False
    return str(item.get("url")).lower().startswith(("http://", "https://"))


def web_items(files: object) -> list[Json]:
    return [item for item in files if is_web_item(item)] if isinstance(files, list) else []


class Citations:
    def __init__(self, chat: Chat, sent_before: list[Json]) -> None:
        """`sent_before`: the sources of an answer that is continued. The host's own would overwrite them."""
        self._chat = chat
        self._host_list: list[Json] = chat.metadata.setdefault("sources", [])
        self._host_events = list(self._host_list)
        self._ids = _source_ids(self._host_list or sent_before)
        self._unsent: list[Json] = []
        self._given: set[Source] = set()
        self._link_keys: set[str] = set()
        # By id: the texts of pages that an earlier answer has read, of which the chat stores only a part.
        self._earlier: dict[str, list[str]] = {}
        self._abridged_for = ""
        self.cited: dict[int, Source] = {}
        # Without the Filter, the host has retrieved and numbered the `#` pages before a Pipe runs.
        self._attached_ids: dict[str, str] = {}
        for index, entry in enumerate(self._host_list):
            if is_web_item(entry.get("source")):
                source_id = _source_ids([entry])[0]
                self._attached_ids[page_key(entry["source"]["url"])] = source_id
                self._host_list[index] = _stand_in(source_id)

    @property
    def host_retrieved_pages(self) -> bool:
        return bool(self._attached_ids)

    async def without_attached_text(self, messages: list[Json], tool_rounds: list[Json]) -> list[Json]:
        """Undoes the host's retrieval of `#` pages, but not of files. `messages` end with the user's."""
        metadata = self._chat.metadata
        *history, asked = (message for message in messages if message.get("role") != "system")
        asked = with_typed_text(asked, metadata.get("base_user_prompt") or "")
        system = [
            {"role": "system", "content": text} for text in [metadata.get("base_system_prompt")] if text
        ]
        entries = self._host_list + self._tool_markers(tool_rounds)
        sources = entries if any(entry.get("source") for entry in entries) else []
        return list(
            await with_source_context(self._chat.request, [*system, *history, asked], sources, text_of(asked))
        )

    def follow_tool_calls(self, tool_rounds: list[Json]) -> None:
        """Counts the sources that the tool calls of this answer have emitted."""
        self._ids = list(dict.fromkeys(self._ids + _source_ids(self._tool_markers(tool_rounds))))

    def has(self, link_key: str) -> bool:
        return link_key in self._link_keys

    def cite(
        self,
        source: Source,
        link_key: str,
        spans: tuple[Span, ...],
        *,
        adds_text: bool = False,
        is_earlier: bool = False,
    ) -> int:
        """The source's number. `adds_text`: the dialog shows this text beside the page's earlier ones."""
        source_id = self._attached_ids.get(link_key, source.url)
        is_new = source_id not in self._ids
        if is_new:
            self._ids.append(source_id)
        number = self._ids.index(source_id) + 1
        listed = _source_ids(self._host_list)
        self._host_list += [_stand_in(known) for known in self._ids if known not in listed]
        self._link_keys.add(link_key)
        name = self.cited.setdefault(number, told_apart(source, list(self.cited.values()))).name
        if source not in self._given:
            self._given.add(source)
            if is_earlier:
                self._earlier.setdefault(source_id, []).append(source.text)
            if is_new or adds_text:
                self._unsent.append(
                    _source_event(source_id, replace(source, name=name), link_key, spans, is_earlier)
                )
        return number

    def renumbered(self, history: list[Json], *, adds_text: bool) -> list[Json]:
        """The tool's replies stay in the history, so they are sources of this answer too."""
        replies = {}
        for name, arguments, reply in tool_results(history):
            if read := _page_in_reply(name, arguments, reply):
                number = self.cite(*read, (), adds_text=adds_text, is_earlier=True)
                replies[id(reply)] = reply | {"content": source_block(number, read[0])}
        return [replies.get(id(message), message) for message in history]

    def take_events(self, *, host_sent_its_own: bool = True) -> list[Json]:
        events = self._unsent if host_sent_its_own or not self._unsent else self._host_events + self._unsent
        self._unsent = []
        return events

    async def emit(self, *, host_sent_its_own: bool = True) -> None:
        """The browser gets whole texts. Of long earlier pages the chat stores an opening, until `abridge`."""
        if not (self._unsent and self._chat.is_shown_by_host):
            return
        events = self.take_events(host_sent_its_own=host_sent_its_own)
        openings = {source_id: opening_of(texts[0]) for source_id, texts in self._earlier.items()}
        kept = _with_texts(events, openings) if self._is_too_much else events
        self._store(lambda stored: stored + kept)
        await show_events(self._chat.metadata, "source", events)

    async def abridge(self, answer: str, words: list[str], in_worker: Callable[..., Awaitable[Any]]) -> None:
        """Stores, of the earlier pages, the passages that `answer` rests on. `words` led to the passages."""
        if not (self._chat.is_saved and self._is_too_much) or answer == self._abridged_for:
            return
        self._abridged_for = answer
        texts = {
            self._ids.index(source_id) + 1: "\n\n".join(parts) for source_id, parts in self._earlier.items()
        }
        with suppress(UnreadableError):  # The whole texts are stored instead.
            texts = await in_worker(abridged, texts, answer, words)
        by_id = {self._ids[number - 1]: text for number, text in texts.items()}
        self._store(partial(_with_texts, texts=by_id))

    def _store(self, edit: Callable[[list[Json]], list[Json]]) -> None:
        if self._chat.is_saved:
            self._chat.writes.add(lambda answer: {"sources": edit(answer.get("sources") or [])})

    @property
    def _is_too_much(self) -> bool:
        return sum(len(text.encode()) for texts in self._earlier.values() for text in texts) > STORED_BYTES

    def _tool_markers(self, tool_rounds: list[Json]) -> list[Json]:
        markers = []
        for name, arguments, result in tool_results(tool_rounds):
            if read := _page_in_reply(name, arguments, result):
                source, link_key = read
                markers.append(_stand_in(self._attached_ids.get(link_key, source.url)))
            elif self._chat.shows_citations:
                entries = sources_of_tool_result(name, arguments, text_of(result))
                markers += [{**entry, "document": [""] * len(entry.get("document", []))} for entry in entries]
        return markers


def _page_in_reply(tool: str, arguments: Json, reply: Json) -> tuple[Source, str] | None:
    """The source and the key of its link, if this is a reply in which our tool gave a page."""
    source = source_in_block(text_of(reply)) if tool == TOOL_NAME else None
    return (source, page_key(str(arguments.get("url")))) if source else None


def _source_ids(entries: list[Json]) -> list[str]:
    ids = (
        (metadata or {}).get("source") or (entry.get("source") or {}).get("id") or "N/A"
        for entry in entries
        for _, metadata in zip(entry.get("document", []), entry.get("metadata", []), strict=False)
    )
    return list(dict.fromkeys(ids))


def _stand_in(source_id: str) -> Json:
    return {"source": {}, "document": [""], "metadata": [{"source": source_id}]}


def _source_event(
    source_id: str, source: Source, link_key: str, spans: tuple[Span, ...], is_earlier: bool
) -> Json:
    ours = {LINK_FIELD: link_key, SPANS_FIELD: [list(span) for span in spans]} | (
        {_EARLIER_FIELD: True} if is_earlier else {}
    )
    return {
        "source": {"name": source.name, "id": source_id, "url": source.url},
        "document": [defuse_source(source.text)],
        "metadata": [{"source": source_id, "name": source.name, "external": True, **ours}],
    }


def _with_texts(sources: list[Json], texts: dict[str, str]) -> list[Json]:
    """One entry with the text from `texts` takes the place of all those of an earlier page."""
    kept, left = [], dict(texts)
    for entry in sources:
        metadata = next(iter(entry.get("metadata") or []), None) or {}
        if not (metadata.get(_EARLIER_FIELD) and metadata["source"] in texts):
            kept.append(entry)
        elif metadata["source"] in left:
            kept.append(entry | {"document": [defuse_source(left.pop(metadata["source"]))]})
    return kept
