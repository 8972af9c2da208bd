"""`webpage-assistant install`"""

from argparse import Namespace
from collections.abc import Sequence

from webpage_assistant.command.admin.grants import People, Principal, grant_reading, models_needed, readers_of
from webpage_assistant.command.admin.installation import Installation, function_path
from webpage_assistant.command.admin.signing_in import signed_in
from webpage_assistant.command.admin_api import AdminApi
from webpage_assistant.command.bundling.plugins import PLUGINS, Plugin
from webpage_assistant.command.errors import CommandError
from webpage_assistant.command.templates import TEMPLATES
from webpage_assistant.host.openwebui.internals import Json
from webpage_assistant.host.valves.plugins import PIPE_ID, PipeValves

# In each function's `meta`, which the host keeps through edits. It tells a deleted template from a new one.
_ADDED_TEMPLATES = "added_templates"
_TEMPLATE_IDS = [template["id"] for template in TEMPLATES]


def run(options: Namespace) -> int:
    install(signed_in(options.url), options.model, options.share, restore=options.restore_templates)
    return 0


def install(api: AdminApi, model: str | None, share: Sequence[str] = (), *, restore: bool = False) -> None:
    """Checks all that it was given before it changes anything."""
    before, people = Installation.of(api), People(api)
    valves = before.valves.get(PIPE_ID, {})
    model = _chosen_model(before, model or valves.get("model"))
    principals = [people.named(name) for name in share]

    # The templates come first, so that an interrupted run never takes one for deleted.
    _add_templates(api, before, set() if restore else _templates_added_earlier(before))
    for plugin in PLUGINS:
        _install_plugin(api, plugin, before.functions.get(plugin.id))
    if model != valves.get("model"):
        api.call(f"{function_path(PIPE_ID)}/valves/update", valves | {"model": model})
    print(f"Web Page Assistant answers with {model}")

    after = Installation.of(api)
    if principals:
        _share(api, after, principals, " and ".join(map(people.name_of, principals)))
    elif not readers_of(after, PIPE_ID):
        print(
            "\nAdmins can use it now. Other users need read access to three models: the profile, "
            f"Web Page Assistant and {model}.\n"
            "To grant that, run this again with --share everyone or --share GROUP."
        )


def _chosen_model(installation: Installation, model: str | None) -> str:
    choices = installation.answering_models
    if model and model in choices:
        return model
    wrong = f"{model!r} is not a model that can answer" if model else "no model is set yet"
    raise CommandError(f"{wrong}; give one of these as --model: {', '.join(choices[:20]) or '(none found)'}")


def _templates_added_earlier(installation: Installation) -> set[str]:
    metas = [
        installation.functions[plugin.id]["meta"] for plugin in PLUGINS if plugin.id in installation.functions
    ]
    if noted := {template_id for meta in metas for template_id in meta.get(_ADDED_TEMPLATES, ())}:
        return noted
    # Version 0.1 added them all and noted nothing, and neither does an admin who imports them by hand.
    is_first_version = any(
        (meta.get("manifest") or {}).get("version", "").startswith("0.1.") for meta in metas
    )
    has_one = bool(metas) and any(template_id in installation.records for template_id in _TEMPLATE_IDS)
    return set(_TEMPLATE_IDS) if is_first_version or has_one else set()


def _add_templates(api: AdminApi, installation: Installation, added_earlier: set[str]) -> None:
    for template in TEMPLATES:
        if template["id"] in installation.records:
            print(f"Kept the profile {installation.name_of(template['id'])}")
        elif template["id"] in added_earlier:
            print(f"Left out the deleted profile {template['name']}; --restore-templates brings it back")
        else:
            api.call("/api/v1/models/create", template)  # Unlike an import, this never overwrites.
            print(f"Added the profile {template['name']}")


def _install_plugin(api: AdminApi, plugin: Plugin, existing: Json | None) -> None:
    meta = {"description": plugin.description} | (existing["meta"] if existing else {})
    form = {
        "id": plugin.id,
        "name": existing["name"] if existing else plugin.name,
        "meta": meta | {_ADDED_TEMPLATES: _TEMPLATE_IDS},
        "content": plugin.source(),
    }
    if existing:
        api.call(f"{function_path(plugin.id)}/update", form)
        switch = "" if existing["is_active"] else "; it stays switched off (Admin Panel → Functions)"
        print(f"Updated the {plugin.kind} {plugin.name}{switch}")
    else:
        api.call("/api/v1/functions/create", form)
        api.call(f"{function_path(plugin.id)}/toggle", {})
        print(f"Created the {plugin.kind} {plugin.name}")


def _share(api: AdminApi, installation: Installation, principals: list[Principal], whom: str) -> None:
    if PIPE_ID not in installation.models:
        raise CommandError("nothing was shared, as Web Page Assistant is switched off")
    valves = PipeValves(**installation.valves[PIPE_ID])
    profiles = [
        key
        for key in (*_TEMPLATE_IDS, PIPE_ID)
        if key in installation.models and installation.is_on_pipe(key)
    ]
    needed = [model_id for profile in profiles for model_id in models_needed(installation, valves, profile)]
    for model_id in dict.fromkeys(needed):
        grant_reading(api, installation, model_id, principals)
        print(f"Shared {installation.name_of(model_id)} with {whom}")
    api.call("/api/models?refresh=true")
