"""The plugins' valves: the shared settings, each plugin's own, and overrides for single profiles."""

import json
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from webpage_assistant.host.openwebui import Json, known_models
from webpage_assistant.settings import Settings

PIPE_ID = "web_page_assistant"
FILTER_ID = "read_linked_web_pages"


class ProfileValves(Settings):
    model_config = ConfigDict(extra="ignore")

    profiles: str = Field(
        default="{}",
        title="Profiles",
        description="Overrides of the other valves for single profiles, as a JSON object: "
        '{"profile-id": {"max_links": 2}}.',
    )

    @field_validator("profiles", mode="before")
    @classmethod
    def _as_json_text(cls, profiles: object) -> object:
        return json.dumps(profiles) if isinstance(profiles, dict) else profiles

    @model_validator(mode="after")
    def _check_profiles(self) -> Self:
        for profile_id, overrides in self._overrides().items():
            if not isinstance(overrides, dict):
                raise ValueError(f"profiles: {profile_id!r} must be an object of valves")
            if unknown := set(overrides) - (set(type(self).model_fields) - {"profiles"}):
                raise ValueError(
                    f"profiles: {profile_id!r} names no such valve: {', '.join(sorted(unknown))}"
                )
            try:
                self.for_profile(profile_id)
            except ValidationError as error:
                problem = error.errors()[0]
                raise ValueError(f"profiles: {profile_id!r}: {problem['loc'][0]}: {problem['msg']}") from None
        return self

    def for_profile(self, profile_id: str) -> Self:
        overrides = self._overrides().get(profile_id)
        return self.model_validate(self.model_dump(exclude={"profiles"}) | overrides) if overrides else self

    def _overrides(self) -> Json:
        try:
            overrides = json.loads(self.profiles.strip() or "{}")
        except ValueError as error:
            raise ValueError(f"profiles: not valid JSON: {error}") from None
        if not isinstance(overrides, dict):
            raise ValueError("profiles: must be a JSON object that maps profile ids to valves")
        return overrides


def can_answer(model: Json) -> bool:
    return PIPE_ID not in (model["id"], (model.get("info") or {}).get("base_model_id"))


class _ModelValve(BaseModel):
    model: str = Field(
        default="",
        title="Model",
        description="The model that writes the answer. Any but a Web Page Assistant.",
        json_schema_extra={"input": {"type": "select", "options": "model_options"}},
    )

    @classmethod
    def model_options(cls) -> list[dict[str, str]]:
        return [
            {"value": model_id, "label": model.get("name") or model_id}
            for model_id, model in known_models().items()
            if can_answer(model)
        ]


class _ModeValve(BaseModel):
    mode: Literal["always", "on_demand", "off"] = Field(
        default="always",
        title="Mode",
        description="always: read links before answering. on_demand: give the model a tool that reads "
        "them. off: read nothing.",
    )


# The fields of the last base come first, which puts each plugin's main valve at the top of its form.
class PipeValves(ProfileValves, _ModelValve):
    pass


class FilterValves(ProfileValves, _ModeValve):
    pass


class PipeUserValves(BaseModel):
    ask_first: bool = Field(default=False, title="Ask First", description="Ask me before opening my links.")


class FilterUserValves(PipeUserValves):
    read_links: bool = Field(default=True, title="Read Links", description="Turn off to have no link opened.")
