"""Keeps Markdown from making the reader's browser load anything, chunk by chunk as it streams.

Three changes do it, and hold whatever surrounds them: a space in `![`, a space after the `<` of a tag
that loads, and another label on a fence that Open WebUI would run. Code is spared the first two, but
only while it is certain that the host's renderer sees it as code too. After anything that could make
the two disagree about where code starts or ends, nothing is spared.
"""

import re
from enum import Enum, auto

_LOADING_TAG = re.compile(
    r"<(?:i?frame|video|audio|source|img|image|picture|embed|object|svg|link|meta|style|script|html|file"
    r"|details)(?![\w-])",
    re.I,
)
# The host cuts the answer at these tags, and renders each piece by itself.
_SPLITTING_TAG = re.compile(r"</?(?:think|reason|thought|code_interpreter|details)|<\||◁|\r(?!\n)", re.I)
# An open artifact pane runs these wherever they stand; with a space they are the same HTML.
_ARTIFACT_TAG = re.compile(r"<(html|style|script)>", re.I)
_FENCE_LABEL = r"(?P<run>`{3,}+|~{3,}+)(?P<label>(?:[^\S\n]|\ufeff)*+[\w+#.\\-]*+)"
_LABELLED_FENCE = re.compile(_FENCE_LABEL)
_RUNNABLE_LABEL = re.compile(r"\W*(?:html|svg|xml|mermaid|vega.*|(?P<jsx>js|javascript)|(?P<scss>css))", re.I)
_PROSE_TOKEN = re.compile(
    rf"{_FENCE_LABEL}|(?P<span>`[^`\n]{{1,200}}+(?:`(?!`)|\Z))|`+|~+|!\\*+\[?|</?[\w|-]{{0,20}}"
    r"|\[\d?|\][(:]?|\$+|\\(?:[\\\[\]]|[a-z]{0,5})|:+|[\r\n◁]"
)
_UNFINISHED_MARKUP = re.compile(r"(?:!\\*|<\w*|[`~]\s*[\w\\-]*)\Z")
_BLOCK_CONFUSER = re.compile(r"\$\$|\\\[|\\begin|:::|\]:")
_CONTAINER_MARKS = re.compile(r"[\s>*+\d.)\[\]xX-]*")
_HEADING_UNDERLINE = re.compile(r"\s*(?:=+|-+)\s*")


class Change(Enum):
    PICTURE = auto()  # A picture became a link.
    EMBED = auto()  # A tag or embed is shown as text.
    CODE = auto()  # A diagram or preview is shown as plain code.


def defuse_source(text: str) -> str:
    """The text of a source dialog."""
    defuser = Defuser()
    defuser.interrupt()
    return defuser.feed(text, is_last=True)


class Defuser:
    def __init__(self, *, after: str = "", citations_vanish: bool = False, as_json: bool = False) -> None:
        """`citations_vanish`: the host deletes every `[1]`, which would join what stands around it.

        `after`: text that is on the screen already, and that this one continues.
        """
        self.changes: set[Change] = set()
        self._spare_code = not as_json and not citations_vanish and not after
        self._citations_vanish = citations_vanish
        self._pending = "\n" if _UNFINISHED_MARKUP.search(after[-40:]) else ""
        self._line = ""
        self._after_blank_line = True
        self._after_markup = False
        self._in_brackets = False
        self._spare_spans = True
        self._fence_indent = self._fence_run = ""
        self._fence_touches_text = self._fence_holds_markup = False

    @property
    def closer(self) -> str:
        """What would close the code block that the text has left open."""
        return f"\n{self._fence_indent}{self._fence_run}" if self._fence_run else ""

    def interrupt(self) -> str:
        """The host starts a new piece of Markdown here. Returns whatever was held back."""
        held = self.feed("", is_last=True)
        self._stop_sparing_code()
        return held

    def _stop_sparing_code(self) -> None:
        self._spare_code = False
        self._fence_run = ""

    def feed(self, chunk: str, *, is_last: bool = False) -> str:
        """The safe form of as much as can be judged yet. The rest comes with a later chunk."""
        text, position, safe = self._pending + chunk, 0, []
        while position < len(text):
            step = self._code_line if self._fence_run else self._prose_piece
            taken = step(text, position, is_last)
            if taken is None:
                break
            position, piece = taken
            safe.append(piece)
        self._pending = text[position:]
        return "".join(safe)

    def _code_line(self, text: str, start: int, is_last: bool) -> tuple[int, str] | None:
        end = text.find("\n", start) + 1 or (len(text) if is_last else 0)
        if not end:
            return None
        line = text[start:end]
        content = line.removeprefix(self._fence_indent)
        if not line.strip(" \r\n"):
            self._fence_touches_text = self._fence_holds_markup = False
        elif line.rstrip(" \r\n") == self._fence_indent + self._fence_run:
            self._fence_run, self._after_blank_line = "", False
        elif (
            not line.startswith(self._fence_indent)
            or content.lstrip().startswith(self._fence_run)
            or _SPLITTING_TAG.search(line)
        ):
            self._stop_sparing_code()
            return start, ""
        elif self._fence_touches_text and _HEADING_UNDERLINE.fullmatch(line):
            return end, self._keep_from_underlining(line)
        self._fence_holds_markup |= "![" in line or bool(_LOADING_TAG.search(line))
        return end, _inert_code(line)

    def _prose_piece(self, text: str, start: int, is_last: bool) -> tuple[int, str] | None:
        token = _PROSE_TOKEN.search(text, start)
        end = token.start() if token else len(text)
        if end > start or not token:
            piece = text[start:end]
            if self._fence_touches_text and not self._line.strip() and piece.lstrip()[:1] in ("=", "-"):
                piece = self._keep_from_underlining(piece)
            self._after_markup &= piece.isspace()
        elif token[0] == "\n":
            self._end_line()
            return token.end(), "\n"
        elif token.end() == len(text) and not is_last:
            return None
        else:
            end, piece = self._defuse_token(token)
            self._after_markup = token[0][0] in "!<`~"
        self._line = "" if self._fence_run else _line_summary(self._line + piece)
        return end, piece

    def _keep_from_underlining(self, line: str) -> str:
        """Under text and a fence with no blank line between, `---` makes one heading of them all."""
        if self._fence_holds_markup:
            return re.sub(r"[=-]", "\u2060\\g<0>", line, count=1)
        self._stop_sparing_code()
        return line

    def _end_line(self) -> None:
        self._after_blank_line = not self._line.strip(" \r")
        if self._after_blank_line:
            self._fence_touches_text = self._fence_holds_markup = False
        self._spare_spans |= self._after_blank_line
        self._line = ""

    def _defuse_token(self, token: re.Match[str]) -> tuple[int, str]:
        mark, end = token[0], token.end()
        following = token.string[end : end + 1]
        if token["run"]:
            opens_code = following == "\n" and self._open_fence(token["run"])
            self._spare_code &= opens_code
            return end + opens_code, _relabelled(token) + "\n" * opens_code
        if token["span"]:
            stands_alone = self._line.rstrip("(*")[-1:] in ("", " ") and mark[-1] == "`" and "|" not in mark
            is_certain = self._spare_code and self._spare_spans and not self._in_brackets
            if stands_alone and is_certain and not _SPLITTING_TAG.search(mark):
                return end, _inert_code(mark)
            mark, end = "`", token.start() + 1
        starts_html = mark[0] == "<" and _CONTAINER_MARKS.fullmatch(self._line)
        if starts_html or _BLOCK_CONFUSER.search(mark) or _SPLITTING_TAG.match(mark + following):
            self._spare_code = False
        self._spare_spans &= mark[0] not in "`~<$\\" and not mark.startswith("](")
        self._in_brackets = "[" in mark or (self._in_brackets and mark[0] != "]")
        could_join = self._citations_vanish and self._after_markup and mark[0] == "[" and mark != "["
        if (mark[0] == "!" and mark[-1] == "[") or could_join or _LOADING_TAG.fullmatch(mark):
            self.changes.add(Change.PICTURE if mark[0] == "!" else Change.EMBED)
            return end, f"{mark[0]} {mark[1:]}"
        return end, mark

    def _open_fence(self, run: str) -> bool:
        is_at_line_start = not self._line.strip(" ") and len(self._line) < 4
        if self._spare_code and is_at_line_start and run[0] == "`" and not self._in_brackets:
            self._fence_indent, self._fence_run = self._line, run
            self._fence_touches_text |= not self._after_blank_line
        return bool(self._fence_run)


def _line_summary(line: str) -> str:
    """Only how a line starts and ends matters, so a long one is not kept whole."""
    if len(line) <= 200 or _CONTAINER_MARKS.fullmatch(line):
        return line[-200:]
    return f"…{line[-20:]}"


def _inert_code(code: str) -> str:
    return _ARTIFACT_TAG.sub(r"<\1 >", _LABELLED_FENCE.sub(_relabelled, code))


def _relabelled(fence: re.Match[str]) -> str:
    runnable = _RUNNABLE_LABEL.fullmatch(fence["label"])
    return fence["run"] + (runnable.lastgroup or "text") if runnable else fence[0]
