"""What a page says about itself, in its head and in its structured data."""

from dataclasses import dataclass

from webpage_assistant.cleaning.parsing.document import Document
from webpage_assistant.cleaning.parsing.structured_data import (
    Entity,
    entity_types,
    json_ld_entities,
    microdata_entities,
)
from webpage_assistant.text.characters import plain_line

_MAX_TITLE_CHARACTERS = 200
_MAX_GENRES = 200


@dataclass(frozen=True)
class PageMetadata:
    title: str
    description: str
    base_href: str
    refresh: str | None
    noscript_refresh: str | None
    tags: dict[str, list[str]]  # By meta name or property, in lower case: the contents.
    relations: dict[str, str]  # The first `href` of each `<link rel>`.
    entities: list[Entity]  # Of JSON-LD.
    microdata: list[Entity]
    genres: set[str]  # The types of both, and the page's own, in lower case.

    def tag(self, *names: str) -> str:
        """The first content of the first of these meta tags that has any."""
        return next((content for name in names for content in self.tags.get(name, ()) if content), "")


def read_metadata(document: Document) -> PageMetadata:
    inert = document.within(document.tagged("template", "svg"))
    in_noscript = document.within(document.tagged("noscript"))

    def elements(tag: str) -> list[int]:
        return document.each(document.tagged(tag) & ~inert & ~in_noscript)

    tags: dict[str, list[str]] = {}
    refreshes: dict[bool, str | None] = {}
    for element in document.each(document.tagged("meta") & ~inert):
        get = document.attributes[element].get
        if name := get("property") or get("name"):
            tags.setdefault(name.lower(), []).append(get("content", ""))
        elif get("http-equiv", "").strip().lower() == "refresh":
            refreshes.setdefault(in_noscript.item(element), get("content"))
    links = map(document.attributes.__getitem__, reversed(elements("link")))
    entities = json_ld_entities(document, document.each(document.tagged("script")))
    first = {name: contents[0] for name, contents in tags.items()}
    genres = {first.get("og:type", "").lower()}.union(*map(entity_types, entities))
    genres |= {kind.rpartition("/")[2].lower() for _, kind in document.values_of("itemtype")[:_MAX_GENRES]}
    titles = (*map(document.text, elements("title")[:1]), first.get("og:title", ""))
    return PageMetadata(
        title=next(filter(None, (plain_line(title, _MAX_TITLE_CHARACTERS) for title in titles)), ""),
        description=plain_line(first.get("description") or first.get("og:description", ""), 400),
        base_href=next(
            filter(None, (document.attributes[base].get("href") for base in elements("base"))), ""
        ),
        refresh=refreshes.get(False),
        noscript_refresh=refreshes.get(True),
        tags=tags,
        relations={link.get("rel", "").lower(): link.get("href", "") for link in links},
        entities=entities,
        microdata=microdata_entities(document),
        genres=genres,
    )
