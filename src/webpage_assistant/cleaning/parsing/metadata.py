"""What a page says about itself, in its head and in JSON-LD."""

import json
from dataclasses import dataclass
from itertools import islice
from typing import Any

from webpage_assistant.cleaning.parsing.document import Document
from webpage_assistant.text.characters import plain_line

_MAX_TITLE_CHARACTERS = 200
_MAX_JSON_LD_CHARACTERS = 500_000
_MAX_ENTITIES = 200

Entity = dict[str, Any]


@dataclass(frozen=True)
class PageMetadata:
    title: str
    description: str
    structured_text: str  # The start of the descriptions and bodies in JSON-LD.
    base_href: str
    refresh: str | None
    tags: dict[str, str]  # The first content given for each meta name or property.
    entities: list[Entity]  # The things that JSON-LD describes at its top level.
    genres: set[str]  # Their types and the page's own, in lower case.


def read_metadata(document: Document) -> PageMetadata:
    inert = document.within(document.tagged("noscript", "template", "svg"))

    def elements(tag: str) -> list[int]:
        return document.each(document.tagged(tag) & ~inert)

    tags: dict[str, str] = {}
    refresh = None
    for element in elements("meta"):
        get = document.attributes[element].get
        if name := get("property") or get("name") or get("itemprop"):
            tags.setdefault(name.lower(), get("content", ""))
        elif refresh is None and get("http-equiv", "").strip().lower() == "refresh":
            refresh = get("content")
    entities = _json_ld_entities(document)
    genres = {tags.get("og:type", "").lower()}.union(*map(entity_types, entities))
    typed = (
        document.attributes[at].get("itemtype", "")
        for at, _ in document.values_of("itemtype")[:_MAX_ENTITIES]
    )
    titles = (*map(document.text, islice(elements("title"), 1)), tags.get("og:title", ""))
    values = (entity.get(key) for entity in entities for key in ("articleBody", "text", "description"))
    texts = (value for value in values if isinstance(value, str))
    return PageMetadata(
        title=next(filter(None, (plain_line(title, _MAX_TITLE_CHARACTERS) for title in titles)), ""),
        description=plain_line(tags.get("description") or tags.get("og:description", ""), 400),
        structured_text=" ".join(text[:2000] for text in islice(texts, 3)),
        base_href=next(
            filter(None, (document.attributes[base].get("href") for base in elements("base"))), ""
        ),
        refresh=refresh,
        tags=tags,
        entities=entities,
        genres=genres | {address.rpartition("/")[2].lower() for address in typed},
    )


def listed(value: object) -> list[Any]:
    """JSON-LD gives one value or a list of them, as it pleases."""
    return value[:_MAX_ENTITIES] if isinstance(value, list) else [] if value is None else [value]


def entity_types(entity: Entity) -> set[str]:
    return {name.rpartition("/")[2].lower() for name in listed(entity.get("@type")) if isinstance(name, str)}


def _json_ld_entities(document: Document) -> list[Entity]:
    found: list[Any] = []
    allowance = _MAX_JSON_LD_CHARACTERS
    for script in document.each(document.tagged("script")):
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
    for key in ("@graph", "mainEntity"):
        found += [
            inner
            for outer in found[:_MAX_ENTITIES]
            if isinstance(outer, dict)
            for inner in listed(outer.get(key))
        ]
    return [entity for entity in found if isinstance(entity, dict)][:_MAX_ENTITIES]
