"""What the Pipe and the Filter have in common."""

import weakref
from dataclasses import replace

from webpage_assistant.host.openwebui.internals import Json
from webpage_assistant.host.turn.rules import Mode, Rules, shared
from webpage_assistant.settings import Settings

# On a profile of the Pipe, the Filter leaves these in the metadata for it, as plain data.
HANDED_ATTACHMENTS = "webpage_assistant_attachments"
HANDED_VALVES = "webpage_assistant_filter_valves"
HANDED_SWITCHES = "webpage_assistant_user_switches"


class Plugin:
    def __init__(self) -> None:
        workers = shared().reads.workers
        workers.keep_warm()
        # The host tells a plugin nothing when it is replaced or deleted. It only drops it.
        weakref.finalize(self, workers.let_go).atexit = False


def switches_of(user: Json) -> Json:
    """The user's own valves for the plugin that is running."""
    return dict(user.get("valves") or {})


def rules_for(user: Json, settings: Settings, mode: Mode, *switches: Json, is_pipe: bool) -> Rules:
    """A user's switches can only make things stricter."""
    if any(own.get("ask_first") for own in switches):
        settings = settings.model_copy(update={"ask_first": True})
    rules = Rules(settings, mode, is_pipe, str(user.get("id")))
    return (
        rules
        if all(own.get("read_links", True) for own in switches)
        else replace(rules, mode=Mode.OFF_BY_USER)
    )
