"""The context window that the answering model really has. A server cuts a longer prompt without a word."""

import asyncio
import logging
from dataclasses import dataclass

from webpage_assistant.host.openwebui.chat import Chat
from webpage_assistant.host.openwebui.internals import Json, load_in_ollama, side_request, stored_parameters

OLLAMA_DEFAULT_WINDOW = 4096
_LOADING_SECONDS = 300
_LONGEST_ANSWER_TOKENS = 4096
# Those that decide how Ollama loads a model. With other values, the chat would have it loaded again.
_LOADING_OPTIONS = ("num_ctx", "num_batch", "num_gpu", "main_gpu", "num_thread", "use_mmap", "use_mlock")
# As vLLM, OpenRouter, Groq, Mistral, LM Studio, llama.cpp and LiteLLM name it.
_LISTED_AS = (
    *("max_model_len", "context_length", "context_window", "max_context_length", "loaded_context_length"),
    *("n_ctx", "n_ctx_train", "max_input_tokens"),
)
log = logging.getLogger("webpage_assistant")


@dataclass(frozen=True)
class AnsweringModel:
    id: str
    # Its own system prompt, which the host adds after us.
    instructions: str = ""
    window: int | None = None
    # What the request asks for at most, if it does.
    answer_tokens: int | None = None
    # None unless it is served by Ollama.
    loading_options: Json | None = None

    @property
    def room_for_prompt(self) -> int | None:
        if self.window is None:
            return None
        answer = self.answer_tokens or min(self.window // 4, _LONGEST_ANSWER_TOKENS)
        return self.window - min(answer, self.window // 2)


async def answering_model(chat: Chat, body: Json) -> AnsweringModel:
    """For an Ollama model this also loads it, which the answer would otherwise wait for."""
    models, model_id = chat.request.app.state.MODELS, body["model"]
    entry = models.get(model_id) or {}
    base_id = (entry.get("info") or {}).get("base_model_id") or model_id
    stored = await stored_parameters(model_id)
    is_ollama = entry.get("owned_by") == "ollama"
    sent = (body.get("options") or {}) if is_ollama else body
    parameters = _with_custom(stored) | {name: value for name, value in sent.items() if value is not None}
    # The host sends a base model's own parameters only when that model is asked by name.
    stated = num_ctx_in(parameters) or (
        num_ctx_in(await stored_parameters(base_id)) if base_id != model_id else None
    )
    loading = {name: parameters[name] for name in _LOADING_OPTIONS if parameters.get(name) is not None}
    if is_ollama:
        reported = await _ollama_window(chat, base_id, loading)
    else:
        reported = window_in_listing(models.get(base_id) or {})
    asked = (
        body.get("max_tokens"),
        *map(parameters.get, ("max_completion_tokens", "max_tokens", "num_predict")),
    )
    return AnsweringModel(
        model_id,
        instructions=str(stored.get("system") or ""),
        window=min(filter(None, (stated, reported)), default=None),
        answer_tokens=next(filter(None, map(_count, asked)), None),
        loading_options=loading if is_ollama else None,
    )


def num_ctx_in(parameters: Json) -> int | None:
    return _count(_with_custom(parameters).get("num_ctx"))


def window_in_listing(entry: Json) -> int | None:
    """What an entry of an OpenAI-style model list states."""
    places = (entry, *(entry.get(name) for name in ("top_provider", "meta", "model_info")))
    counts = (_count(place.get(name)) for place in places if isinstance(place, dict) for name in _LISTED_AS)
    return min(filter(None, counts), default=None)


async def _ollama_window(chat: Chat, model_id: str, options: Json) -> int | None:
    """Asked even beside `num_ctx`, which Ollama lowers to what the model was trained for."""
    assumed = _count(options.get("num_ctx")) or OLLAMA_DEFAULT_WINDOW
    try:
        async with asyncio.timeout(_LOADING_SECONDS):
            loaded = await load_in_ollama(side_request(chat.request), chat.user, model_id, options)
    except Exception as error:  # If the model cannot be loaded at all, the answer will say why.
        log.warning("Ollama did not report the window of %s (%s)", model_id, type(error).__name__)
        return assumed
    # A model that runs elsewhere is never among the loaded ones.
    return (_count(loaded.get("context_length")) or assumed) if loaded else None


def _with_custom(parameters: Json) -> Json:
    custom = parameters.get("custom_params")
    custom = custom if isinstance(custom, dict) else {}
    return parameters | {name: _count(value) or value for name, value in custom.items()}


def _count(value: object) -> int | None:
    digits = str(value).strip()
    return int(digits) or None if digits.isdecimal() and len(digits) < 10 else None
