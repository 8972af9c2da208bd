"""Formulas as one line of text. The bare text of MathML would turn x squared into x2."""

import re

from webpage_assistant.cleaning.parsing.document import Document, Flags
from webpage_assistant.text.characters import plain_line

_MAX_FORMULA = 2000
# A command, a group or a power, and no path on a disk.
_LOOKS_LIKE_TEX = re.compile(r"\A(?![A-Z]:\\|.*\.(?:png|jpe?g|gif)\Z).*?(?:\\[a-zA-Z]{2}|[\^_]\{|[\w)]\^\w)")
# What stands before, between and after the parts of each layout.
_FORMULA_SIGNS = {
    "msup": ("", "^", " "),
    "msub": ("", "_", " "),
    "msubsup": ("", "_", "^", " "),
    "munderover": ("", "_", "^", " "),
    "mfrac": (" ", "/", " "),
    "mroot": ("", "^(1/", ")"),
}


def spell_out_formulas(document: Document, unseen: Flags) -> dict[int, str]:
    """New pieces, by event."""
    words = {
        int(document.opens[script]): _as_tex(document.opening_text(script, _MAX_FORMULA))
        for script in document.each(document.tagged("script") & ~unseen[document.parent])
        if document.attributes[script].get("type", "").startswith("math/tex")
    }
    for image in document.each(document.tagged("img") & ~unseen):
        source = document.attributes[image].get("alt", "")[:_MAX_FORMULA]
        if ("\\" in source or "^" in source or "{" in source) and _LOOKS_LIKE_TEX.search(source):
            words[int(document.opens[image])] = _as_tex(source)
    if (formulas := document.tagged("math")).any():
        words |= _layout_signs(document, unseen) | _formula_sources(document, formulas, unseen)
    return words


def _as_tex(source: str) -> str:
    return f"${plain_line(source, _MAX_FORMULA).strip('$ ')}$"


def _layout_signs(document: Document, unseen: Flags) -> dict[int, str]:
    signs: dict[int, str] = {}
    for root in document.each(document.tagged("msqrt") & ~unseen):
        signs[int(document.opens[root])] = "√("
        ending = int(document.closes[root]) - 1
        signs[ending] = signs.get(ending, "") + ")"
    for layout in document.each(document.tagged(*_FORMULA_SIGNS) & ~unseen):
        first, *following = _FORMULA_SIGNS[document.tag(layout)]
        if document.attributes[layout].get("linethickness") in ("0", "0px", "0pt", "0em"):
            first, following = "", [" choose ", ""]
        event = int(document.opens[layout])
        signs[event] = first
        for part, sign in zip(document.children(layout), following, strict=False):
            is_compound = document.after[part] > part + 2
            signs[event] += "(" * int(is_compound)
            event = int(document.closes[part])
            signs[event] = ")" * int(is_compound) + sign
    return {event: document.pieces[event].strip() + sign for event, sign in signs.items()}


def _formula_sources(document: Document, formulas: Flags, unseen: Flags) -> dict[int, str]:
    """The TeX that some MathML comes with, in place of it."""
    words: dict[int, str] = {}
    formulas = formulas & ~document.within(formulas)[document.parent]
    around = document.nearest(formulas)
    sources = {
        int(around[at]): document.opening_text(at, _MAX_FORMULA)
        for at in document.each(document.tagged("annotation"))
    }
    for formula in document.each(formulas):
        source = document.attributes[formula].get("alttext") or sources.get(formula)
        # Renderers hide the MathML in a wrapper, beside a picture of it.
        wrapper = document.parent[formula]
        if (
            source
            and not unseen[document.parent[wrapper]]
            and (not unseen[wrapper] or "math" in document.name(wrapper))
        ):
            start = int(document.opens[formula])
            words |= dict.fromkeys(range(start, document.closes[formula]), "")
            words[start] = _as_tex(source)
    return words
