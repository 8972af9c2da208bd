"""What an Open WebUI holds of functions and models, whichever admin owns them."""

from dataclasses import dataclass
from typing import Self

from webpage_assistant.command.admin_api import AdminApi
from webpage_assistant.host.openwebui.internals import Json
from webpage_assistant.host.valves.plugins import FILTER_ID, PIPE_ID, can_answer


def function_path(function_id: str) -> str:
    return f"/api/v1/functions/id/{function_id}"


@dataclass(frozen=True)
class Installation:
    """Everything is by id."""

    functions: dict[str, Json]
    # As stored, for those of our two functions that exist.
    valves: dict[str, Json]
    # What is stored about models: profiles, and the settings and grants of a server's own models.
    records: dict[str, Json]
    # The models that can be used now.
    models: dict[str, Json]

    @classmethod
    def of(cls, api: AdminApi) -> Self:
        # Only an admin may list these, so a wrong token stops here.
        functions = _by_id(api.call("/api/v1/functions/list"))
        valves = {
            function_id: api.call(f"{function_path(function_id)}/valves") or {}
            for function_id in (PIPE_ID, FILTER_ID)
            if function_id in functions
        }
        # Under BYPASS_ADMIN_ACCESS_CONTROL=false the first list hides what other admins own.
        visible = _by_id(api.call("/api/models?refresh=true")["data"])
        records = _by_id(api.call("/api/v1/models/all"))
        models = _by_id(api.call("/api/models/base")["data"]) | visible
        for model_id, record in records.items():
            if not record["is_active"]:
                models.pop(model_id, None)
            elif record["base_model_id"] or model_id in models:
                models[model_id] = models.get(model_id, {}) | {
                    "id": model_id,
                    "name": record["name"],
                    "info": record,
                }
        return cls(functions, valves, records, models)

    @property
    def answering_models(self) -> list[str]:
        return [model_id for model_id, model in self.models.items() if can_answer(model)]

    def name_of(self, model_id: str) -> str:
        return str((self.records.get(model_id) or self.models.get(model_id) or {}).get("name") or model_id)

    def with_bases(self, model_id: str) -> list[str]:
        """The model, the one that it is built on, and so on."""
        chain = [model_id]
        while (base := self.records.get(chain[-1], {}).get("base_model_id")) and base not in chain:
            chain.append(base)
        return chain

    def is_on_pipe(self, model_id: str) -> bool:
        return PIPE_ID in self.with_bases(model_id)

    def has_filter(self, model_id: str) -> bool:
        function = self.functions.get(FILTER_ID, {})
        ticked = self.records.get(model_id, {}).get("meta", {}).get("filterIds") or ()
        return bool(function.get("is_active") and (function["is_global"] or FILTER_ID in ticked))


def _by_id(items: list[Json]) -> dict[str, Json]:
    return {item["id"]: item for item in items}
