"""What a chat's other answers mean for the artifact pane."""

from webpage_assistant.cache import BoundedCache
from webpage_assistant.defusing.previews import Pane
from webpage_assistant.host.openwebui.chat import Chat
from webpage_assistant.host.openwebui.messages import text_of

_ENTRY_BYTES = 400
# By the id of a temporary chat, which is that of its tab's connection.
_unsaved = BoundedCache[Pane](10_000 * _ENTRY_BYTES, 24 * 3600)


async def pane_in(chat: Chat, earlier: list[str]) -> Pane:
    """`earlier` are this branch's. The others count too: the pane stays open when the user turns to one."""
    if chat.is_saved:
        stored = dict(await chat.stored_messages)
        stored.pop(chat.metadata["message_id"], None)
        earlier = [text_of(message) for message in stored.values() if message.get("role") == "assistant"]
    # An answer that is being written beside this one may open the pane at any moment.
    is_side_by_side = len((chat.metadata.get("user_message") or {}).get("models") or ()) > 1
    return pane_after(chat, earlier + ["```html"] * is_side_by_side)


def pane_after(chat: Chat, answers: list[str]) -> Pane:
    """Remembers it for a temporary chat, whose requests show only one branch."""
    pane = (_unsaved.get(chat.id) or Pane()).after(answers)
    if chat.has_browser and not chat.is_saved:
        _unsaved.put(chat.id, pane, _ENTRY_BYTES, str(chat.user.get("id")))
    return pane
