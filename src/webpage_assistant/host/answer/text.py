"""The one way that an answer's text takes, whatever its wire format: defused, then given its ending."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass

from webpage_assistant.composing.endings import ending_after
from webpage_assistant.defusing.defuser import Change, Defuser
from webpage_assistant.defusing.previews import CLOSED_PANE, Pane


@dataclass(frozen=True)
class Treatment:
    # False where the text must stay exactly as it is, or no page can have had a say in it.
    defuses: bool
    # The paragraphs that end the answer, given what was changed in it.
    ending: Callable[[Set[Change]], list[str]]
    as_json: bool = False
    # Whether the host shows the text, and so moves reasoning out of it.
    is_shown: bool = False
    pane: Pane | None = CLOSED_PANE
    tags: Mapping[str, str] | None = None
    citations_vanish: bool = False


class AnswerText:
    """Serves one stream of text, across the rounds of an answer."""

    def __init__(
        self, treatment: Treatment, after: Sequence[str] = ("",), changes: Set[Change] = frozenset()
    ) -> None:
        """`after` are the pieces on the screen, with their `changes`. This text continues the last."""
        self._treatment = treatment
        self._defuser = self._defuser_after(after)
        self._earlier_changes = changes
        self._given = ["\n".join(after)]
        self._may_hold_text = self.is_finished = False

    @property
    def whole(self) -> str:
        return "".join(self._given)

    @property
    def has_begun(self) -> bool:
        return any(self._given[1:])

    @property
    def is_in_reasoning(self) -> bool:
        return self._treatment.is_shown and bool(self._defuser.awaited_end)

    def feed(self, chunk: str) -> str:
        self._may_hold_text |= bool(chunk)
        return self._give(self._defuser.feed(chunk), chunk) if chunk else ""

    def flush(self) -> str:
        """What was held back."""
        return self._give(self._defuser.feed("", is_last=True)) if self._may_hold_text else ""

    def interrupt(self) -> str:
        """The same, where the host may start a new piece of Markdown."""
        return self._give(self._defuser.interrupt())

    def finish(self) -> str:
        """What was held back, and the first time also the ending."""
        held = self.flush()
        if self.is_finished:
            return held
        self._may_hold_text, self.is_finished = False, True
        changes = self._defuser.changes if self._treatment.defuses else set()
        closer = self._defuser.closer + f"\n{self._defuser.awaited_end}" * self.is_in_reasoning
        ending = ending_after(closer, self._treatment.ending(changes | self._earlier_changes))
        if ending:
            self._given.append(ending)
            self._defuser = self._defuser_after([self.whole])
        return held + ending

    def _give(self, defused: str, written: str = "") -> str:
        """Text that is not defused still goes through the defuser, which knows what it leaves open."""
        self._given.append(defused if self._treatment.defuses else written)
        return self._given[-1]

    def _defuser_after(self, pieces: Sequence[str]) -> Defuser:
        treatment = self._treatment
        return Defuser(
            after=pieces,
            pane=treatment.pane,
            tags=treatment.tags,
            citations_vanish=treatment.citations_vanish,
            as_json=treatment.as_json,
        )
