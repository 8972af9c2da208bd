"""The price, availability and rating that a page's structured data states."""

import re

from webpage_assistant.catalogue import page_labels as labels
from webpage_assistant.cleaning.parsing.markup_names import SITE_TYPES
from webpage_assistant.cleaning.parsing.structured_data import Entity, entity_types, parts_of, text_of
from webpage_assistant.cleaning.scoring.evidence import Evidence

_MAX_PRODUCTS = 20
_MAX_VARIANTS = 20
_AMOUNT = re.compile(r"[0-9]{1,12}(?:[.,][0-9]{1,6}){0,3}")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,2}(?:\.\d{3})+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def offer_facts(evidence: Evidence, shown: str) -> list[dict[str, str]]:
    """Those of the thing that the page is about. Of several things, those whose price the text lacks."""
    metadata = evidence.metadata
    things = _offered(metadata.entities) or _offered(metadata.microdata)
    own = [thing for thing in things if evidence.is_headline(text_of(thing.get("name")))]
    if not own and len({text_of(thing.get("name")) for thing in things}) > 1:
        others = map(_facts_of, things[:_MAX_PRODUCTS])
        return [facts for facts in others if not _is_shown(facts[labels.PRICE], shown)]
    facts: dict[str, str] = {}
    for thing in [*(own or things)[:_MAX_PRODUCTS], _tagged_product(evidence)]:
        for label, value in _facts_of(thing).items():
            facts[label] = facts.get(label) or value
    if own or not (facts[labels.PRICE] or facts[labels.RATING]):
        del facts[labels.PRODUCT]
    return [{label: value} for label, value in facts.items()]


def _offered(entities: list[Entity]) -> list[Entity]:
    """A rating of the site or the firm, which is on each of its pages, is not one of the page's subject."""
    return [
        entity
        for entity in entities
        if ("offers" in entity or "hasVariant" in entity or "aggregateRating" in entity)
        and entity_types(entity).isdisjoint(SITE_TYPES)
    ]


def _tagged_product(evidence: Evidence) -> Entity:
    """The offer that Open Graph tags describe."""
    tag = evidence.metadata.tag
    offer = {
        "price": tag("product:price:amount", "og:price:amount"),
        "priceCurrency": tag("product:price:currency", "og:price:currency"),
        "availability": tag("product:availability", "og:availability"),
    }
    return {"offers": offer}


def _facts_of(thing: Entity) -> dict[str, str]:
    variants = (thing, *parts_of(thing, "hasVariant")[:_MAX_VARIANTS])
    offers = [offer for variant in variants for offer in parts_of(variant, "offers")[:_MAX_VARIANTS]]
    states = {
        _CAMEL_HUMP.sub(" ", text_of(offer.get("availability")).rpartition("/")[2]).lower()
        for offer in offers
    }
    return {
        labels.PRODUCT: text_of(thing.get("name")),
        labels.PRICE: _price(offers),
        labels.AVAILABILITY: " or ".join(sorted(states - {""})[:3]),
        labels.RATING: next(filter(None, map(_rating, parts_of(thing, "aggregateRating")[:3])), ""),
    }


def _price(offers: list[Entity]) -> str:
    priced = [
        (_amount_order(amount), amount, text_of(terms.get("priceCurrency") or offer.get("priceCurrency")))
        for offer in offers
        for terms in (offer, *parts_of(offer, "priceSpecification")[: "price" not in offer])
        for key in ("price", "lowPrice", "highPrice")
        # Shops write 0 for a price that they do not publish.
        if key in terms and _AMOUNT.fullmatch(amount := text_of(terms[key])) and amount.strip("0.,")
    ]
    if not priced:
        return ""
    priced = [price for price in priced if price[2] == priced[0][2]]
    (least, low, currency), (most, high, _) = min(priced), max(priced)
    return f"{low if least == most else labels.PRICE_RANGE.format(low=low, high=high)} {currency}".rstrip()


def _amount_order(amount: str) -> float:
    """For sorting only. An amount is shown as the site wrote it, since 1,234 can be read two ways."""
    if _THOUSANDS.fullmatch(amount) and not amount.endswith(".000"):
        return float(re.sub("[.,]", "", amount))
    whole, _, fraction = amount.replace(",", ".").rpartition(".")
    return float(f"{whole.replace('.', '')}.{fraction}" if whole else fraction)


def _rating(rating: Entity) -> str:
    value, best, count = (
        figure if _AMOUNT.fullmatch(figure := text_of(stated)[:8]) and figure.strip("0.,") else ""
        for stated in (
            rating.get("ratingValue"),
            rating.get("bestRating"),
            rating.get("ratingCount") or rating.get("reviewCount"),
        )
    )
    if not value:
        return ""
    value = value[:4]
    best = best or ("5" if _amount_order(value) <= 5 else "")  # The default of schema.org.
    scaled = labels.RATING_SCALE.format(value=value, best=best) if best else value
    return labels.RATING_COUNT.format(rating=scaled, count=count) if count else scaled


def _is_shown(price: str, shown: str) -> bool:
    amount = _AMOUNT.search(price)
    return not amount or amount[0] in shown or amount[0].replace(".", ",") in shown
