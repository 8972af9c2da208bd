"""Keeps Markdown from making the reader's browser load anything, chunk by chunk as it streams.

Whole lines are judged, so the result does not depend on the chunks. A line is shown ahead of its verdict
up to the first character that the verdict could change, and most lines of prose have none.
"""

import re
from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import cache

from webpage_assistant.defusing.borders import Borders
from webpage_assistant.defusing.edits import JOINER, Change
from webpage_assistant.defusing.lines import Lines
from webpage_assistant.defusing.pictures import EMOJI
from webpage_assistant.defusing.previews import CLOSED_PANE, Pane

__all__ = ["Change", "Defuser", "defuse_source"]

_DIALOG_PREVIEW_UNITS = 10_000
_BREAK = JOINER + "\n"  # Ends a line in such a way that its last word cannot be a tag's name.
_LONGEST_WAIT = 80  # What is still undecided after so many characters waits for the end of its line.
# Each starts with a fixed character, which is searched for fastest.
_ACT_IN_A_DIALOG = tuple(
    map(
        re.compile,
        (
            r"![\\\[]",
            r"<(?i:details|iframe|video|audio|file)",
            r"\{\{(?i:video|html)_",
            r"```[\s\ufeff]*+[mv]",
            r"~~~[\s\ufeff]*+[mv]",
        ),
    )
)

# A judged line, \0, and the character after it, if they mean the same on one line as on two.
_CLEAN_SEAM = re.compile(
    r"[^\0]*\0\n|(?!.*(?:```|~~~))"
    r"(?:[^\0<&{]*(?:[^\W_]|[.:,?…。]|(?<=\w)!+(?=\0[^*#]))) ?\0(?:[^\W\d_ℹ]|[#* ])"
)

_VANISHING = rf"{EMOJI}|[*_~\\]|`(?!(?:{EMOJI})*+`)|[#\d]\ufe0f?\Z"
_ALWAYS = (
    rf"!(?:!|{_VANISHING})*+(?:[\[\]]|\s*+(?:[<&]|`?\Z|`(?:`|{EMOJI}|[#*\d])))",
    rf"&(?:[elrc][a-z]{{0,5}}+)?+(?:[#*_~`\[\]<\d]|&(?! )|{EMOJI}|\Z)|&(?:excl|[lr]sqb|[lr]brack|lpar|colon)",
    r"<(?:(?i:iframe|video|audio|file|details|think|reason|thought|code_int)|\||[a-zA-Z_]{0,7}\Z)|◁",
    r"\{(?:\{|\Z)|```|~~~|[`~]{1,2}\Z",
)
_AFTER_A_PICTURE = r"(?<![^\W\d_ℹ])(?<! )[(:]|\](?![\s.,;a-zA-Z])"
_UNDERLINE = r"^[\s>]*+(?:[=-]|\Z)|\r"
_CITATION = r"\[(?:\Z|\d(?!\d*+\][\s.,;]))"


class Defuser:
    def __init__(
        self,
        *,
        after: str | Sequence[str] = "",
        pane: Pane | None = CLOSED_PANE,
        tags: Mapping[str, str] | None = None,
        citations_vanish: bool = False,
        as_json: bool = False,
    ) -> None:
        """`after`: the text on the screen that this one continues, or its pieces.

        `pane`: the artifact pane that this text shares with other answers, if any.
        `tags`: starts and ends at which the host cuts this answer, besides the usual reasoning tags.
        `citations_vanish`: the host deletes every `[1]`, which joins what stands around it.
        `as_json`: characters are spoilt by `\\u` escapes, so that JSON keeps its value.
        """
        self._lines = Lines(pane, citations_vanish=citations_vanish, as_json=as_json)
        self._borders = Borders(tags) if tags else None
        self._citations_vanish = citations_vanish
        self._shown: list[str] = []  # The two parts of the unfinished line.
        self._held: list[str] = []
        self._shown_early = 0  # How much of what `Lines` still holds is on the screen.
        self._wait: re.Pattern[str] | None = None  # What this line is held back at.
        self._waits_for_line = self._continues_line = False
        self._seam = self._owed = ""  # A line that was judged unfinished, and what must follow it.
        self._continue([after] if isinstance(after, str) else after)

    @property
    def changes(self) -> set[Change]:
        return self._lines.changes

    @property
    def closer(self) -> str:
        """What ends the block that the text has left open."""
        fence = self._lines.blocks.fence
        unwanted = {"</script>", "</style>"} if self._lines.previews.watches_tags else set()
        ends = [fence.closer] if fence else sorted(self._lines.tags.block_ends - unwanted)
        return "".join(f"\n{end}" for end in ends)

    @property
    def awaited_end(self) -> str:
        """The tag that ends the reasoning which the text has left open."""
        return (self._borders and self._borders.awaited_end) or self._lines.tags.awaited_end

    def feed(self, chunk: str, *, is_last: bool = False) -> str:
        """The safe form of as much as can be judged yet. The rest comes with a later chunk."""
        if not self._borders:
            return self._feed(chunk, is_last=is_last)
        # The host strips the space around a tag. Alone in a paragraph, it is safe with or without a cut.
        *pieces, chunk = self._borders.split(chunk, is_last=is_last)
        safe = "".join([self._feed(f"{piece}\n\n") + self._end_piece() for piece in pieces])
        return safe + self._feed(chunk, is_last=is_last)

    def interrupt(self) -> str:
        """The host may start a new piece of Markdown here. Returns what was held back, for either piece."""
        return self._lines.cross_border(self.feed("", is_last=True))

    def _end_piece(self) -> str:
        return self._lines.cross_border(self._feed("", is_last=True))

    def _feed(self, chunk: str, *, is_last: bool = False) -> str:
        safe = ""
        if self._seam and chunk:
            is_clean = _CLEAN_SEAM.fullmatch(self._seam + "\0" + chunk[0])
            safe, self._seam = self._owed or "\n" * (not is_clean), ""
            self._lines.blocks.may_continue_a_line, self._owed = not safe, ""
        if "\n" in chunk:
            *lines, chunk = chunk.split("\n")
            safe += "".join([self._end_line(line + "\n") for line in lines])
        if is_last:
            self._seam = "".join([*self._shown, *self._held, chunk]) or self._seam
            return safe + self._end_line(chunk) + self._unshown(self._lines.end_block())
        return safe + self._ahead(chunk) if chunk else safe

    def _ahead(self, chunk: str) -> str:
        self._held.append(chunk)
        if self._waits_for_line:
            return ""
        before = self._shown[-1][-1] if self._shown else ""
        text = before + "".join(self._held)
        self._wait = self._wait or self._wait_pattern()
        wait = self._wait.search(text, len(before))
        end = wait.start() if wait else len(text)
        self._waits_for_line = len(text) - end > _LONGEST_WAIT
        self._held = [text[end:]] if wait else []
        if safe := text[len(before) : end]:
            self._shown.append(safe)
        return safe

    def _wait_pattern(self) -> re.Pattern[str]:
        lines, pictures = self._lines, self._lines.pictures
        if lines.blocks.fence and (lines.is_holding or lines.blocks.is_certain):
            return _compiled("")
        return _compiled(
            *_ALWAYS,
            *[_AFTER_A_PICTURE] * bool(pictures.wanted),
            *[r"[\](:]"] * bool(pictures.wanted and (pictures.adrift or pictures.has_loose_bracket)),
            *[_UNDERLINE] * bool(lines.blocks.under_text),
            *["&"] * lines.tags.is_in_details,
            *["<"] * lines.previews.watches_tags,
            *[_CITATION] * self._citations_vanish,
        )

    def _end_line(self, rest: str) -> str:
        shown, rest = "".join(self._shown), "".join(self._held) + rest
        self._shown, self._held, self._waits_for_line, self._wait = [], [], False, None
        if self._continues_line:
            self._continues_line = False
            trial = deepcopy(self._lines)
            if not (trial.safe(shown + rest) + trial.end_block()).startswith(shown):
                # The part to change is on the screen already, so the continuation starts a new line.
                self._lines.safe(shown + _BREAK)
                return _BREAK + self._lines.safe(rest) if rest else ""
        self._shown_early += len(shown)
        return self._unshown(self._lines.safe(shown + rest)) if shown or rest else ""

    def _unshown(self, safe: str) -> str:
        skipped = min(self._shown_early, len(safe))
        self._shown_early -= skipped
        return safe[skipped:]

    def _continue(self, pieces: Sequence[str]) -> None:
        for piece in pieces[:-1]:
            self._feed(piece)
            self._end_piece()
        self._feed("".join(pieces[-1:]))
        if self._lines.is_holding:  # An open preview that was never judged: nothing may be added to it.
            self._seam = self._owed = self.closer + "\n"
            self._end_line("\n")
            self._end_line(self._owed[1:])
        elif self._held:
            self._shown += self._held
            self._held, self._waits_for_line, self._continues_line = [], True, True
        self.changes.clear()


def defuse_source(text: str) -> str:
    """The text of a source dialog, which first shows only its start, cut at any character."""
    if not any(mark.search(text) for mark in _ACT_IN_A_DIALOG):
        return text
    safe = Lines().whole(text)
    shown = re.sub(r"\n\n+", "\n\n", safe.strip())
    start = shown.encode("utf-16-le", "replace")[: 2 * _DIALOG_PREVIEW_UNITS].decode("utf-16-le", "ignore")
    if len(start) == len(shown):
        return safe
    preview = Lines()
    preview.whole(start)
    return Lines(spares_code=False).whole(text) if preview.changes - {Change.CODE} else safe


@cache
def _compiled(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives))
