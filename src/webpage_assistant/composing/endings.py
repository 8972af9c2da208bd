"""What the plugin adds to the end of an answer, and how that is told from the model's own words again."""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from webpage_assistant.catalogue.causes import Cause, Reason, without_hint
from webpage_assistant.catalogue.english import FILTER_NAME, PIPE_NAME, Phrases
from webpage_assistant.catalogue.languages import LANGUAGES
from webpage_assistant.composing.prompt import Source, in_brackets
from webpage_assistant.composing.statuses import NAMED_LINKS
from webpage_assistant.defusing.defuser import Change, defuse_source
from webpage_assistant.links.address import shown_address
from webpage_assistant.results import Failure

_MARKDOWN_PUNCTUATION = re.compile(r"([\\`*_\[\]<>$~|!])")
# Ends a fence that we closed, so that Continue can open it again. It changes nothing on the screen.
_OUR_CLOSER = "  "
_CLOSED_BY_US = re.compile(rf"\n[ \t>]*+(?:`{{3,}}+|~{{3,}}+){_OUR_CLOSER}\Z")
_LONGEST_CLOSER = 200
# Open WebUI's own reader of attached files may do better.
_PDFS_TO_ATTACH = (
    Cause.NO_PYPDF,
    Cause.PDF_SCAN,
    Cause.PDF_FONTS,
    Cause.PDF_CIPHER,
    Cause.PDF_TOO_SLOW,
    Cause.TOO_MANY_PAGES,
)


@dataclass(frozen=True)
class SplitAnswer:
    own: str
    ending: str
    changes: frozenset[Change]


def ending_after(closer: str, paragraphs: list[str]) -> str:
    """`closer` ends whatever the model's text has left open."""
    text = "".join(f"\n\n{paragraph}" for paragraph in paragraphs if paragraph)
    is_fence = _CLOSED_BY_US.search(closer + _OUR_CLOSER)
    return text and closer + _OUR_CLOSER * bool(is_fence) + defuse_source(text)


def changes_line(changes: Set[Change], phrases: Phrases) -> str:
    wording = {
        Change.PICTURE: phrases.picture_changed,
        Change.EMBED: phrases.embed_changed,
        Change.CODE: phrases.code_changed,
    }
    listed = "; ".join(words for change, words in wording.items() if change in changes)
    return listed and f"*{phrases.changed.format(changes=listed)}*"


def unread_note(failures: list[Failure], function: str, phrases: Phrases) -> list[str]:
    """Its paragraphs: the links that share their advice, then that advice."""
    by_advice: dict[str, list[Failure]] = {}
    for failure in failures:
        by_advice.setdefault(_advice(failure, phrases), []).append(failure)
    paragraphs = [f"**{phrases.unread_heading}**"] if failures else []
    for advice, advised in by_advice.items():
        over_limit = [failure for failure in advised if failure.cause == Cause.LINK_LIMIT]
        lines = [[failure] for failure in advised if failure.cause != Cause.LINK_LIMIT] + [over_limit]
        wording = phrases.paste_many if advice is phrases.paste_one and len(advised) > 1 else advice
        paragraphs.append("\n".join(_unread_line(line, phrases) for line in lines if line))
        paragraphs.append(wording.format(function=function))
    return paragraphs


def source_list(sources: dict[int, Source], phrases: Phrases) -> list[str]:
    """For channels, which show no chips."""
    lines = [
        f"- {number}: " + _MARKDOWN_PUNCTUATION.sub(r"\\\1", source.name) + f" {_written_address(source.url)}"
        for number, source in sources.items()
    ]
    return [f"**{phrases.sources_heading}**", "\n".join(lines)] if lines else []


def split_answer(answer: str) -> SplitAnswer:
    """Only the wording is looked at, in any language: a model could write the same, so it proves nothing."""
    headings, advice, changes_by_line = _known_paragraphs()
    paragraphs = answer.split("\n\n")
    end = len(paragraphs)
    while end > 2 and paragraphs[end - 1] in advice and paragraphs[end - 2].startswith("- "):
        end -= 2
    end = (
        end - 1 if end < len(paragraphs) and paragraphs[end - 1].lstrip("\n") in headings else len(paragraphs)
    )
    changes = changes_by_line.get(paragraphs[end - 1].lstrip("\n"), frozenset()) if end else frozenset()
    end -= bool(changes)
    if end == len(paragraphs):
        return SplitAnswer(answer, "", changes)
    own = "\n\n".join(paragraphs[:end]) + "\n" * paragraphs[end].startswith("\n")
    if closer := _CLOSED_BY_US.search(own, max(len(own) - _LONGEST_CLOSER, 0)):
        own = own[: closer.start()]
    return SplitAnswer(own, answer[len(own) :], changes)


@cache
def _known_paragraphs() -> tuple[set[str], set[str], dict[str, frozenset[Change]]]:
    languages = LANGUAGES.values()
    advice = {
        wording.format(function=function)
        for phrases in languages
        for wording in (phrases.paste_one, phrases.paste_many, *_fitting_advice(phrases).values())
        for function in (PIPE_NAME, FILTER_NAME)
    }
    mixes = [frozenset(mix) for size in range(len(Change)) for mix in combinations(Change, size + 1)]
    return (
        {f"**{phrases.unread_heading}**" for phrases in languages},
        advice,
        {changes_line(mix, phrases): mix for phrases in languages for mix in mixes},
    )


def _advice(failure: Failure, phrases: Phrases) -> str:
    fitting = _fitting_advice(phrases)
    return fitting.get(failure.cause) or fitting.get(failure.reason) or phrases.paste_one


def _fitting_advice(phrases: Phrases) -> dict[Cause | Reason | None, str]:
    """A cause outranks its reason."""
    return {
        Reason.INVALID_ADDRESS: phrases.check_address,
        Reason.NOT_FOUND: phrases.check_address,
        Reason.NOT_HTTP: phrases.attach_file,
        Reason.NOT_A_PAGE: phrases.attach_file,
        Reason.OVER_LIMIT: phrases.send_again,
        Reason.PRIVATE_ADDRESS: phrases.allow_private_host,
        Reason.NOT_ALLOWED: phrases.ask_admin,
        Cause.PRIVATE_FROM_PUBLIC: phrases.paste_one,
        Cause.SERVER_BUSY: phrases.send_again,
        Cause.PDF: phrases.allow_pdfs,
        **dict.fromkeys(_PDFS_TO_ATTACH, phrases.attach_file),
        Cause.NEEDS_SCRIPT: phrases.set_up_browser,
        Cause.NO_ROOM: phrases.make_room,
        Cause.DECLINED: phrases.confirm_again,
        Cause.UNCONFIRMED: phrases.confirm_again,
    }


def _unread_line(failures: list[Failure], phrases: Phrases) -> str:
    addresses = ", ".join(_written_address(failure.url) for failure in failures[:NAMED_LINKS])
    if len(failures) > NAMED_LINKS:
        addresses += f" {phrases.and_more.format(count=len(failures) - NAMED_LINKS)}"
    detail = in_brackets(without_hint(failures[0].detail))
    return f"- {addresses}: {phrases.labels[failures[0].reason]}{detail}."


def _written_address(link: str) -> str:
    shown = shown_address(link)
    is_clickable = shown.startswith(("http://", "https://")) and not shown.endswith("…")
    return f"<{shown}>" if is_clickable else f"`{shown}`"
