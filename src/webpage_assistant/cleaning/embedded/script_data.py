"""The JSON in a page's scripts, and the texts in it. Nothing is run."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from html import escape, unescape

from webpage_assistant.cleaning.blocks.splitting import split_blocks
from webpage_assistant.cleaning.parsing.document import Document
from webpage_assistant.cleaning.parsing.parser import parse_document
from webpage_assistant.cleaning.parsing.structured_data import Entity
from webpage_assistant.cleaning.writing.hyperlinks import LinkTargets
from webpage_assistant.cleaning.writing.markdown import MarkdownWriter

# The richest form first.
BODY_KEYS = (
    "bodyHTML bodyHtml body_html contentHtml content_html html cooked "
    "articleBody reviewBody body content markdown text"
).split()
_BODY_KEY_SET = frozenset(BODY_KEYS)
_MAX_DATA_CHARACTERS = 4_000_000
_MAX_TREE_DEPTH = 20
_STATE_ASSIGNMENT = re.compile(r"\s*+(?:var |let |const )?[\w.\[\]\"'$]{1,80}\s*+=\s*+(?=\{\s*+\")")
_HTML_TAG = re.compile(r"</(?:p|div|li|h\d|a)>|<br ?/?>")


def objects_with_bodies(document: Document, is_wanted: Callable[[str], bool]) -> list[Entity]:
    """From the scripts whose source is wanted: those that are JSON, or that only store some."""
    found: list[Entity] = []

    def note(entity: Entity) -> Entity:
        if not _BODY_KEY_SET.isdisjoint(entity):
            found.append(entity)
        return entity

    decoder, allowance = json.JSONDecoder(object_hook=note, strict=False), _MAX_DATA_CHARACTERS
    for script in document.each(document.tagged("script") & (document.text_sizes > 50)):
        source = document.pieces[document.opens.item(script)]
        stored = _STATE_ASSIGNMENT.match(source)
        is_data = stored or "json" in document.attributes[script].get("type", "")
        if is_data and len(source) <= allowance and is_wanted(source):
            allowance -= len(source)
            with suppress(ValueError, RecursionError):
                decoder.raw_decode(source[stored.end() :] if stored else source.lstrip())
    return found


def body_html(entity: Entity) -> str:
    """The body of an object, be it HTML, plain text or an editor's tree."""
    return next(filter(None, (_as_html(entity[key], 0) for key in BODY_KEYS if key in entity)), "")


def written(html: str, targets: LinkTargets) -> str:
    """All the visible text of a body, as Markdown."""
    blocks = split_blocks(parse_document(html))
    return "".join(gap + text for _, gap, text in MarkdownWriter(blocks, targets).write(blocks.size > 0))


def _as_html(body: object, depth: int) -> str:
    if isinstance(body, str):
        if _HTML_TAG.search(body):
            return body
        return "".join(f"<p>{escape(unescape(line))}</p>" for line in body.splitlines() if line.strip())
    if depth > _MAX_TREE_DEPTH:
        return ""
    if isinstance(body, list):
        nodes = [node for node in body if isinstance(node, dict)]
        runs = [node.get("text", node.get("value")) for node in nodes]
        if depth > 1 and any(isinstance(run, str) for run in runs):  # The runs of one paragraph.
            texts = (
                escape(run) if isinstance(run, str) else _as_html(node, depth + 1)
                for node, run in zip(nodes, runs, strict=True)
            )
            return f"<p>{''.join(texts).replace('<p>', '').replace('</p>', '')}</p>"
        return "".join(_as_html(node, depth + 1) for node in nodes)
    if isinstance(body, dict):
        keys = (
            key
            for key in ("rendered", "html", "content", "children", "blocks", "json", "text")
            if body.get(key)
        )
        return _as_html(body.get(next(keys, "")), depth + 1)
    return ""
