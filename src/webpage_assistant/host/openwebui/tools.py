"""The tools on offer in one request."""

from collections.abc import Callable, Iterable

from webpage_assistant.host.openwebui.internals import Json

FETCH_TOOL = "fetch_url"
SEARCH_TOOL = "search_web"
# The built-in tools that stay while pages are in the chat, most useful first. None takes an address, starts
# other work, or writes what a later chat would read. One that a newer host adds is not among them.
SAFE_BUILT_IN_TOOLS = (
    *("search_tools", "call_tool"),
    *("query_knowledge_files", "query_chat_files", "view_file", "view_knowledge_file", "kb_exec"),
    *(SEARCH_TOOL, "execute_code", "generate_image"),
    *(
        "list_knowledge",
        "grep_knowledge_files",
        "search_knowledge_files",
        "list_chat_files",
        "grep_chat_files",
    ),
    *("query_knowledge_bases", "search_knowledge_bases", "list_knowledge_bases"),
    *("view_skill", "read_skill_file", "grep_skill_files"),
    *("search_memories", "list_memories", "list_memory_paths", "read_memory_path"),
    *("get_current_timestamp", "calculate_timestamp", "ask_user", "create_tasks", "update_task"),
    *("search_notes", "view_note", "search_chats", "view_chat", "search_calendar_events", "list_automations"),
    *("search_channels", "search_channel_messages", "view_channel_message", "view_channel_thread"),
)


def built_in_tools(metadata: Json) -> set[str]:
    """As opposed to the admin's own, and to those that an API caller sends."""
    tools = metadata.get("tools") or {}
    return {name for name, tool in tools.items() if str(tool.get("tool_id")).startswith("builtin:")}


def tools_in(body: Json) -> dict[str, Json]:
    return {str((tool.get("function") or tool).get("name")): tool for tool in body.get("tools") or []}


def withhold_tools(body: Json, metadata: Json, names: Iterable[str]) -> None:
    """Edits the metadata's collections in place: a Pipe's copy shares them with the host's tool loop."""
    if not (withheld := set(names)):
        return
    for name in withheld:
        metadata.get("tools", {}).pop(name, None)
    if deferred := metadata.get("deferred_tools"):
        deferred[:] = [name for name in deferred if name not in withheld]
    body["tools"] = [tool for name, tool in tools_in(body).items() if name not in withheld]
    if not body["tools"]:
        del body["tools"]
        body.pop("tool_choice", None)


def offer_tool(body: Json, metadata: Json, spec: Json, function: Callable[..., object]) -> None:
    name = spec["name"]
    metadata.setdefault("tools", {})[name] = {
        "spec": spec,
        "callable": function,
        "type": "builtin",
        "tool_id": name,
    }
    body["tools"] = list((tools_in(body) | {name: {"type": "function", "function": spec}}).values())
