"""Every import from Open WebUI, and with them what we assume of its insides.

They are made when used, so the rest of the package loads without the host.
"""

import re
import sys
from collections.abc import Callable, MutableMapping
from dataclasses import dataclass
from importlib import import_module
from operator import attrgetter
from types import FrameType
from typing import Any

from webpage_assistant.catalogue.problems import HOST_TOO_OLD, PLUGIN_TOO_OLD
from webpage_assistant.fetching.network import Network

Json = dict[str, Any]
# From a stored message to the fields that change.
Edit = Callable[[Json], Json]
# The first with the source-free prompts, the list of citing tools and the external sources that we rely on.
OLDEST_HOST = "0.12.2"


@dataclass(frozen=True)
class _Internal:
    module: str
    name: str

    @property
    def value(self) -> Any:
        return attrgetter(self.name)(import_module(f"open_webui.{self.module}"))

    def __call__(self, *arguments: object, **options: object) -> Any:
        return self.value(*arguments, **options)


_NEEDED: list[_Internal] = []


def _needed(module: str, name: str) -> _Internal:
    """Something without which no link can be read."""
    _NEEDED.append(_Internal(module, name))
    return _NEEDED[-1]


_FILTER_LIST = _needed("config", "WEB_FETCH_FILTER_LIST")
_BYPASSES_ACCESS = _needed("env", "BYPASS_MODEL_ACCESS_CONTROL")
_CITING_TOOLS = _needed("utils.middleware", "CITATION_TOOL_NAMES")
_setting = _needed("models.config", "Config.get")
_user_model = _needed("models.users", "UserModel")
_model_entry = _needed("models.models", "Models.get_model_by_id")
_chat_entry = _needed("models.chats", "Chats.get_chat_by_id")
_chat_messages = _needed("models.chats", "Chats.get_messages_map_by_chat_id")
_locked_message = _needed("models.chats", "Chats.edit_message_output")
_branch_to = _needed("utils.misc", "get_message_list")
_error_detail = _needed("utils.misc", "get_response_error_detail")
_has_permission = _needed("utils.access_control", "has_permission")
_check_model_access = _needed("utils.models", "check_model_access")
_loaded_function = _needed("utils.plugin", "get_function_module_from_cache")
_event_emitter = _needed("socket.main", "get_event_emitter")
_generate = _needed("utils.chat", "generate_chat_completion")
_tool_sources = _needed("utils.middleware", "get_citation_source_from_tool_result")
with_source_context = _needed("utils.middleware", "apply_source_context_to_messages")
is_saved_chat = _needed("utils.chat_id", "is_saved_chat_id")


def host_problem() -> str:
    """Why links cannot be read on this host, if so. All else here may count on an empty answer."""
    from open_webui.env import VERSION

    if problem := too_old(VERSION):
        return problem
    for internal in _NEEDED:
        try:
            _ = internal.value
        except (ImportError, AttributeError):
            return PLUGIN_TOO_OLD.format(version=VERSION, name=internal.name)
    return ""


def too_old(version: str) -> str:
    running, oldest = ([int(n) for n in re.findall(r"\d+", text)[:3]] for text in (version, OLDEST_HOST))
    return "" if running >= oldest else HOST_TOO_OLD.format(oldest=OLDEST_HOST, version=version)


async def host_network() -> Network:
    use_proxy = bool(await _setting("web.search.trust_env"))
    return Network.from_environment(use_proxy=use_proxy, filter_list=_FILTER_LIST.value)


async def may_read_pages(user: Json) -> bool:
    if user.get("role") == "admin":
        return True
    return bool(await _has_permission(user["id"], "chat.web_upload", await _setting("user.permissions")))


def dict_of_all_replicas(name: str) -> MutableMapping[str, Any] | None:
    """A dictionary of JSON values in the host's Redis. None where the host runs as one process."""
    from open_webui import env
    from open_webui.socket import main

    if env.WEBSOCKET_MANAGER != "redis":
        return None
    shared: MutableMapping[str, Any] = main.RedisDict(
        f"{env.REDIS_KEY_PREFIX}:{name}",
        env.WEBSOCKET_REDIS_URL,
        main.ws_sentinels,
        env.WEBSOCKET_REDIS_CLUSTER,
    )
    return shared


# Chats.


async def stored_messages(chat_id: str) -> dict[str, Json]:
    """By their ids, on all branches. An unsaved chat has none."""
    return dict(await _chat_messages(chat_id) or {}) if is_saved_chat(chat_id) else {}


def branch_to(message_id: str, messages: dict[str, Json]) -> list[Json]:
    """From the start of the chat."""
    return list(_branch_to(messages, message_id))


async def was_started_by_a_model(chat_id: str) -> bool:
    """Whether the chat's first message is an automation's or a sub-agent's prompt."""
    chat = await _chat_entry(chat_id)
    meta = (chat and chat.meta) or {}
    return bool(meta.get("automation_id") or (meta.get("internal") and meta.get("type") != "note"))


async def show_events(metadata: Json, kind: str, events: list[Json]) -> None:
    """Sends them to the browser, and stores nothing."""
    send = await _event_emitter(metadata, update_db=False)
    for event in events:
        await send({"type": kind, "data": event})


async def edit_stored_answer(metadata: Json, edits: list[Edit]) -> None:
    """In one transaction, so that nothing is lost which the host or another plugin stores meanwhile."""
    async with _locked_message(metadata["chat_id"], metadata["message_id"]) as message:
        for edit in edits if message else ():
            message.update(edit(message))


def output_being_continued() -> list[Json]:
    """The items to which the host is about to add, after Continue. Call it from within the answer's stream.

    The host copies them before a Pipe runs, and in a temporary chat before any plugin does.
    """
    return list(_of_the_stream("prior_output") or [])


def output_reader() -> Callable[[], list[Json]] | None:
    """Gives the answer's items as the host has them, also after Stop. Call it from within the stream."""
    reader: Callable[[], list[Json]] | None = _of_the_stream("full_output")
    return reader


def _of_the_stream(name: str) -> Any:
    """The host hands its copy of the answer to no hook, so only its own frame holds it."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "response_handler":
        frame = frame.f_back
    return frame.f_locals.get(name) if frame else None


def sources_of_tool_result(name: str, arguments: Json, result: str) -> list[Json]:
    """The sources that the host has emitted for one call of a built-in tool."""
    return list(_tool_sources(name, arguments, result)) if name in _CITING_TOOLS.value and result else []


# Models.


def known_models() -> dict[str, Json]:
    from open_webui.main import app

    return dict(app.state.MODELS.items())


async def stored_parameters(model_id: str) -> Json:
    entry = await _model_entry(model_id)
    return dict(entry.params.model_dump()) if entry else {}


async def is_assistant_model(request: Any, model: Json) -> bool:
    """Whether a model is our Pipe or a profile on it, under whatever id the Pipe was installed."""
    if not model.get("pipe"):
        return False
    function_id = ((model.get("info") or {}).get("base_model_id") or model["id"]).partition(".")[0]
    plugin, *_ = await _loaded_function(request, function_id, load_from_db=False)
    return getattr(plugin, "is_web_page_assistant", False) is True


async def may_use_model(user: Json, model: Json) -> bool:
    if user.get("role") == "user" and not _BYPASSES_ACCESS.value:
        try:
            await _check_model_access(_as_user(user), model)
        except Exception:  # The host raises a bare Exception for "no".
            return False
    return True


async def call_model(request: Any, body: Json, user: Json, **options: bool) -> Any:
    """A dict or a streaming response. Raises with the provider's own words if that refuses."""
    response = await _generate(request, body, _as_user(user), **options)
    if getattr(response, "status_code", 200) >= 400:
        raise RuntimeError(_error_detail(response))
    return response


def event_stream(lines: Any) -> Any:
    from starlette.responses import StreamingResponse

    return StreamingResponse(lines, media_type="text/event-stream")


def side_request(request: Any) -> Any:
    """For a call of our own. The host notes each call's options on the request, which other answers share."""
    from starlette.requests import Request

    state = dict(request.scope.get("state") or {})
    state["metadata"] = dict(state.get("metadata") or {})
    return Request({**request.scope, "state": state})


# What the rest needs may be missing. Its callers then do without.


async def query_task(models: Any, model_id: str) -> Json | None:
    """The start of a request to the host's task model. None where the host asks it for no queries."""
    from open_webui.routers.tasks import apply_task_model_params, get_task_model_generation_config

    if not await _setting("task.query.retrieval.enable"):
        return None
    task_model, parameters = await get_task_model_generation_config(model_id, models)
    body = {"model": task_model, "stream": False, "metadata": {"task": "query_generation"}}
    return dict(apply_task_model_params(body, models, task_model, parameters))


async def load_in_ollama(request: Any, user: Json, model_id: str, options: Json) -> Json | None:
    """Loads a model as a chat with these options would. Returns its entry among the loaded models."""
    from open_webui.routers import ollama

    url, index = await ollama.get_ollama_url(request, model_id)
    configs = await _setting("ollama.api_configs", {})
    config = ollama.resolve_api_config(configs, index, url)
    name = ollama.strip_provider_model_prefix(model_id, config.get("prefix_id"))
    access = {"key": ollama.get_api_key(index, url, configs), "user": _as_user(user), "api_config": config}
    loading = ollama.JSONCodec.dumps({"model": name, "options": options, "stream": False})
    await ollama.send_request(f"{url}/api/generate", payload=loading, request=request, **access)
    loaded = await ollama.send_request(f"{url}/api/ps", "GET", request=request, **access)
    return next((entry for entry in loaded["models"] if entry.get("model") == name), None)


def is_video_link(link: str) -> bool:
    """Whether the host has a transcript for such a link."""
    try:
        from open_webui.retrieval.loaders.youtube import _parse_video_id
    except ImportError:
        return False
    return _parse_video_id(link) is not None


async def transcript_loader(link: str) -> Any:
    """Its `load` blocks, and raises from the transcript library's own error."""
    from open_webui.retrieval.loaders.youtube import YoutubeLoader

    language, proxy = (
        await _setting("rag.youtube_loader_language"),
        await _setting("rag.youtube_loader_proxy_url"),
    )
    return YoutubeLoader(link, language=language, proxy_url=proxy)


def _as_user(user: Json) -> Any:
    return _user_model(**{name: value for name, value in user.items() if name != "valves"})
