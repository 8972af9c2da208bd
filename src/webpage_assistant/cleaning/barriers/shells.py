"""Pages whose text is not there yet: a script will fetch it, or a frame holds it."""

import numpy as np

from webpage_assistant.cleaning.barriers.notice_phrases import APP_ROOT_ID, LOADING_NOTICE, SHELL_PHRASES
from webpage_assistant.cleaning.blocks.structures import BlockForm
from webpage_assistant.cleaning.parsing.document import Flags
from webpage_assistant.cleaning.scoring.evidence import Evidence

_SHELL_LENGTH = 1000  # Room for the teasers and small print around an empty page.
_NOTICE_LENGTH = 300
_SENTENCE_LENGTH = 100
_MAX_LINES = 300
_MIN_FRAME_PIXELS = 50


def is_script_shell(evidence: Evidence, kept: Flags) -> bool:
    """Whether the page has no main text until its scripts run."""
    blocks, document, title = evidence.blocks, evidence.blocks.document, evidence.metadata.title.lower()
    if evidence.prose[kept].sum() > _SHELL_LENGTH:
        return False
    scripts = (
        document.attributes[script].get("type", "") for script in document.each(document.tagged("script"))
    )
    has_scripts = any("json" not in kind for kind in scripts)
    is_notice = _notices(evidence)
    is_heading = blocks.form == BlockForm.HEADING
    # Where the page marks the place of its content, what stands around that place does not count.
    main = document.is_main & ~blocks.hidden
    in_main = document.within(main)[blocks.holder] & ~evidence.furniture
    if has_scripts and main.any() and not (in_main & ~is_notice & ~is_heading).any():
        is_loading = (in_main & is_notice).any()
        # Some templates leave it empty, and streaming frameworks send its content after it.
        is_elsewhere = kept & ((evidence.prose > _SENTENCE_LENGTH) | document.tagged("h1")[blocks.container])
        if is_loading or not (in_main.any() or is_elsewhere.any() or document.stream_fallbacks):
            return True
    if blocks.size[kept].sum() > _NOTICE_LENGTH:
        return False
    others = kept & ~is_notice
    has_notice = bool((is_notice & (kept | np.roll(kept, 1))).any())
    if not others.any():
        return has_notice or has_scripts
    if has_notice and has_scripts and is_heading[others].all():
        return True
    roots = document.named(
        APP_ROOT_ID.fullmatch, document.tagged("div", "main", "section")
    ) | document.tagged("app-root")
    has_empty_root = has_scripts and roots.any() and (blocks.last == blocks.first)[roots].all()
    only_names_site = all(blocks.openings[block].lower() in title for block in document.each(others))
    in_banner = document.within(document.tagged("header", "a"))[blocks.holder[kept]].all()
    return bool((only_names_site and has_notice) or (has_empty_root and (only_names_site or in_banner)))


def sole_frame(evidence: Evidence, kept: Flags) -> str | None:
    """The `src` of the one frame of a page that has at most headings, links and notices of its own."""
    blocks, document = evidence.blocks, evidence.blocks.document
    frames = document.tagged("iframe", "frame") & ~blocks.hidden[document.parent]
    if not frames.any() or evidence.length[kept].sum() > _NOTICE_LENGTH:
        return None
    if (kept & (evidence.prose > 0) & (blocks.form != BlockForm.HEADING) & ~_notices(evidence)).any():
        return None
    shown = [frame for frame in document.each(frames) if _is_shown_frame(evidence, frame)]
    # The other frames of a frameset hold its menu and its banner.
    named = [
        at for at in shown if document.attributes[at].get("name", "").lower().startswith(("main", "content"))
    ]
    chosen = named or shown
    return document.attributes[chosen[0]]["src"].strip() if len(chosen) == 1 else None


def _is_shown_frame(evidence: Evidence, frame: int) -> bool:
    attributes = evidence.blocks.document.attributes[frame]
    sizes = (attributes.get(side, "")[:5] for side in ("width", "height"))
    is_tiny = any(size.isdecimal() and int(size) < _MIN_FRAME_PIXELS for size in sizes)
    is_hidden = "hidden" in attributes or "display:none" in attributes.get("style", "").replace(" ", "")
    source = attributes.get("src", "").strip().lower()
    return bool(source) and not (
        is_tiny or is_hidden or source.startswith(("about:", "javascript:", "data:"))
    )


def _notices(evidence: Evidence) -> Flags:
    """By block: whether it asks for patience or for JavaScript."""
    blocks = evidence.blocks
    notices = np.zeros(len(blocks), bool)
    for block in blocks.document.each(~evidence.furniture & (blocks.size <= _NOTICE_LENGTH))[:_MAX_LINES]:
        line = blocks.openings[block].lower()
        notices[block] = bool(
            LOADING_NOTICE.fullmatch(line) or ("javascript" in line and SHELL_PHRASES.search(line))
        )
    return notices
