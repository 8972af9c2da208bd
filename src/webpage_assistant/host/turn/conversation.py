"""Which links the user has put into this chat, and what became of the earlier ones."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from webpage_assistant.cache import BoundedCache
from webpage_assistant.composing.endings import SplitAnswer, split_answer
from webpage_assistant.excerpting.dividing.spans import merged
from webpage_assistant.host.openwebui.chat import Chat
from webpage_assistant.host.openwebui.citations import web_items
from webpage_assistant.host.openwebui.internals import Json, branch_to, was_started_by_a_model
from webpage_assistant.host.openwebui.messages import text_of, user_positions
from webpage_assistant.host.turn.links import Link, Standing
from webpage_assistant.host.turn.records import Record, answers_a_model, stored_record
from webpage_assistant.links.address import shown_address
from webpage_assistant.links.finder import TypedLink, scan_links, schemeless_addresses, without_links

MAX_MESSAGE_CHARACTERS = 1_000_000
MAX_LINKS_LOOKED_AT = 100
_ATTACHED_FILES_BLOCK = re.compile(r"\A<attached_files>.*?</attached_files>\s*", re.S)
_COMPACTION_MARK = "[CONVERSATION SUMMARY]"

# A user's message, and what its answer made of the links. None where that is not known.
Exchange = tuple[Json, Record | None]


@dataclass(frozen=True)
class Conversation:
    # Those of this message, then the earlier ones, newest first.
    links: list[Link] = field(default_factory=list)
    # The message less its links, and the exchange before it.
    question: str = ""
    last_question: str = ""
    last_answer: str = ""
    # Of this message: links that are not even looked at, being so many, and addresses without a scheme.
    surplus: list[str] = field(default_factory=list)
    schemeless: list[str] = field(default_factory=list)
    # Why the links of this message are not opened at all.
    is_too_long: bool = False
    is_model_written: bool = False
    # The answer so far, after Continue or after the user has approved a tool call.
    continued: Json = field(default_factory=dict)
    earlier_answers: list[SplitAnswer] = field(default_factory=list)
    # Under which this answer's record is remembered, if the chat is not saved.
    memory_key: bytes = b""

    @property
    def has_refused_links(self) -> bool:
        return self.is_too_long or self.is_model_written


def mentions_links(messages: list[Json], attachments: list[Json]) -> bool:
    """Needs nothing of the host."""
    texts = (_typed_text(messages[position]) for position in user_positions(messages))
    return bool(attachments) or any(map(_has_links, texts))


async def conversation_of(
    chat: Chat, messages: list[Json], attachments: list[Json], memory: BoundedCache[Record]
) -> Conversation | None:
    """None if the chat has no links. `messages` must be as typed, with no file or page text in them yet."""
    metadata, positions = chat.metadata, user_positions(messages)
    if not positions:
        return None
    message = metadata.get("user_message") or {**messages[positions[-1]], "files": attachments}
    text = _typed_text(message)
    previous, last = (_typed_text(messages[position]) for position in (positions * 2)[-2:])
    if metadata.get("user_message") and previous == text != last:
        text += f"\n{last}"  # What the user typed into a Regenerate request.
    is_too_long = len(text) > MAX_MESSAGE_CHARACTERS
    is_model_written = bool(
        metadata.get("internal") or metadata.get("automation_id") or _is_internal(message)
    )
    searched = "" if is_too_long or is_model_written else text
    typed, schemeless = scan_links(searched), schemeless_addresses(searched)
    is_refused = not searched and _has_links(text)
    is_compacted = _COMPACTION_MARK in text_of(messages[0])
    history = messages[: positions[-1]]
    has_past = is_compacted or (len(positions) > 1 and mentions_links(history, attachments))
    new = _by_page(typed, web_items(message.get("files")), Standing.NEW)
    if not (new or attachments or schemeless or is_refused or has_past):
        return None

    *earlier_keys, memory_key = _memory_keys(chat, [messages[position] for position in positions])
    exchanges = await _stored_exchanges(chat) if has_past else []
    if exchanges is None:
        exchanges = [
            (messages[at], memory.get(key)) for at, key in zip(positions, earlier_keys, strict=False)
        ]
    links = links_after(exchanges, new, attachments)
    if continued := await _continued_answer(chat, messages):
        _resume(links, stored_record(continued) if chat.is_saved else memory.get(memory_key) or Record())
    answers = [split_answer(text_of(earlier)) for earlier in history if earlier.get("role") == "assistant"]
    return Conversation(
        links,
        question=without_links(text) if searched else text[:MAX_MESSAGE_CHARACTERS],
        last_question=without_links(previous[:MAX_MESSAGE_CHARACTERS]) if len(positions) > 1 else "",
        last_answer=answers[-1].own if answers and history[-1].get("role") == "assistant" else "",
        surplus=[link.address for link in typed[MAX_LINKS_LOOKED_AT:]],
        schemeless=schemeless,
        is_too_long=is_refused and is_too_long,
        is_model_written=is_refused and not is_too_long,
        continued=continued,
        earlier_answers=answers,
        memory_key=memory_key,
    )


def links_after(exchanges: list[Exchange], new: dict[str, Link], attachments: list[Json]) -> list[Link]:
    """`attachments` are all `#` pages: the host sends each again on every turn, until the user removes it."""
    attached = _by_page([], attachments[::-1], Standing.UNKNOWN)
    links, latest = dict(attached), {}
    for message, record in exchanges:
        standing = Standing.UNOPENED if record else Standing.UNKNOWN
        typed = scan_links(text) if len(text := _typed_text(message)) <= MAX_MESSAGE_CHARACTERS else []
        if not _is_internal(message) and (
            pasted := _by_page(typed, web_items(message.get("files")), standing)
        ):
            links, latest = _pasted_again(pasted, links), pasted
        if record:
            _apply(record, links)
    for key, link in links.items():
        link.attachment = attached[key].attachment if key in attached else None
        link.fragments = link.fragments * (not link.was_shown)
        if link.standing == Standing.UNOPENED and (key in latest or link.attachment):
            link.standing = Standing.PENDING
    return list(_pasted_again(new, links).values())


def _pasted_again(pasted: dict[str, Link], links: dict[str, Link]) -> dict[str, Link]:
    """Pasting a link again puts it first, and forgets its failure."""
    for key, link in pasted.items():
        if before := links.get(key):
            link.was_shown, link.last_shown, link.seen = before.was_shown, before.last_shown, before.seen
            link.attachment = link.attachment or before.attachment
            if before.standing == Standing.READ and link.standing != Standing.NEW:
                link.standing = Standing.READ
    return pasted | {key: link for key, link in links.items() if key not in pasted}


def _apply(record: Record, links: dict[str, Link]) -> None:
    for key, spans in record.read.items():
        if link := links.get(key):
            link.standing, link.result, link.was_shown = Standing.READ, None, True
            link.last_shown = spans or link.last_shown
            link.seen = tuple(merged(link.seen + spans))
    failures = {shown_address(failure.url): failure for failure in record.failures}
    for link in links.values() if failures else ():
        if failure := failures.get(shown_address(link.address)):
            link.standing, link.result = Standing.FAILED, replace(failure, url=link.address)


def _resume(links: list[Link], record: Record) -> None:
    """A continued answer keeps its pages and numbers, and still owes the user its failures."""
    before = {link: (link.seen, link.result) for link in links}
    _apply(record, {link.key: link for link in links})
    for link, (seen, result) in before.items():
        link.seen, link.is_news = seen, link.failure is not None and link.result is not result


async def _stored_exchanges(chat: Chat) -> list[Exchange] | None:
    branch = branch_to(chat.metadata.get("user_message_id") or "", await chat.stored_messages)
    if not branch:
        return None
    not_typed = {answer.get("parentId") for answer in branch if answers_a_model(answer)}
    if mentions_links(branch[:1], []) and await was_started_by_a_model(chat.id):
        not_typed.add(branch[0].get("id"))
    return [
        (message, Record()) if message.get("role") == "user" else ({}, stored_record(message))
        for message in branch[:-1]
        if message.get("id") not in not_typed
    ]


async def _continued_answer(chat: Chat, messages: list[Json]) -> Json:
    if not (answer_id := chat.metadata.get("assistant_message_id")):
        return {}
    candidates = branch_to(answer_id, await chat.stored_messages) or messages
    return next((message for message in reversed(candidates) if message.get("role") == "assistant"), {})


def _memory_keys(chat: Chat, user_messages: list[Json]) -> Iterator[bytes]:
    """An API caller's chat has no id, so it is known by its user, its profile and what was typed so far."""
    digest = hashlib.sha256(f"{chat.user.get('id')} {chat.id or chat.profile.get('id')}".encode())
    for message in user_messages:
        digest.update(b"\0" + _typed_text(message).encode(errors="replace"))
        yield digest.digest()


def _by_page(typed: list[TypedLink], items: list[Json], standing: Standing) -> dict[str, Link]:
    links = [Link(link.address, standing, link.alternatives) for link in typed[:MAX_LINKS_LOOKED_AT]]
    pages: dict[str, Link] = {}
    for link in [*links, *(Link(item["url"], standing, attachment=item) for item in items)]:
        first = pages.setdefault(link.key, link)
        first.attachment = first.attachment or link.attachment
        first.fragments += tuple(filter(None, [link.address.partition("#")[2]]))
    return pages


def _has_links(text: str) -> bool:
    return "://" in text or "www." in text if len(text) > MAX_MESSAGE_CHARACTERS else bool(scan_links(text))


def _typed_text(message: Json) -> str:
    return _ATTACHED_FILES_BLOCK.sub("", text_of(message))


def _is_internal(message: Json) -> bool:
    return bool((message.get("meta") or {}).get("internal"))
