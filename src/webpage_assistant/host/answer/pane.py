"""What a chat's other answers mean for the artifact pane.

Those on other branches count too: the pane stays open when the user turns from one answer to another.
"""

from webpage_assistant.cache import BoundedCache
from webpage_assistant.defusing.previews import Pane
from webpage_assistant.host.openwebui.chat import Chat
from webpage_assistant.host.openwebui.internals import stored_messages
from webpage_assistant.host.openwebui.messages import text_of

_ENTRY_BYTES = 400
# By the id of a temporary chat, which is that of its tab's connection.
_unsaved = BoundedCache[Pane](10_000 * _ENTRY_BYTES, 24 * 3600)


async def pane_in(chat: Chat, earlier: list[str]) -> Pane:
    """`earlier` are the answers on this branch."""
    if chat.is_saved:
        stored = await stored_messages(chat.id)
        stored.pop(chat.metadata["message_id"], None)
        earlier = [text_of(message) for message in stored.values() if message.get("role") == "assistant"]
    # An answer that is being written beside this one may open the pane at any moment.
    is_side_by_side = len((chat.metadata.get("user_message") or {}).get("models") or ()) > 1
    return _with_remembered(chat, Pane(may_be_open=is_side_by_side).after(earlier))


def note_answer(chat: Chat, answer: str) -> None:
    """In a temporary chat, no request on another branch would show it."""
    if not chat.is_saved:
        _with_remembered(chat, Pane().after([answer]))


def _with_remembered(chat: Chat, pane: Pane) -> Pane:
    if chat.has_browser and not chat.is_saved:
        key = chat.user.get("id"), chat.id
        pane |= _unsaved.get(key) or pane
        _unsaved.put(key, pane, _ENTRY_BYTES, str(key[0]))
    return pane
