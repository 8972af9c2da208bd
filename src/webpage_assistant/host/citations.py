"""Keeps the numbers in the prompt and the chips in the browser in step.

The browser numbers sources in the order in which they reach it. The host numbers its own by their order
in `metadata["sources"]`, followed by those of its built-in tools. So each of our sources takes the next
free number, is emitted at that point in the order, and leaves an empty stand-in in the host's list.
"""

import re

from webpage_assistant.composing.prompt import TOOL_NAME, Source, source_in_block
from webpage_assistant.defusing.defuser import defuse_source
from webpage_assistant.host.attachments import is_web_item
from webpage_assistant.host.chat import Chat
from webpage_assistant.host.conversation import SOURCE_LINK_FIELD
from webpage_assistant.host.messages import text_of, tool_results
from webpage_assistant.host.openwebui import Json, add_sources, sources_of_tool_result
from webpage_assistant.links.address import page_key

STAND_IN_TAG = re.compile(r'<source id="\d+"></source>\n?')


class Citations:
    def __init__(self, chat: Chat, sent_before: list[Json]) -> None:
        """`sent_before`: the sources of an answer that is continued. The host's own would overwrite them."""
        self._chat = chat
        self._host_list: list[Json] = chat.metadata.setdefault("sources", [])
        self._host_events = list(self._host_list)
        self._ids = _source_ids(self._host_list or sent_before)
        self._unsent: list[Json] = []
        self._emitted: set[Source] = set()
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

    def host_context(self, tool_rounds: list[Json]) -> list[Json]:
        """What the host's own source context should hold, if anything."""
        entries = self._host_list + self._tool_markers(tool_rounds)
        return entries if any(entry.get("source") for entry in entries) else []

    def follow_tool_calls(self, tool_rounds: list[Json]) -> None:
        """Counts the sources that the tool calls of this answer have emitted."""
        self._ids = list(dict.fromkeys(self._ids + _source_ids(self._tool_markers(tool_rounds))))

    def cite(self, source: Source, link_key: str, *, adds_text: bool = False) -> int:
        """The source's number. `adds_text`: the dialog shows this text beside the page's earlier ones."""
        source_id = self._attached_ids.get(link_key, source.url)
        is_new = source_id not in self._ids
        if is_new:
            self._ids.append(source_id)
        listed = _source_ids(self._host_list)
        self._host_list += [_stand_in(known) for known in self._ids if known not in listed]
        if is_new or (adds_text and source not in self._emitted):
            self._emitted.add(source)
            self._unsent.append(_source_event(source_id, source, link_key))
        number = self._ids.index(source_id) + 1
        self.cited.setdefault(number, source)
        return number

    def take_events(self, *, host_sent_its_own: bool = True) -> list[Json]:
        events = self._unsent if host_sent_its_own or not self._unsent else self._host_events + self._unsent
        self._unsent = []
        return events

    async def emit(self, *, host_sent_its_own: bool = True) -> None:
        if self._unsent and self._chat.host_runs_tools:
            await add_sources(self._chat.metadata, self.take_events(host_sent_its_own=host_sent_its_own))

    def _tool_markers(self, tool_rounds: list[Json]) -> list[Json]:
        markers = []
        for name, arguments, result in tool_results(tool_rounds):
            if read := page_in_reply(name, arguments, result):
                source, link_key = read
                markers.append(_stand_in(self._attached_ids.get(link_key, source.url)))
            elif self._chat.shows_citations:
                entries = sources_of_tool_result(name, arguments, text_of(result))
                markers += [{**entry, "document": [""] * len(entry.get("document", []))} for entry in entries]
        return markers


def page_in_reply(tool: str, arguments: Json, reply: Json) -> tuple[Source, str] | None:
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


def _source_event(source_id: str, source: Source, link_key: str) -> Json:
    return {
        "source": {"name": source.name, "id": source_id, "url": source.url},
        # The source dialog renders Markdown, and cuts it at any point, even inside code.
        "document": [defuse_source(source.text)],
        "metadata": [
            {"source": source_id, "name": source.name, "external": True, SOURCE_LINK_FIELD: link_key}
        ],
    }
