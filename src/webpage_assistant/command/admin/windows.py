"""A model's context window, as far as Open WebUI's API shows it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from webpage_assistant.command.admin.installation import Installation
from webpage_assistant.command.admin_api import AdminApi, RefusedError
from webpage_assistant.host.openwebui.internals import Json
from webpage_assistant.host.openwebui.windows import num_ctx_in, window_in_listing

_SET_NUM_CTX = "Set num_ctx to 16384 or more under Advanced Params"
_FOR_OLLAMA = (
    f"{_SET_NUM_CTX} of the profile (Workspace → Models), or start Ollama with OLLAMA_CONTEXT_LENGTH=16384."
)


@dataclass(frozen=True)
class Window:
    tokens: int | None
    source: str
    way_to_raise: str


@dataclass
class Windows:
    api: AdminApi
    installation: Installation

    def of(self, profile_id: str, model_id: str) -> Window:
        """For a profile whose answers `model_id` writes."""
        records, name_of = self.installation.records, self.installation.name_of
        # In the host's order. It never applies the parameters of the model that a profile is built on.
        places = (
            (name_of(profile_id), records.get(profile_id, {}).get("params")),
            ("the defaults for all models", self._default_params),
            (name_of(model_id), records.get(model_id, {}).get("params")),
        )
        for place, params in places:
            if tokens := num_ctx_in(params or {}):
                return Window(tokens, f"num_ctx of {place}", f"{_SET_NUM_CTX} of {place}.")
        served = self.installation.with_bases(model_id)[-1]
        model = self.installation.models.get(served, {})
        if model.get("owned_by") == "ollama":
            if tokens := self._loaded.get(served) or self._in_modelfile(served):
                return Window(tokens, "as Ollama reports", _FOR_OLLAMA)
            return Window(
                None, "Ollama reports it once the model is loaded, and it is often 4,096", _FOR_OLLAMA
            )
        if tokens := window_in_listing(model):
            return Window(tokens, "as the model's server lists", "Start the server with a larger context.")
        return Window(
            None,
            "the model's server does not state it",
            "If it is below Maximum Input Tokens, lower that valve to fit.",
        )

    @cached_property
    def _default_params(self) -> Json:
        return self.api.call("/api/v1/configs/models").get("DEFAULT_MODEL_PARAMS") or {}

    @cached_property
    def _loaded(self) -> dict[str, int | None]:
        return {
            model["model"]: model.get("context_length") for model in self.api.call("/ollama/api/ps")["models"]
        }

    def _in_modelfile(self, model_id: str) -> int | None:
        with suppress(RefusedError):
            parameters = self.api.call("/ollama/api/show", {"model": model_id}).get("parameters") or ""
            if found := re.search(r"^num_ctx +(\d+)", parameters, re.M):
                return int(found[1])
        return None
