"""Tells an admin, in the form itself, what Open WebUI does not: why it refused to save, and what is ignored.

The host answers every refusal with one general message, but asks for the form's descriptions anew each
time the form is opened.
"""

import re
import time
from collections.abc import Mapping, MutableMapping
from typing import Any

from webpage_assistant.host.openwebui.internals import Json, dict_of_all_replicas, known_models
from webpage_assistant.host.valves.profiles import Entries, unmatched_keys

_REFUSAL_SECONDS = 600
_QUOTED_CHARACTERS = 2000
_IF_REFUSED = "**If saving fails,** close this form and open it again. The reason is then at the top."
_own_notes: dict[str, Any] = {}


def profile_names() -> dict[str, str]:
    """By id. There are none outside Open WebUI."""
    try:
        return {model_id: model.get("name") or model_id for model_id, model in known_models().items()}
    except ImportError:
        return {}


def _notes() -> MutableMapping[str, Any]:
    try:
        shared = dict_of_all_replicas("web-page-assistant:forms")
    except ImportError:
        shared = None
    return _own_notes if shared is None else shared


class Form:
    """The form of one function. Its notes are shared, as the next request may go to another replica."""

    def __init__(self, function_id: str, introduction: str) -> None:
        self._id = function_id
        self._introduction = introduction
        self._loaded_entries: Entries = {}

    def note_loaded(self, entries: Entries) -> None:
        self._loaded_entries = entries

    def note_saved(self, entries: Entries) -> None:
        _notes()[f"{self._id}:entries"] = entries
        _notes()[f"{self._id}:refusal"] = None

    def note_refused(self, problems: Mapping[str, str], typed: Json) -> None:
        quoted = {name: [why, str(typed.get(name))[:_QUOTED_CHARACTERS]] for name, why in problems.items()}
        _notes()[f"{self._id}:refusal"] = {"time": time.time(), "problems": quoted}

    def annotated(self, schema: Json) -> Json:
        """The form shows no text but each valve's description, so the first one carries the notes."""
        valves = schema["properties"]
        notes = []
        refusal = _notes().get(f"{self._id}:refusal")
        if refusal and time.time() - refusal["time"] < _REFUSAL_SECONDS:
            notes += [
                f"⚠️ **Not saved. {valves[name]['title']}:** {_as_text(why)}  \nYou typed: {_as_text(typed)}"
                for name, (why, typed) in refusal["problems"].items()
                if name in valves
            ]
        entries = _notes().get(f"{self._id}:entries", self._loaded_entries)
        notes += [f"⚠️ **Profiles:** {_as_text(note)}" for note in unmatched_keys(entries, profile_names())]
        first, *_, last = valves.values()
        last["description"] += f"\n\n{_IF_REFUSED}"
        first["description"] = "\n\n".join([first["description"], *notes, self._introduction])
        return schema


def _as_text(text: str) -> str:
    """Descriptions are Markdown. A character reference is never markup, nor part of an automatic link."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"&#{ord(mark[0])};", " ".join(text.split()))
