"""What a user is told in the chat. A translation is another `Phrases`, with the same placeholders."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from webpage_assistant.catalogue.causes import REASON_LABELS, Reason

PIPE_NAME = "Web Page Assistant"
FILTER_NAME = "Read Linked Web Pages"


@dataclass(frozen=True, kw_only=True)
class Phrases:
    labels: Mapping[Reason, str] = field(default_factory=lambda: REASON_LABELS)

    # Statuses.
    reading: str = "Reading the linked web pages"
    stopped: str = "Stopped reading the linked web pages"
    awaiting_consent: str = "Waiting for you to confirm that the links may be opened"
    choosing: str = "Choosing the passages that matter"
    read_one: str = "Read 1 web page"
    read_many: str = "Read {count} web pages"
    could_not_read: str = "Could not read: {address}"
    and_more: str = "and {count} more"
    share: str = "Only {percent}% fitted: {address}"
    no_room: str = "No room this time for: {address}"
    paywall: str = "Only a teaser was free: {address}"
    next_page: str = "Goes on in another page: {address}"
    unfinished: str = "Read only in part: {address}"
    small_window: str = "The model's window holds {tokens} tokens; to fit more, raise num_ctx under Controls"
    full_window: str = "The model's window holds {tokens} tokens; a model with a larger one fits more"
    tools_left_out: str = "Left out some of Open WebUI's tools to make room"
    history_left_out: str = "Left out the {count} oldest messages to fit the input budget"
    lacks_scheme: str = "Not opened, because it does not start with https://: {address}"
    message_too_long: str = "Links were not opened: the message is over {limit} characters"
    not_typed: str = "Links were not opened: this message was not typed by a person"

    # The card.
    open_one: str = "Open this link?"
    open_many: str = "Open these links?"
    loaded_already: str = "Attached with #, so Open WebUI has fetched it once already."

    # The end of an answer. Each is one paragraph, and is recognised again by its exact words.
    unread_heading: str = "Could not read"
    sources_heading: str = "Sources"
    changed: str = "So that your browser loads nothing by itself, {changes}."
    picture_changed: str = "a picture is shown as a link"
    embed_changed: str = "embedded content is shown as text"
    code_changed: str = "a diagram or preview is shown as code"

    # Advice, under the links that it is for. `{function}` is the name of the Pipe or the Filter.
    paste_one: str = "To use this page, open it in your own browser and paste the text here."
    paste_many: str = "To use one of these pages, open it in your own browser and paste the text here."
    check_address: str = "Check the address, and send the link again."
    send_again: str = "Send the link again in another message."
    confirm_again: str = "To have it opened, paste the link again in the chat window and confirm."
    attach_file: str = "Download the file, and attach it to the chat."
    allow_pdfs: str = (
        "Download the file, and attach it to the chat. An admin can also turn on `read_pdfs` "
        "in the valves of {function}."
    )
    set_up_browser: str = (
        "An admin can set up a browser server for JavaScript pages, with `browser_url` in the valves of "
        "{function}. Or open the page in your own browser and paste the text here."
    )
    allow_private_host: str = (
        "An admin can add the host to `allowed_private_hosts` in the valves of {function}. "
        "Or open the page in your own browser and paste the text here."
    )
    ask_admin: str = "An admin decides which hosts may be opened."
    make_room: str = "Send the link by itself in a new chat, or use a model with a larger window."


ENGLISH = Phrases()
