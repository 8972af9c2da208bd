"""The things that a page describes in JSON-LD or in microdata, both in the shape of JSON-LD."""

import json
from html import unescape
from typing import Any

from webpage_assistant.cleaning.parsing.document import Document
from webpage_assistant.text.characters import plain_line

_MAX_JSON_LD_CHARACTERS = 500_000
_MAX_ENTITIES = 200
_MAX_MICRODATA_PROPERTIES = 400
_MAX_VALUE_CHARACTERS = 120

Entity = dict[str, Any]


def listed(value: object) -> list[Any]:
    """JSON-LD gives one value or a list of them, as it pleases."""
    return value[:_MAX_ENTITIES] if isinstance(value, list) else [] if value is None else [value]


def parts_of(entity: Entity, key: str) -> list[Entity]:
    return [part for part in listed(entity.get(key)) if isinstance(part, dict)]


def text_of(value: object) -> str:
    """A short text, or the name of a thing."""
    first = next(iter(listed(value)), "")
    text = first.get("name") if isinstance(first, dict) else first
    text = text[0] if isinstance(text, list) and text else text
    return plain_line(unescape(text[:1000]), _MAX_VALUE_CHARACTERS) if isinstance(text, str) else ""


def entity_types(entity: Entity) -> set[str]:
    return {name.rpartition("/")[2].lower() for name in listed(entity.get("@type")) if isinstance(name, str)}


def json_ld_entities(document: Document, scripts: list[int]) -> list[Entity]:
    """Those at the top level."""
    found: list[Any] = []
    allowance = _MAX_JSON_LD_CHARACTERS
    for script in scripts:
        if (
            "ld+json" in document.attributes[script].get("type", "")
            and document.text_sizes[script] <= allowance
        ):
            allowance -= document.text_sizes[script] + 100
            try:
                # Numbers stay as written: a price of 19.90 is not 19.9.
                found += listed(
                    json.loads(document.text(script), strict=False, parse_float=str, parse_int=str)
                )
            except (ValueError, RecursionError):
                continue
    return _with_main_entities(found)


def microdata_entities(document: Document) -> list[Entity]:
    """Those at the top level."""
    scopes: dict[int, Entity] = {
        element: {"@type": kinds[:200].split()}
        for element, kinds in document.values_of("itemtype")[:_MAX_ENTITIES]
    }
    if not scopes:
        return []
    scope_of = document.nearest(document.flags([element for element, _ in document.values_of("itemtype")]))
    for element, names in document.values_of("itemprop")[:_MAX_MICRODATA_PROPERTIES]:
        if owner := scopes.get(scope_of.item(document.parent.item(element))):
            get = document.attributes[element].get
            value = (
                scopes.get(element)
                or get("content")
                or get("datetime")
                or document.opening_text(element, 200)
            )
            for name in names[:100].split():
                owner.setdefault(name.removeprefix("@"), []).append(value or get("href", ""))
    return _with_main_entities(
        [entity for at, entity in scopes.items() if "itemprop" not in document.attributes[at]]
    )


def _with_main_entities(found: list[Any]) -> list[Entity]:
    for key in ("@graph", "mainEntity", "blogPost"):
        outers = [outer for outer in found[:_MAX_ENTITIES] if isinstance(outer, dict)]
        found += [inner for outer in outers for inner in listed(outer.get(key))]
    return [entity for entity in found if isinstance(entity, dict)][:_MAX_ENTITIES]
