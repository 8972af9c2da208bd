"""What a page says about itself in its head."""

from dataclasses import dataclass

from webpage_assistant.cleaning.characters import plain_line
from webpage_assistant.cleaning.document import Document

_MAX_TITLE_CHARACTERS = 200


@dataclass(frozen=True)
class PageMetadata:
    title: str
    base_href: str
    refresh: str | None
    tags: dict[str, str]  # The first content given for each meta name or property.


def read_metadata(document: Document) -> PageMetadata:
    inert = document.within(document.tagged("noscript", "template", "svg"))
    tags: dict[str, str] = {}
    refresh = None
    for element in document.each(document.tagged("meta") & ~inert):
        attributes = document.attributes[element]
        name = attributes.get("property") or attributes.get("name") or attributes.get("itemprop")
        if name:
            tags.setdefault(name.lower(), attributes.get("content", ""))
        if refresh is None and attributes.get("http-equiv", "").strip().lower() == "refresh":
            refresh = attributes.get("content")
    titles = map(document.text, document.each(document.tagged("title") & ~inert))
    bases = (
        document.attributes[element].get("href")
        for element in document.each(document.tagged("base") & ~inert)
    )
    title = plain_line(next(titles, ""), _MAX_TITLE_CHARACTERS)
    return PageMetadata(
        title=title or plain_line(tags.get("og:title", ""), _MAX_TITLE_CHARACTERS),
        base_href=next(filter(None, bases), ""),
        refresh=refresh,
        tags=tags,
    )
