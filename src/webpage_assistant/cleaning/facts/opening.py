"""Facts that only a page's structured data holds: an offer, an author, a date."""

import re
from html import unescape

from webpage_assistant.cleaning.parsing.markup_names import ARTICLE_TYPES, PRODUCT_TYPES
from webpage_assistant.cleaning.parsing.metadata import Entity, PageMetadata, entity_types, listed
from webpage_assistant.cleaning.writing.escaping import escape_inline
from webpage_assistant.text.characters import plain_line

_MAX_PRODUCTS = 20
_MAX_FACT_CHARACTERS = 120
_SEARCHED_CHARACTERS = 100_000
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_AMOUNT = re.compile(r"[0-9]{1,12}(?:[.,][0-9]{1,6}){0,3}")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def missing_facts(metadata: PageMetadata, markdown: str) -> str:
    """Brief Markdown lines for what the text does not already say."""
    shown = markdown[:_SEARCHED_CHARACTERS]
    products = [entity for entity in metadata.entities if entity_types(entity) & PRODUCT_TYPES]
    lines = [
        _offer_line(product, shown) for product in products[:_MAX_PRODUCTS] or [_tagged_product(metadata)]
    ]
    if markdown:
        lines.append(_byline(metadata, shown))
    return "\n".join(escape_inline(line) for line in dict.fromkeys(lines) if line)


def _fact(value: object) -> str:
    """A text, or the name of a thing."""
    first = next(iter(listed(value)), "")
    text = first.get("name") if isinstance(first, dict) else first
    return plain_line(unescape(text[:1000]), _MAX_FACT_CHARACTERS) if isinstance(text, str) else ""


def _parts(entity: Entity, key: str) -> list[Entity]:
    return [part for part in listed(entity.get(key)) if isinstance(part, dict)]


def _tagged_product(metadata: PageMetadata) -> Entity:
    """The offer that Open Graph or microdata `meta` tags describe."""

    def tag(*names: str) -> str | None:
        return next(filter(None, map(metadata.tags.get, names)), None)

    offer = {
        "price": tag("product:price:amount", "og:price:amount", "price"),
        "priceCurrency": tag("product:price:currency", "og:price:currency", "pricecurrency"),
        "availability": tag("product:availability", "og:availability", "availability"),
    }
    return {"name": tag("og:title") or metadata.title, "offers": offer}


def _offer_line(product: Entity, shown: str) -> str:
    offers = [
        offer
        for item in (product, *_parts(product, "hasVariant")[:20])
        for offer in _parts(item, "offers")[:20]
    ]
    priced = [
        (_amount_order(amount), amount, _fact(terms.get("priceCurrency") or offer.get("priceCurrency")))
        for offer in offers
        for terms in (offer, *_parts(offer, "priceSpecification")[: "price" not in offer])
        for key in ("price", "lowPrice", "highPrice")
        if _AMOUNT.fullmatch(amount := _fact(terms.get(key)))
    ]
    if not priced:
        return ""
    priced = [price for price in priced if price[2] == priced[0][2]]
    (_, low, currency), (_, high, _) = min(priced), max(priced)
    states = {
        _CAMEL_HUMP.sub(" ", _fact(offer.get("availability")).rpartition("/")[2]).lower() for offer in offers
    }
    availability = " or ".join(sorted(states - {""})[:3])
    if re.search(rf"(?<![\d.,]){low.replace('.', '[.,]')}(?!\d)", shown) and availability in shown.lower():
        return ""
    price = f"{low if low == high else f'{low} to {high}'} {currency}".rstrip()
    name = _fact(product.get("name"))
    facts = {
        "Product": "" if shown.startswith(f"# {name}\n") else name,
        "Price": price,
        "Availability": availability,
    }
    return _fact_line(facts)


def _amount_order(amount: str) -> float:
    """For sorting only. An amount is shown as the site wrote it, since 1,234 can be read two ways."""
    whole, _, fraction = amount.replace(",", ".").rpartition(".")
    return float(f"{whole.replace('.', '')}.{fraction}" if whole else fraction)


def _byline(metadata: PageMetadata, shown: str) -> str:
    article = next((entity for entity in metadata.entities if entity_types(entity) & ARTICLE_TYPES), {})
    names = map(_fact, listed(article.get("author"))[:3])
    authors = [name for name in names if name and name not in shown and "://" not in name]
    date = _ISO_DATE.match(_fact(article.get("datePublished") or metadata.tags.get("article:published_time")))
    return _fact_line(
        {"Author": ", ".join(authors), "Published": date[0] if date and date[0] not in shown else ""}
    )


def _fact_line(facts: dict[str, str]) -> str:
    return "; ".join(f"{label}: {value}" for label, value in facts.items() if value)
