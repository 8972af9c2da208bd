"""What is answered in place of an answer, when an admin has something to mend."""

_WHERE_TO_SET_MODEL = (
    "An admin can choose one under Admin Panel → Functions → Web Page Assistant → Valves → Model."
)
NO_MODEL = f"Web Page Assistant has no model to answer with yet. {_WHERE_TO_SET_MODEL}"
MODEL_MISSING = f"Web Page Assistant's model `{{model}}` is not available. {_WHERE_TO_SET_MODEL}"
MODEL_IS_ITSELF = f"Web Page Assistant needs another model to answer with, not itself. {_WHERE_TO_SET_MODEL}"
MODEL_FORBIDDEN = "Web Page Assistant answers with `{model}`, which an admin must first let you use."
MESSAGE_TOO_LONG = (
    "This message is too long: with its files and instructions it takes about {tokens:,} tokens, and the "
    "limit is {limit:,} (Maximum Input Tokens). Please shorten it, or ask an admin for more."
)
HOST_TOO_OLD = "Reading linked web pages needs Open WebUI {oldest} or newer; this is {version}."
PLUGIN_TOO_OLD = (
    "Links cannot be read: this plugin needs an upgrade, because Open WebUI {version} no longer has "
    "`{name}`. An admin can install the newest Web Page Assistant."
)
CALLER_LEFT = "The caller has left, so the links were not read."
