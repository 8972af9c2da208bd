"""Who wrote a page and when. None is better than those of a comment, a teaser or the site's designer."""

from collections.abc import Iterator

from webpage_assistant.catalogue import page_labels as labels
from webpage_assistant.cleaning.facts.bylines import Byline, is_full_name, is_name
from webpage_assistant.cleaning.parsing.byline_words import AUTHOR_LABEL
from webpage_assistant.cleaning.parsing.dates import iso_date
from webpage_assistant.cleaning.parsing.markup_names import ARTICLE_TYPES
from webpage_assistant.cleaning.parsing.structured_data import Entity, entity_types, listed, text_of
from webpage_assistant.cleaning.scoring.evidence import Evidence
from webpage_assistant.text.characters import letters_of, plain_line

_MAX_AUTHORS = 12
_WORK_TYPES = ("article", "posting", "recipe", "howto", "question", "report", "creativework")
_PAGE_TYPES = ("webpage", "itempage", "aboutpage", "faqpage", "medicalwebpage", "qapage")
_PUBLISHED_TAGS = (
    "article:published_time og:article:published_time og:published_time article:published parsely-pub-date "
    "sailthru.date dcterms.issued dc.date.issued dcterms.created pubdate publishdate publish-date"
).split()
_UPDATED_TAGS = "article:modified_time og:updated_time dcterms.modified dc.date.modified".split()
_AUTHOR_TAGS = "parsely-author sailthru.author article:author byl dc.creator dcterms.creator author".split()


def authorship(byline: Byline) -> dict[str, str]:
    evidence, metadata = byline.evidence, byline.evidence.metadata
    works = [*_own_works(evidence, metadata.entities), *_own_works(evidence, metadata.microdata)]
    pages = [
        entity for entity in metadata.entities if any(kind in _PAGE_TYPES for kind in entity_types(entity))
    ]
    if "product" in metadata.genres:  # The dates of a shop's page say nothing about the product.
        pages = []
    shown_published, shown_updated = byline.dates()
    published = _first_date(
        metadata.tag("citation_publication_date", "citation_date", "citation_online_date"),
        *(work.get("datePublished") or work.get("dateCreated") for work in works),
        metadata.tag(*_PUBLISHED_TAGS),
        shown_published,
        *(page.get("datePublished") for page in pages),
    )
    updated = _first_date(
        shown_updated,
        *(work.get("dateModified") for work in works),
        metadata.tag(*_UPDATED_TAGS),
        *(page.get("dateModified") for page in pages),
    )
    names = next(filter(None, (_tidied(names) for names in _authors(evidence, works, byline))), [])
    author = ("; " if any("," in name for name in names) else ", ").join(names[:_MAX_AUTHORS])
    if len(names) > _MAX_AUTHORS:
        author = labels.MORE_AUTHORS.format(names=author, count=len(names) - _MAX_AUTHORS)
    return {
        labels.AUTHOR: author,
        labels.PUBLISHED: published,
        labels.UPDATED: updated if updated > published else "",
    }


def _own_works(evidence: Evidence, entities: list[Entity]) -> list[Entity]:
    """Those with the page's title, or else the only one. A list of articles describes each of them."""
    works = [
        entity
        for entity in entities
        if any(kind.endswith(_WORK_TYPES) for kind in entity_types(entity))
        and ("author" in entity or "datePublished" in entity or "dateModified" in entity)
    ]
    names = [text_of(work.get("headline") or work.get("name")) for work in works]
    titled = [work for work, name in zip(works, names, strict=True) if evidence.is_headline(name)]
    return titled or (works if len(works) == 1 and "product" not in evidence.metadata.genres else [])


def _authors(evidence: Evidence, works: list[Entity], byline: Byline) -> Iterator[list[str]]:
    """The names from each source, the surest first."""
    metadata = evidence.metadata
    yield metadata.tags.get("citation_author", [])
    by_id = {text_of(entity.get("@id")): entity for entity in metadata.entities if "name" in entity}
    stated = [
        [
            text_of(author)
            or (text_of(by_id.get(text_of(author.get("@id")) or "-")) if isinstance(author, dict) else "")
            for author in listed(work.get("author"))
        ]
        for work in works
    ]
    blocks, site = evidence.blocks, letters_of(metadata.tag("og:site_name"))
    tagged = next(filter(None, map(metadata.tags.get, _AUTHOR_TAGS)), [])[:_MAX_AUTHORS]
    lines = (
        blocks.openings[block] for block in blocks.document.each(~evidence.furniture & (blocks.size < 200))
    )
    shown = "\n".join(line for line in lines if "©" not in line) if stated or tagged else ""
    # Data often names the site, or the account that posted the text, where the page shows who wrote it.
    for names in stated:
        if any(name and name in shown and letters_of(name) != site for name in names[:3]):
            yield names
    yield [byline.author()]
    yield from stated
    # A template's tag may name its designer or its owner.
    is_article = not metadata.genres.isdisjoint(ARTICLE_TYPES) or blocks.document.tagged("article").sum() == 1
    title = letters_of(metadata.title)
    own = [name for name in tagged if letters_of(name) != site and letters_of(name) not in title]
    if is_article or byline.title is not None:
        yield [name for name in own if name in shown or (is_article and is_full_name(name))]


def _tidied(names: list[str]) -> list[str]:
    lines = (plain_line(name, 120) for name in names)
    bare = (line[label.end() :] if (label := AUTHOR_LABEL.match(line)) else line for line in lines)
    return list(dict.fromkeys(filter(is_name, bare)))


def _first_date(*values: object) -> str:
    return next(filter(None, (iso_date(text_of(value)) for value in values if value)), "")
