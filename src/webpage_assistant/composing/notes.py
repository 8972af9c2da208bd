"""What the user is told: statuses, the consent card, and the note that ends an answer."""

import re

from webpage_assistant.catalogue.causes import Reason
from webpage_assistant.composing.prompt import Source
from webpage_assistant.links.address import shown_address
from webpage_assistant.results import Failure

READING_STATUS = "Reading the linked web pages"
UNREAD_HEADING = "**Could not read**"
_NAMED_LINKS = 10
_NOTE_LINE = re.compile(r"^- ((?:[<`][^<>`\s]+[>`](?:, )?)+)(?: and \d+ more)?: ([^(\n]+) \(", re.M)
_MARKDOWN_PUNCTUATION = re.compile(r"([\\`*_\[\]<>$~|!])")


def finished_status(pages_read: int, failures: list[Failure], remark: str = "") -> str:
    parts = [f"Read {pages_read} web page{'s' * (pages_read != 1)}"] if pages_read else []
    parts += [f"Could not read: {shown_address(failure.url)}" for failure in failures[:_NAMED_LINKS]]
    if len(failures) > _NAMED_LINKS:
        parts.append(f"and {len(failures) - _NAMED_LINKS} more")
    return " · ".join([*parts, remark] if remark else parts)


def consent_card(links: list[str]) -> dict[str, str]:
    return {
        "title": "Open this link?" if len(links) == 1 else "Open these links?",
        "message": "\n\n".join(f"`{shown_address(link)}`" for link in links),
    }


def unread_note(failures: list[Failure]) -> str:
    if not failures:
        return ""
    over_limit = [failure for failure in failures if failure.reason == Reason.OVER_LIMIT]
    groups = [[failure] for failure in failures if failure.reason != Reason.OVER_LIMIT]
    lines = [_unread_line(group) for group in [*groups, over_limit] if group]
    which = "this page" if len(failures) == 1 else "one of these pages"
    advice = f"To use {which}, open it in your own browser and paste the text here."
    return "\n".join(["", "", UNREAD_HEADING, "", *lines, "", advice])


def unread_in_note(answer: str) -> dict[str, str]:
    """The label of each address that an earlier answer's note names. Unsaved chats have no other record."""
    return {
        address.strip("<>`"): label
        for addresses, label in _NOTE_LINE.findall(answer.partition(UNREAD_HEADING)[2])
        for address in addresses.split(", ")
    }


def source_list(sources: dict[int, Source]) -> str:
    """For channels, which show no chips."""
    lines = [
        f"- {number}: " + _MARKDOWN_PUNCTUATION.sub(r"\\\1", source.name) + f" {_written_address(source.url)}"
        for number, source in sources.items()
    ]
    return "\n".join(["", "", "**Sources**", "", *lines]) if lines else ""


def _unread_line(failures: list[Failure]) -> str:
    addresses = ", ".join(_written_address(failure.url) for failure in failures[:_NAMED_LINKS])
    if len(failures) > _NAMED_LINKS:
        addresses += f" and {len(failures) - _NAMED_LINKS} more"
    return f"- {addresses}: {failures[0].label} ({failures[0].detail})."


def _written_address(link: str) -> str:
    shown = shown_address(link)
    is_clickable = shown.startswith(("http://", "https://")) and not shown.endswith("…")
    return f"<{shown}>" if is_clickable else f"`{shown}`"
