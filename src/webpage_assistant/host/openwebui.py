"""Every import from Open WebUI, and with them what we assume of its insides.

They are made inside functions, so the rest of the package loads without the host.
"""

import re
from typing import Any

from webpage_assistant.fetching.network import Network

Json = dict[str, Any]
# The first with the source-free prompts, the list of citing tools and the external sources that we rely on.
OLDEST_HOST = "0.12.2"


def version_problem() -> str:
    from open_webui.env import VERSION

    return too_old(VERSION)


def too_old(version: str) -> str:
    running, oldest = ([int(n) for n in re.findall(r"\d+", text)[:3]] for text in (version, OLDEST_HOST))
    if running >= oldest:
        return ""
    return f"Reading linked web pages needs Open WebUI {OLDEST_HOST} or newer; this is {version}."


async def host_network() -> Network:
    from open_webui.config import WEB_FETCH_FILTER_LIST
    from open_webui.models.config import Config

    use_proxy = bool(await Config.get("web.search.trust_env"))
    return Network.from_environment(use_proxy=use_proxy, filter_list=WEB_FETCH_FILTER_LIST)


async def may_read_pages(user: Json) -> bool:
    from open_webui.models.config import Config
    from open_webui.utils.access_control import has_permission

    if user.get("role") == "admin":
        return True
    return bool(await has_permission(user["id"], "chat.web_upload", await Config.get("user.permissions")))


async def stored_branch(chat_id: str, message_id: str) -> list[Json]:
    """The stored messages from the start of the chat to `message_id`. None for an unsaved chat."""
    from open_webui.models.chats import Chats
    from open_webui.utils.chat_id import is_saved_chat_id
    from open_webui.utils.misc import get_message_list

    if not is_saved_chat_id(chat_id):
        return []
    return list(get_message_list(await Chats.get_messages_map_by_chat_id(chat_id) or {}, message_id))


async def add_sources(metadata: Json, sources: list[Json]) -> None:
    """Does what a `source` event for each would, but rewrites the stored chat once instead of each time."""
    from open_webui.models.chats import Chats
    from open_webui.socket.main import get_event_emitter
    from open_webui.utils.chat_id import is_saved_chat_id

    send = await get_event_emitter(metadata, update_db=False)
    for source in sources:
        await send({"type": "source", "data": source})
    message = metadata["chat_id"], metadata["message_id"]
    if is_saved_chat_id(metadata["chat_id"]):
        stored = await Chats.get_message_metadata(*message, "sources") or []
        await Chats.upsert_message_to_chat_by_id_and_message_id(
            *message, {"sources": stored + sources}, touch=False
        )


async def was_started_by_a_model(chat_id: str) -> bool:
    """Whether the chat's first message is an automation's or a sub-agent's prompt."""
    from open_webui.models.chats import Chats

    chat = await Chats.get_chat_by_id(chat_id)
    meta = (chat and chat.meta) or {}
    return bool(meta.get("automation_id") or (meta.get("internal") and meta.get("type") != "note"))


def is_video_link(link: str) -> bool:
    """Whether the host attaches a transcript for this link, instead of the page."""
    from open_webui.retrieval.utils import is_youtube_url

    return bool(is_youtube_url(link))


def sources_of_tool_result(name: str, arguments: Json, result: str) -> list[Json]:
    """The sources that the host has emitted for one call of a built-in tool."""
    from open_webui.utils import middleware

    if name not in middleware.CITATION_TOOL_NAMES or not result:
        return []
    return list(middleware.get_citation_source_from_tool_result(name, arguments, result))


async def with_source_context(
    request: Any, messages: list[Json], sources: list[Json], prompt: str
) -> list[Json]:
    from open_webui.utils.middleware import apply_source_context_to_messages

    return list(await apply_source_context_to_messages(request, messages, sources, prompt))


async def context_window_of(model_id: str) -> object:
    """`num_ctx` of a model, or else of the model that it is built on."""
    from open_webui.models.models import Models

    model = await Models.get_model_by_id(model_id)
    window = model and model.params.model_dump().get("num_ctx")
    if not window and model and model.base_model_id:
        base = await Models.get_model_by_id(model.base_model_id)
        window = base and base.params.model_dump().get("num_ctx")
    return window


def known_models() -> dict[str, Json]:
    from open_webui.main import app

    return dict(app.state.MODELS.items())


async def is_assistant_model(request: Any, model: Json) -> bool:
    """Whether a model is our Pipe or a profile on it, under whatever id the Pipe was installed."""
    from open_webui.utils.plugin import get_function_module_from_cache

    if not model.get("pipe"):
        return False
    function_id = ((model.get("info") or {}).get("base_model_id") or model["id"]).partition(".")[0]
    plugin, *_ = await get_function_module_from_cache(request, function_id, load_from_db=False)
    return getattr(plugin, "is_web_page_assistant", False) is True


async def may_use_model(user: Json, model: Json) -> bool:
    from open_webui.env import BYPASS_MODEL_ACCESS_CONTROL
    from open_webui.utils.models import check_model_access

    if user.get("role") == "user" and not BYPASS_MODEL_ACCESS_CONTROL:
        try:
            await check_model_access(_user_model(user), model)
        except Exception:  # The host raises a bare Exception for "no".
            return False
    return True


async def call_model(request: Any, body: Json, user: Json) -> Any:
    """A dict or a streaming response. Raises with the provider's own words if that refuses."""
    from open_webui.utils.chat import generate_chat_completion

    response = await generate_chat_completion(request, body, _user_model(user))
    if getattr(response, "status_code", 200) >= 400:
        from open_webui.utils.misc import get_response_error_detail

        raise RuntimeError(get_response_error_detail(response))
    return response


def event_stream(lines: Any) -> Any:
    from starlette.responses import StreamingResponse

    return StreamingResponse(lines, media_type="text/event-stream")


def _user_model(user: Json) -> Any:
    from open_webui.models.users import UserModel

    return UserModel(**{name: value for name, value in user.items() if name != "valves"})
