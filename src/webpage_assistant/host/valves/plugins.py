"""The plugins' valves: the shared settings, each plugin's own, and overrides for single profiles."""

import json
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from webpage_assistant.host.openwebui.internals import Json, known_models
from webpage_assistant.host.valves.form import Form, profile_names
from webpage_assistant.host.valves.profiles import (
    EXAMPLE,
    did_you_mean,
    parse_entries,
    same_name,
    with_ids,
)
from webpage_assistant.links.hosts import hosts_in_both, hosts_in_either
from webpage_assistant.settings import Settings, problems_in

PIPE_ID = "web_page_assistant"
FILTER_ID = "read_linked_web_pages"


class ProfileValves(Settings):
    model_config = ConfigDict(extra="ignore")
    form: ClassVar[Form]

    profiles: str = Field(
        default="{}",
        title="Profiles",
        description=f"Other values for single profiles, by id or name, as a JSON object: `{EXAMPLE}`.",
    )

    def __init__(self, **typed: Any) -> None:
        """The host calls this to save valves, and to load them for a request."""
        try:
            super().__init__(**typed)
        except ValidationError as error:
            self.form.note_refused(problems_in(error), typed)
            raise
        if "profiles" in typed:
            self.form.note_loaded(parse_entries(self.profiles))

    def model_dump(self, **options: Any) -> Json:
        """The host stores what this gives with `exclude_unset`, and asks for that at no other time."""
        values = super().model_dump(**options)
        if options.get("exclude_unset"):
            typed = parse_entries(self.profiles)
            # An id outlasts a renaming, and no other profile can take it.
            entries = with_ids(typed, profile_names())
            if entries != typed:
                values["profiles"] = json.dumps(entries, ensure_ascii=False)
            self.form.note_saved(entries)
        return values

    @classmethod
    def model_json_schema(cls, *arguments: Any, **options: Any) -> Json:
        return cls.form.annotated(super().model_json_schema(*arguments, **options))

    @field_validator("profiles", mode="before")
    @classmethod
    def _as_json_text(cls, profiles: object) -> object:
        return json.dumps(profiles) if isinstance(profiles, dict) else profiles

    @field_validator("profiles")
    @classmethod
    def _check_profiles(cls, typed: str) -> str:
        entries = parse_entries(typed)
        valves = [name for name in cls.model_fields if name != "profiles"]
        for key, entry in entries.items():
            for name in entry:
                if name not in valves:
                    raise ValueError(f"{key!r} names no such valve: {name}.{did_you_mean(name, valves)}")
            try:
                cls.model_construct()._overridden(entry)
            except ValidationError as error:
                name, problem = next(iter(problems_in(error).items()))
                raise ValueError(f"{key!r}: {name}: {problem}") from None
        return typed

    def for_profile(self, profile_id: str, name: str = "") -> Self:
        return self._overridden(self._entry(self.profiles, profile_id, name) or {})

    def _overridden(self, values: Json) -> Self:
        """Validates each value as an assignment would, which leaves no note in the form."""
        valves = self.model_copy()
        for name, value in values.items():
            self.__pydantic_validator__.validate_assignment(valves, name, value)
        return valves

    @staticmethod
    def _entry(profiles: str, profile_id: str, name: str) -> Json | None:
        entries = parse_entries(profiles)
        if profile_id in entries:
            return entries[profile_id]
        for key, entry in entries.items():
            # Whoever may make profiles can choose any name, so a name takes no entry from another
            # profile and opens no internal host.
            if name and same_name(key, name) and key not in profile_names():
                return {valve: value for valve, value in entry.items() if valve != "allowed_private_hosts"}
        return None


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
        description="`always`: read links before answering. `on_demand`: give the model a tool that reads "
        "them. `off`: read nothing.",
    )


# The fields of the last base come first, which puts each plugin's main valve at the top of its form.
class PipeValves(ProfileValves, _ModelValve):
    form = Form(
        PIPE_ID,
        "**This form governs** Web Page Assistant and the profiles built on it, such as Article Summariser. "
        "Where they also have the Filter, Read Linked Web Pages, the stricter Blocked Hosts, Redirect Hosts "
        "and Ask First of the two hold.",
    )

    def beside_filter(self, filter_valves: Json, profile_id: str, name: str = "") -> Self:
        """The settings of a profile on the Pipe that also has the Filter.

        `filter_valves` is the Filter's `model_dump()`. It may come from another version of this package.
        """
        own = self.for_profile(profile_id, name)
        entry = self._entry(filter_valves.get("profiles", "{}"), profile_id, name) or {}
        shared = set(Settings.model_fields) - {"allowed_private_hosts"}
        values = {valve: value for valve, value in (filter_valves | entry).items() if valve in shared}
        filters = Settings.model_validate(values)
        has_own_entry = self._entry(self.profiles, profile_id, name) is not None
        taken = {} if has_own_entry else filters.model_dump(include=shared & set(entry))
        stricter = {
            "blocked_hosts": hosts_in_either(own.blocked_hosts, filters.blocked_hosts),
            "redirect_hosts": hosts_in_both(own.redirect_hosts, filters.redirect_hosts),
            "ask_first": own.ask_first or filters.ask_first,
        }
        return own.model_copy(update=taken | stricter)


class FilterValves(ProfileValves, _ModeValve):
    form = Form(
        FILTER_ID,
        "**This form governs** the profiles that have this Filter ticked, or all if it is global. Those "
        "built on Web Page Assistant, such as Article Summariser, have that function's valves, and take "
        "from here only their entry under Profiles and a stricter Blocked Hosts, Redirect Hosts or "
        "Ask First; never Mode or Allowed Private Hosts.",
    )


def _ask_first(where: str) -> Any:
    return Field(default=False, title="Ask First", description=f"Ask me before opening my links, {where}.")


_WITH_THE_FILTER = "with every model that has Read Linked Web Pages, Article Summariser for example"


class PipeUserValves(BaseModel):
    ask_first: bool = _ask_first("with Web Page Assistant and the models built on it")


class FilterUserValves(BaseModel):
    ask_first: bool = _ask_first(_WITH_THE_FILTER)
    read_links: bool = Field(
        default=True, title="Read Links", description=f"Turn off to have no link opened, {_WITH_THE_FILTER}."
    )
