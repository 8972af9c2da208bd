"""`webpage-assistant check`"""

import socket
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from importlib.metadata import version
from typing import Literal
from urllib.parse import urlsplit

from pydantic import ValidationError

from webpage_assistant.command.admin.grants import People, models_needed, readers_of
from webpage_assistant.command.admin.installation import Installation, function_path
from webpage_assistant.command.admin.signing_in import signed_in
from webpage_assistant.command.admin.windows import Windows
from webpage_assistant.command.admin_api import AdminApi
from webpage_assistant.command.bundling.plugins import PLUGINS, Plugin, fingerprint_of
from webpage_assistant.excerpting.tokens import BYTES_PER_TOKEN
from webpage_assistant.host.valves.plugins import FILTER_ID, PIPE_ID, FilterValves, PipeValves
from webpage_assistant.host.valves.profiles import parse_entries, unmatched_keys
from webpage_assistant.settings import Settings, problems_in

# For the instructions, the question and the answer.
_TOKENS_BESIDE_A_PAGE = 2000
_BROWSER_SECONDS = 5
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_INSTALL = "Run `webpage-assistant install`"
_CORRECT_VALVE = "Correct it with the function's gear, under Admin Panel → Functions."


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "PROBLEM"]
    fact: str
    remedy: str = ""


def run(options: Namespace) -> int:
    problems = 0
    for finding in findings_of(signed_in(options.url)):
        print(f"{finding.verdict:9}{finding.fact}")
        if finding.remedy:
            print(f"{'':9}{finding.remedy}")
        problems += finding.verdict == "PROBLEM"
    print(f"\n{problems} problem{'s' * (problems > 1)} found." if problems else "\nNothing is wrong.")
    return 1 if problems else 0


def findings_of(api: AdminApi) -> Iterator[Finding]:
    installation = Installation.of(api)
    yield Finding("ok", f"Open WebUI {api.host_version()} is supported.")
    for plugin in PLUGINS:
        yield from _check_function(api, installation, plugin)
    try:
        pipe = PipeValves(**installation.valves.get(PIPE_ID, {}))
        filter_ = FilterValves(**installation.valves.get(FILTER_ID, {}))
    except ValidationError as error:
        for name, why in problems_in(error).items():
            yield Finding("PROBLEM", f"A stored valve is wrong: {name}: {why}", _CORRECT_VALVE)
        return

    yield from _check_entries(installation, pipe, filter_)
    readers = _readers(installation, pipe, filter_)
    yield from _check_models(installation, readers)
    yield from _check_windows(Windows(api, installation), installation, readers)
    yield from _check_grants(People(api), installation, pipe)
    if not api.call("/api/v1/users/default/permissions")["chat"].get("web_upload", True):
        yield Finding(
            "note",
            "No links are read for users, unless one of their groups has the Web Upload permission.",
            "Default permissions are under Admin Panel → Users → Groups.",
        )
    for browser_url in sorted({valves.browser_url for valves in readers.values()} - {""}):
        yield _check_browser(browser_url, api.url)


def _check_function(api: AdminApi, installation: Installation, plugin: Plugin) -> Iterator[Finding]:
    subject = f"The {plugin.kind} {plugin.name}"
    function = installation.functions.get(plugin.id)
    if not function or not function["is_active"]:
        # Either function works alone.
        is_needed = (function or {}).get("is_global") or any(
            record["is_active"]
            and plugin.id in (record["base_model_id"], *(record["meta"].get("filterIds") or ()))
            for record in installation.records.values()
        )
        yield Finding(
            "PROBLEM" if is_needed else "note",
            f"{subject} is {'switched off' if function else f'not installed under the id {plugin.id}'}.",
            "Switch it on under Admin Panel → Functions." if function else f"{_INSTALL}.",
        )
    if not function:
        return
    installed, own = (function["meta"].get("manifest") or {}).get("version"), version("webpage-assistant")
    found, expected = fingerprint_of(api.call(function_path(plugin.id))["content"]), plugin.fingerprint
    if installed != own:
        yield Finding(
            "PROBLEM",
            f"{subject} is version {installed or 'unknown'}, and this command is {own}.",
            f"{_INSTALL} of the newer version.",
        )
    elif found != expected:
        yield Finding(
            "PROBLEM",
            f"{subject} differs from version {own}: its fingerprint is {found or 'missing'}, not {expected}.",
            f"{_INSTALL} to replace its code, unless you changed it on purpose.",
        )
    else:
        yield Finding("ok", f"{subject} is version {own}, unchanged (fingerprint {found}).")


def _check_entries(installation: Installation, pipe: PipeValves, filter_: FilterValves) -> Iterator[Finding]:
    # An entry may wait for its profile to be switched on again.
    names = {key: installation.name_of(key) for key in installation.records | installation.models}
    governed = (installation.is_on_pipe, installation.has_filter)
    for plugin, valves, governs in zip(PLUGINS, (pipe, filter_), governed, strict=True):
        entries = parse_entries(valves.profiles)
        idle = [key for key in entries if key in installation.models and not governs(key)]
        sentences = [f"{key!r} is ignored: that profile does not use this {plugin.kind}." for key in idle]
        for sentence in unmatched_keys(entries, names) + sentences:
            yield Finding("PROBLEM", f"Profiles of {plugin.name}: {sentence}", _CORRECT_VALVE)


def _readers(installation: Installation, pipe: PipeValves, filter_: FilterValves) -> dict[str, Settings]:
    """The settings of each model that reads links."""
    readers: dict[str, Settings] = {}
    for model_id in installation.models:
        name = installation.name_of(model_id)
        if installation.is_on_pipe(model_id):
            if PIPE_ID in installation.models:
                filter_valves = filter_.model_dump() if installation.has_filter(model_id) else {}
                readers[model_id] = pipe.beside_filter(filter_valves, model_id, name)
        elif (
            installation.has_filter(model_id)
            and (valves := filter_.for_profile(model_id, name)).mode != "off"
        ):
            readers[model_id] = valves
    return readers


def _check_models(installation: Installation, readers: dict[str, Settings]) -> Iterator[Finding]:
    choices = installation.answering_models
    models = {valves.model for valves in readers.values() if isinstance(valves, PipeValves)}
    for model in sorted(models):
        if model in choices and installation.with_bases(model)[-1] in choices:
            yield Finding("ok", f"Web Page Assistant answers with {model}.")
        else:
            fault = f"is set to {model}, which is missing, off or cannot answer" if model else "has no model"
            remedy = f"{_INSTALL} with --model and one of these: {', '.join(choices[:20]) or '(none found)'}"
            yield Finding("PROBLEM", f"Web Page Assistant {fault}.", remedy)
    if not readers:
        yield Finding(
            "PROBLEM", "No model reads links.", "Switch the Pipe on, or tick the Filter on a profile."
        )


def _check_windows(
    windows: Windows, installation: Installation, readers: dict[str, Settings]
) -> Iterator[Finding]:
    """Profiles that share a window share a finding."""
    profiles: dict[Finding, list[str]] = {}
    for profile_id, valves in readers.items():
        model = valves.model if isinstance(valves, PipeValves) else profile_id
        if model not in installation.answering_models:
            continue
        window = windows.of(profile_id, model)
        needed = valves.max_characters_per_page // BYTES_PER_TOKEN + _TOKENS_BESIDE_A_PAGE
        if not window.tokens:
            finding = Finding("note", f"unknown; {window.source}.", window.way_to_raise)
        elif window.tokens < needed:
            fact = f"{window.tokens:,} tokens ({window.source}), but one long page needs {needed:,}."
            finding = Finding("PROBLEM", fact, f"{window.way_to_raise} Or lower Max Characters per Page.")
        else:
            finding = Finding("ok", f"{window.tokens:,} tokens ({window.source}).")
        profiles.setdefault(finding, []).append(installation.name_of(profile_id))
    for finding, names in profiles.items():
        listed = ", ".join(names[:5]) + f" and {len(names) - 5} more" * (len(names) > 5)
        yield Finding(finding.verdict, f"Context window of {listed}: {finding.fact}", finding.remedy)


def _check_grants(people: People, installation: Installation, pipe: PipeValves) -> Iterator[Finding]:
    if PIPE_ID not in installation.models:
        return
    for profile_id in filter(installation.is_on_pipe, installation.models):
        name, principals = installation.name_of(profile_id), readers_of(installation, profile_id)
        if not principals:
            yield Finding("note", f"{name} is not shared.", _how_to_grant(installation, profile_id))
            continue
        gaps = [
            Finding(
                "PROBLEM",
                f"{name} is shared with {people.name_of(principal)}, but {installation.name_of(needed)}, "
                "which it needs, is not.",
                _how_to_grant(installation, needed),
            )
            for needed in models_needed(installation, pipe, profile_id)
            for principal in principals
            if not people.is_among(
                principal,
                readers_of(installation, needed),
                installation.records.get(needed, {}).get("user_id", ""),
            )
        ]
        yield from gaps or [
            Finding("ok", f"{name} can be used by {', '.join(map(people.name_of, principals))}.")
        ]


def _how_to_grant(installation: Installation, model_id: str) -> str:
    is_profile = len(installation.with_bases(model_id)) > 1
    place = "Workspace → Models" if is_profile else "Admin Panel → Settings → Models"
    return f"Grant access under {place}, or run `webpage-assistant install` with --share."


def _check_browser(browser_url: str, host_url: str) -> Finding:
    """Open WebUI's API cannot try the connection, so it is tried from here where that means the same."""
    # The path and the query may hold a key.
    subject = f"The browser server {browser_url.split('/')[2].partition('?')[0].rpartition('@')[2]}"
    cannot_tell = Finding(
        "note",
        f"{subject} cannot be tried from this machine.",
        "Send a link to a JavaScript page in a chat; the answer says if the server fails.",
    )
    remedy = "Start it with `playwright run-server`, or correct Browser URL."
    try:
        url = urlsplit(browser_url)
        if url.hostname in _THIS_MACHINE and urlsplit(host_url).hostname not in _THIS_MACHINE:
            return cannot_tell
        connect = HTTPSConnection if url.scheme == "wss" else HTTPConnection
        connection = connect(url.hostname or "", url.port or connect.default_port, timeout=_BROWSER_SECONDS)
        try:
            connection.request("GET", url.path or "/")
            answer = connection.getresponse().read(100)
        finally:
            connection.close()
    except socket.gaierror:  # Such as a container's name.
        return cannot_tell
    except (OSError, HTTPException, ValueError) as error:
        return Finding("PROBLEM", f"{subject} cannot be reached from this machine ({error}).", remedy)
    if answer != b"Running":
        return Finding("PROBLEM", f"{subject} does not answer like a Playwright server.", remedy)
    return Finding("ok", f"{subject} is running.")
