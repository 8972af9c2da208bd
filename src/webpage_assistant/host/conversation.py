"""Which links the user has put into this chat, and what became of the earlier ones."""

import re
from dataclasses import dataclass, field

from webpage_assistant.catalogue.causes import REASON_LABELS, Reason
from webpage_assistant.composing.notes import unread_in_note
from webpage_assistant.host.attachments import web_items
from webpage_assistant.host.messages import text_of, user_positions
from webpage_assistant.host.openwebui import Json, stored_branch, was_started_by_a_model
from webpage_assistant.links.address import page_key, shown_address
from webpage_assistant.links.finder import find_links

MAX_MESSAGE_CHARACTERS = 1_000_000
MAX_LINKS_LOOKED_AT = 100
# Stored with our sources and statuses. Later releases must go on reading both.
SOURCE_LINK_FIELD = "linked_as"
STATUS_UNREAD_FIELD = "unread"

_ATTACHED_FILES_BLOCK = re.compile(r"\A<attached_files>.*?</attached_files>\s*", re.S)
_COMPACTION_MARK = "[CONVERSATION SUMMARY]"


@dataclass
class Link:
    address: str
    attachment: Json | None = None
    was_read: bool = False
    # A stored source says so; otherwise `was_read` is only assumed.
    has_source: bool = False
    # The label of the reason, if an earlier answer reported the link as unread.
    failed_as: str = ""

    def __post_init__(self) -> None:
        self.key = page_key(self.address)


@dataclass(frozen=True)
class ChatLinks:
    question: str = ""
    new: list[Link] = field(default_factory=list)
    # Newest first.
    earlier: list[Link] = field(default_factory=list)
    # Links of this message that are not even looked at, being so many.
    surplus: list[str] = field(default_factory=list)
    # Why the links of this message are not opened at all.
    refusal: str = ""
    # The answer so far, after Continue or after the user has approved a tool call.
    continued: Json = field(default_factory=dict)

    @property
    def failed_in_continued(self) -> list[Link]:
        unread = _unread_in(self.continued)
        return [link for link in self.new + self.earlier if unread and shown_address(link.address) in unread]

    @property
    def are_in_play(self) -> bool:
        """A declined link counts, because the host's own tools could otherwise open it."""
        declined = REASON_LABELS[Reason.NOT_ALLOWED]
        return bool(self.new) or any(
            link.has_source or link.failed_as in ("", declined) for link in self.earlier
        )


async def links_of_chat(metadata: Json, messages: list[Json], attachments: list[Json]) -> ChatLinks:
    """`messages` must be as the user typed them, with no file or page text in them yet."""
    positions = user_positions(messages)
    if not positions:
        return ChatLinks()
    message = metadata.get("user_message") or {**messages[positions[-1]], "files": attachments}
    question = _typed_text(message)
    previous, last = (_typed_text(messages[position]) for position in (positions * 2)[-2:])
    if metadata.get("user_message") and previous == question != last:
        question += f"\n{last}"  # What the user typed into a Regenerate request.
    typed, refusal = _typed_links(question), _refusal_of(question, message, metadata)
    for address in typed[:MAX_LINKS_LOOKED_AT]:
        question = question.replace(address, " ")
    typed = [] if refusal else typed
    new = _by_page([*map(Link, typed[:MAX_LINKS_LOOKED_AT]), *_attached_links(message)])
    earlier = await _links_of_history(metadata, messages[: positions[-1]], has_attachments=bool(attachments))

    # The host sends every `#` page again on each turn, until the user removes it from the chat.
    for link in reversed(_attached_links({"files": attachments})):
        known = new.get(link.key) or earlier.setdefault(link.key, link)
        known.attachment, known.was_read = link.attachment, link.key not in new
    continued = await _continued_answer(metadata, messages)
    _note_outcomes(continued, earlier | new)
    older = [link for key, link in earlier.items() if key not in new]
    return ChatLinks(question, list(new.values()), older, typed[MAX_LINKS_LOOKED_AT:], refusal, continued)


def _refusal_of(question: str, message: Json, metadata: Json) -> str:
    if len(question) > MAX_MESSAGE_CHARACTERS and ("://" in question or "www." in question):
        return f"the message is over {MAX_MESSAGE_CHARACTERS:,} characters"
    is_model_written = metadata.get("internal") or metadata.get("automation_id") or _is_internal(message)
    return "this message was not typed by a person" if is_model_written and _typed_links(question) else ""


async def _links_of_history(metadata: Json, history: list[Json], *, has_attachments: bool) -> dict[str, Link]:
    """The database is asked only if the request hints at earlier links, or has lost its older messages."""
    links = _earlier_links(history, is_stored=False)
    is_compacted = any(_COMPACTION_MARK in text_of(message) for message in history[:1])
    if not (links or is_compacted or (has_attachments and user_positions(history))):
        return links
    chat_id = metadata.get("chat_id") or ""
    branch = await stored_branch(chat_id, metadata.get("user_message_id") or "")
    if not branch:
        return links
    if _earlier_links(branch[:1], is_stored=True) and await was_started_by_a_model(chat_id):
        branch = branch[1:]
    return _earlier_links(branch[:-1], is_stored=True)


async def _continued_answer(metadata: Json, messages: list[Json]) -> Json:
    if not (answer_id := metadata.get("assistant_message_id")):
        return {}
    candidates = await stored_branch(metadata.get("chat_id") or "", answer_id) or messages
    return next((message for message in reversed(candidates) if message.get("role") == "assistant"), {})


def _earlier_links(history: list[Json], *, is_stored: bool) -> dict[str, Link]:
    """Without stored sources, every link counts as read unless a note says otherwise."""
    links: dict[str, Link] = {}
    for message in history:
        if message.get("role") == "user" and not _is_internal(message):
            typed = _typed_links(_typed_text(message))[:MAX_LINKS_LOOKED_AT]
            pasted = _by_page([*map(Link, typed), *(Link(link.address) for link in _attached_links(message))])
            for key, link in pasted.items():
                pasted_before = links.pop(key, link)
                link.was_read = pasted_before.was_read or not is_stored
            links = pasted | links
        elif message.get("role") == "assistant" and links:
            _note_outcomes(message, links)
    return links


def _note_outcomes(answer: Json, links: dict[str, Link]) -> None:
    for source in answer.get("sources") or []:
        for metadata in source.get("metadata") or []:
            if link := links.get((metadata or {}).get(SOURCE_LINK_FIELD, "")):
                link.was_read = link.has_source = True
    unread = _unread_in(answer)
    for link in links.values() if unread else ():
        link.failed_as = unread.get(shown_address(link.address), link.failed_as)


def _unread_in(answer: Json) -> dict[str, str]:
    """The label of each address that an answer could not read."""
    unread = unread_in_note(text_of(answer))
    for status in answer.get("statusHistory") or []:
        unread |= status.get(STATUS_UNREAD_FIELD) or {}
    return unread


def _attached_links(message: Json) -> list[Link]:
    return [Link(item["url"], item) for item in web_items(message.get("files"))]


def _by_page(links: list[Link]) -> dict[str, Link]:
    pages: dict[str, Link] = {}
    for link in links:
        first = pages.setdefault(link.key, link)
        first.attachment = first.attachment or link.attachment
    return pages


def _typed_links(text: str) -> list[str]:
    return find_links(text) if len(text) <= MAX_MESSAGE_CHARACTERS else []


def _typed_text(message: Json) -> str:
    return _ATTACHED_FILES_BLOCK.sub("", text_of(message))


def _is_internal(message: Json) -> bool:
    return bool((message.get("meta") or {}).get("internal"))
