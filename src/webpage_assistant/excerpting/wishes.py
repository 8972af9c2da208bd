"""What is wanted of a page on one turn."""

from dataclasses import dataclass
from enum import StrEnum, auto

from webpage_assistant.excerpting.dividing.spans import Span as Span


class Intent(StrEnum):
    QUESTION = auto()
    OVERVIEW = auto()
    CONTINUE = auto()


@dataclass(frozen=True)
class Wish:
    # The user's message less its links.
    question: str = ""
    # From the task model, if it answered.
    queries: tuple[str, ...] = ()
    intent: Intent | None = None
    # The raw fragments, without their "#", with which this message links the page.
    fragments: tuple[str, ...] = ()
    # The previous exchange. Empty for a page that is new in this message.
    last_question: str = ""
    last_answer: str = ""
    # Of `Page.markdown`: the last excerpt's spans in their order, and those of all earlier turns in any.
    # Empty when unknown.
    last_shown: tuple[Span, ...] = ()
    seen: tuple[Span, ...] = ()
