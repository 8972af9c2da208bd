"""`webpage-assistant install`"""

import os
from argparse import Namespace

from webpage_assistant.command.admin_api import AdminApi
from webpage_assistant.command.artifacts import TEMPLATES
from webpage_assistant.command.bundling.plugins import PLUGINS, Plugin
from webpage_assistant.command.errors import CommandError
from webpage_assistant.host.openwebui import Json, too_old
from webpage_assistant.host.valves import PIPE_ID, can_answer

_PIPE_VALVES = f"/api/v1/functions/id/{PIPE_ID}/valves"


def run(options: Namespace) -> int:
    token = os.getenv("OPEN_WEBUI_TOKEN", "").strip()
    if not token:
        raise CommandError(
            "set OPEN_WEBUI_TOKEN to an admin's token or API key (Settings → Account → API keys)"
        )
    install(AdminApi(options.url, token), options.model)
    return 0


def install(api: AdminApi, model: str | None) -> None:
    if problem := too_old(str(api.call("/api/version").get("version"))):
        raise CommandError(problem)
    # Only an admin may list these, so a wrong token stops here, before anything has changed.
    installed = {function["id"]: function for function in api.call("/api/v1/functions/list")}
    valves = (api.call(_PIPE_VALVES) or {}) if PIPE_ID in installed else {}
    model = model or valves.get("model")
    models = {entry["id"]: entry for entry in api.call("/api/models?refresh=true")["data"]}
    choices = [model_id for model_id, entry in models.items() if can_answer(entry)]
    if model not in choices:
        wrong = f"{model!r} is not a model that can answer" if model else "no model is set yet"
        raise CommandError(
            f"{wrong}; give one of these as --model: {', '.join(choices[:20]) or '(none found)'}"
        )

    for plugin in PLUGINS:
        _install_plugin(api, plugin, installed.get(plugin.id))
    api.call(f"{_PIPE_VALVES}/update", valves | {"model": model})
    print(f"Web Page Assistant answers with {model}")
    _add_profiles(api)
    api.call("/api/models?refresh=true")
    profiles = " or ".join(template["name"] for template in TEMPLATES)
    print(
        "\nAdmins can use them now. Other users need read access to three models:\n"
        f"  1. the profile ({profiles}), under Workspace → Models\n"
        "  2. Web Page Assistant, under Admin Panel → Settings → Models\n"
        f"  3. {model}, in the same place"
    )


def _install_plugin(api: AdminApi, plugin: Plugin, existing: Json | None) -> None:
    meta = {"description": plugin.description} | (existing["meta"] if existing else {})
    form = {"id": plugin.id, "name": existing["name"] if existing else plugin.name, "meta": meta}
    path = f"/api/v1/functions/id/{plugin.id}/update" if existing else "/api/v1/functions/create"
    if not api.call(path, form | {"content": plugin.source()})["is_active"]:
        api.call(f"/api/v1/functions/id/{plugin.id}/toggle", {})
    print(f"{'Updated' if existing else 'Created'} the {plugin.kind} {plugin.name}")


def _add_profiles(api: AdminApi) -> None:
    # The model list leaves out a profile that the admin has switched off; the export has them all.
    present = {profile["id"] for profile in api.call("/api/v1/models/export")}
    for template in TEMPLATES:
        if template["id"] not in present:
            api.call("/api/v1/models/import", {"models": [template]})
        print(f"{'Kept' if template['id'] in present else 'Added'} the profile {template['name']}")
