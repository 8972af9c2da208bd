"""Who may use which model. A user of a profile on the Pipe needs the profile, the Pipe and its model."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from webpage_assistant.command.admin.installation import Installation
from webpage_assistant.command.admin_api import AdminApi
from webpage_assistant.command.errors import CommandError
from webpage_assistant.host.openwebui.internals import Json
from webpage_assistant.host.valves.plugins import PipeValves


class Principal(NamedTuple):
    kind: str
    id: str


EVERYONE = Principal("user", "*")


def models_needed(installation: Installation, valves: PipeValves, profile_id: str) -> list[str]:
    model = valves.for_profile(profile_id, installation.name_of(profile_id)).model
    chains = installation.with_bases(profile_id) + installation.with_bases(model)
    return [model_id for model_id in dict.fromkeys(chains) if model_id in installation.models]


def readers_of(installation: Installation, model_id: str) -> list[Principal]:
    grants = installation.records.get(model_id, {}).get("access_grants") or ()
    return [
        Principal(grant["principal_type"], grant["principal_id"])
        for grant in grants
        if grant["permission"] == "read"
    ]


def grant_reading(api: AdminApi, installation: Installation, model_id: str, to: list[Principal]) -> None:
    """The host replaces a model's whole list of grants, so those that it has are sent along."""
    if new := [principal for principal in to if principal not in readers_of(installation, model_id)]:
        grants = [
            *(installation.records.get(model_id, {}).get("access_grants") or ()),
            *({"principal_type": kind, "principal_id": name, "permission": "read"} for kind, name in new),
        ]
        form = {"id": model_id, "name": installation.name_of(model_id), "access_grants": grants}
        api.call("/api/v1/models/model/access/update", form)


@dataclass
class People:
    api: AdminApi

    @cached_property
    def _groups(self) -> dict[str, Json]:
        return {group["id"]: group for group in self.api.call("/api/v1/groups/")}

    @cached_property
    def _users(self) -> dict[str, Json]:
        return {user["id"]: user for user in self.api.call("/api/v1/users/all")["users"]}

    def named(self, typed: str) -> Principal:
        if typed.lower() == "everyone":
            return EVERYONE
        found = [
            group_id
            for group_id, group in self._groups.items()
            if typed.casefold() in (group_id, group["name"].casefold())
        ]
        if len(found) > 1:
            raise CommandError(f"--share: several groups are named {typed!r}; give an id: {', '.join(found)}")
        if not found:
            choices = ", ".join(["everyone", *(group["name"] for group in self._groups.values())])
            raise CommandError(f"--share: there is no group {typed!r}; give one of these: {choices}")
        return Principal("group", found[0])

    def name_of(self, principal: Principal) -> str:
        if principal == EVERYONE:
            return "everyone"
        known = self._groups if principal.kind == "group" else self._users
        return f"the {principal.kind} {known.get(principal.id, {}).get('name', principal.id)}"

    def is_among(self, principal: Principal, readers: list[Principal], owner: str) -> bool:
        """Whether all whom `principal` stands for are readers, by whatever grant."""
        if EVERYONE in readers or principal in readers:
            return True
        if principal == EVERYONE:
            return False
        others = {owner}.union(*map(self._members, readers))
        return all(
            self._users.get(user, {}).get("role") != "user" for user in self._members(principal) - others
        )

    def _members(self, principal: Principal) -> set[str]:
        if principal.kind != "group":
            return {principal.id}
        members = {user["id"] for user in self.api.call(f"/api/v1/groups/id/{principal.id}/users", {})}
        inside = [key for key, group in self._groups.items() if group.get("parent_group_id") == principal.id]
        return members.union(*(self._members(Principal("group", key)) for key in inside))
