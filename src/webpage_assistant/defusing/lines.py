"""Makes Markdown safe one whole line at a time."""

import re
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field

from webpage_assistant.defusing.blocks import UNDERLINE, Blocks
from webpage_assistant.defusing.edits import JOINER, Change, Edit, as_json_escape, edited, space_after
from webpage_assistant.defusing.pictures import EMOJI, Pictures, as_links
from webpage_assistant.defusing.previews import Pane, Previews, could_load, kind_of
from webpage_assistant.defusing.spans import BLANK, Spans
from webpage_assistant.defusing.tags import PLAYER, STORED_FILE, Tags

CITATION = r"\[\d++(?:#[^,\]\s]{1,99}+)?(?:,\s*+\d++(?:#[^,\]\s]{1,99}+)?){0,99}+"
# Where the host deletes citations, only these endings keep it from joining what stood around one.
_JOINING_CITATION = re.compile(rf"{CITATION}(?:\](?![\s.,;)*|]|{CITATION}\]|\Z)|[#,])")
_CITATION_AT_START = re.compile(r"[\s>]*+\[\d")
_EMBED = re.compile(f"{PLAYER}|{STORED_FILE}|<details", re.I)
_PICTURE_MARK = re.compile(r"[!&\[\]<>():]")
_UPSETS_PAIRING = re.compile(rf"(?i:<details)|``(?:{EMOJI})++`|`(?:{EMOJI})++`(?:{EMOJI})*+`")


@dataclass(slots=True)
class _Block:
    """A code block that the host is certain to show as one."""

    kind: str
    pictures_before: Pictures
    is_paired: bool  # The notification, which pairs every ``` with the next, will delete it whole.
    written: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)  # The safe form of the last lines written.
    changes: set[Change] = field(default_factory=set)
    awaits_verdict: bool = False  # Its label is held too.


class Lines:
    def __init__(
        self,
        pane: Pane | None = None,
        *,
        citations_vanish: bool = False,
        as_json: bool = False,
        spares_code: bool = True,
    ) -> None:
        self.changes: set[Change] = set()
        self.pictures = Pictures()
        self.previews = Previews(pane)
        self._citations_vanish, self._as_json = citations_vanish, as_json
        self._spares_code = spares_code
        self._pairs_fences = self._pairs_backticks = True
        self._follows_a_block = self._spoils_underlines = False
        self._block: _Block | None = None
        self.blocks, self.tags, self._spans = Blocks(), Tags(), Spans()
        self.blocks.is_certain = spares_code

    @property
    def is_holding(self) -> bool:
        return bool(self._block and self._block.held)

    def cross_border(self, held: str) -> str:
        """A new piece of Markdown may start here, and `held` may end the old piece or start the new."""
        self._spans.give_up()
        self.blocks.cross_border()
        if not held.strip("!* \n"):
            return held
        alone = Lines(as_json=self._as_json, spares_code=False)
        alone.changes, alone.pictures, alone.previews = self.changes, self.pictures, self.previews
        alone.tags = self.tags
        self.tags.assume_html()
        self.blocks.is_certain = False
        return alone.whole(held)

    def whole(self, text: str) -> str:
        return "".join(map(self.safe, re.findall(r"[^\n]*+\n|[^\n]++", text))) + self.end_block()

    def safe(self, line: str) -> str:
        """What can be shown, now that this line is known."""
        released = ""
        if self.blocks.may_continue_a_line and line.isspace():  # Only that line's end, not a blank line.
            self.blocks.may_continue_a_line = False
            return line
        if self.blocks.is_underline(line):
            if self._heading_would_load():
                return self._without_underline(line)
            self.blocks.is_certain, self.blocks.under_text = False, []
        was_in_fence = self.blocks.fence
        self.blocks.read(line, may_be_in_html=self.tags.may_be_in_html)
        self._spoils_underlines &= bool(self.blocks.under_text)
        is_fence_mark = bool(was_in_fence) != bool(self.blocks.fence)
        self._follow_pairing(line, is_fence_mark=is_fence_mark)
        if self._citations_vanish:
            self._follow_citations(line, is_fence_mark=is_fence_mark)
        if self._block and not self.blocks.is_certain:
            released = self.end_block()
        if self._block:
            return self._code(line, self._block)
        if self.blocks.fence and self.blocks.is_certain:
            return self._opening(line)
        return released + self._prose(line)

    def end_block(self) -> str:
        """Gives up on the open block's being closed, and returns what was held of it."""
        block, self._block = self._block, None
        if not block:
            return ""
        self._pairs_fences = self.blocks.is_certain = False
        self.changes |= block.changes
        if block.awaits_verdict:
            self._relabel(block)
        elif block.kind:
            self.previews.assume_script()
        return "".join(block.held)

    def _prose(self, line: str) -> str:
        if not line.strip(" \t\r\n"):
            self._spans = Spans()
        if self.tags.block_ends:  # That block could end inside a span.
            self._spans.give_up()
        changes, prose = self.changes, self._spans.blanked(line) if self._spares_code else line
        if self._citations_vanish:
            citations = _JOINING_CITATION.finditer(prose if self._pairs_backticks else line)
            edits = [space_after(line, citation.start(), Change.EMBED) for citation in citations]
            line, prose = self._apply(line, prose, edits, changes)
        if "![" in prose:
            line, prose = self._apply(line, prose, as_links(line, prose), changes)
        line, prose = self._apply(line, prose, self.tags.edits(line, prose), changes)
        line, prose = self._apply(line, prose, self.previews.relabelled(line, is_code=False), changes)
        return self._anywhere(line, prose, changes, is_code=False)

    def _anywhere(self, line: str, prose: str, changes: set[Change], *, is_code: bool) -> str:
        if "<" in line or "&" in line or "{{" in line or "◁" in line:
            line, prose = self._apply(line, prose, self.tags.edits_anywhere(line, is_code=is_code), changes)
            edits = self.previews.edits(line, follows_a_block=self._follows_a_block)
            line, prose = self._apply(line, prose, edits, changes)
        if _PICTURE_MARK.search(line):
            line, prose = self._apply(line, prose, self.pictures.edits(line, prose), changes)
        return line

    def _opening(self, line: str) -> str:
        assert self.blocks.fence
        fence, self._spans = self.blocks.fence, Spans()
        kind = kind_of(fence.label.strip("\ufeff \t"))
        if not kind:
            line, _ = self._apply(line, line, self.previews.relabelled(line, is_code=False), self.changes)
        is_paired = self._pairs_fences and fence.run in ("```", "````", "`````")
        self._block = _Block(
            kind, copy(self.pictures), is_paired, awaits_verdict=self.previews.is_shown(kind)
        )
        return self._code(line, self._block)

    def _code(self, line: str, block: _Block) -> str:
        """A line that needs a change waits for the end of its block, which may make the change needless."""
        safe, prose = line, BLANK * len(line)
        if block.written and self.blocks.fence:
            block.is_paired &= "```" not in line
            safe, prose = self._apply(
                line, prose, self.previews.relabelled(line, is_code=True), block.changes
            )
        safe = self._anywhere(safe, prose, block.changes, is_code=True)
        block.written.append(line)
        if block.held or block.awaits_verdict or safe != line:
            block.held.append(safe)
            safe = ""
        if not self.blocks.fence:
            return safe + self._closed(block)
        if block.awaits_verdict and len(block.written) > 1 and could_load(block.kind, line):
            self._relabel(block)
            if not block.changes:
                safe, block.held = "".join(block.held), []
        return safe

    def _closed(self, block: _Block) -> str:
        self._block = None
        is_paired = block.is_paired and self._pairs_fences
        if is_paired:
            self.pictures, self._follows_a_block = block.pictures_before, True
            block.held = block.written[len(block.written) - len(block.held) :]
        else:
            self.changes |= block.changes
        if block.kind:
            margin = len(re.split("[`~]", block.written[0])[0])
            code = "".join(line[margin:] or "\n" for line in block.written[1:-1])
            if not self.previews.admits(block.kind, code, is_paired=is_paired):
                self._relabel(block)
        return "".join(block.held)

    def _relabel(self, block: _Block) -> None:
        opening = block.held[0]
        edits = self.previews.relabelled(opening, is_code=False)
        block.held[0], _ = self._apply(opening, opening, edits, self.changes)
        block.written[0] = block.held[0]
        block.kind, block.awaits_verdict = "", False

    def _follow_pairing(self, line: str, *, is_fence_mark: bool) -> None:
        if "`" in line or "<" in line:
            is_odd = line.count("```") % 2 != (is_fence_mark and "~~~" not in line)
            self._pairs_fences &= self.blocks.is_certain and not is_odd and not _UPSETS_PAIRING.search(line)

    def _follow_citations(self, line: str, *, is_fence_mark: bool) -> None:
        """The host spares citations between any two backticks, and deletes the space before the others."""
        fence = self.blocks.fence
        is_between_backticks = bool(fence and fence.run == "```")
        text = line.replace("```", "", 1) if is_fence_mark else line
        if "``" in text or (text.count("`") % 2 and not is_between_backticks):
            self._pairs_backticks = False
        if (self._pairs_backticks and is_between_backticks) or not re.search(CITATION, line):
            return
        if _CITATION_AT_START.match(line):  # The lines before it, blank ones too, become one with it.
            self.tags.assume_html(for_good=True)
            self._spans.give_up()
        if fence or _CITATION_AT_START.match(line):
            self.blocks.is_certain = False

    def _heading_would_load(self) -> bool:
        if not self._spoils_underlines:
            pictures, lines = copy(self.pictures), self.blocks.under_text
            self._spoils_underlines = any(
                _EMBED.search(line) or any(pictures.edits(line, line)) for line in lines
            )
            if not self._spoils_underlines:
                self.pictures = pictures
                self.tags.assume_html()
                self._spans.give_up()
        return self._spoils_underlines

    def _without_underline(self, line: str) -> str:
        self.changes.add(Change.EMBED)
        return self.safe(UNDERLINE.sub(rf"\g<0>{JOINER}", line))

    def _apply(self, line: str, prose: str, found: Iterable[Edit], changes: set[Change]) -> tuple[str, str]:
        edits = list(found)
        if not edits:
            return line, prose
        if self._as_json:
            edits = [as_json_escape(line, edit) for edit in edits]
        else:
            changes.update(edit.change for edit in edits)
        return edited(line, edits), edited(prose, edits)
