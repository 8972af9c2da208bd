"""What the user is told while and after pages are read: the statuses and the consent card."""

from collections.abc import Iterable
from html import escape

from webpage_assistant.catalogue.english import Phrases
from webpage_assistant.links.address import shown_address
from webpage_assistant.results import Failure, Gap

NAMED_LINKS = 10
# The host's dialog does not scroll, and on a phone long addresses would push its buttons off the screen.
_CARD = '<div style="max-height:45vh;overflow-y:auto;overflow-wrap:anywhere">{}</div>'


def joined(parts: Iterable[str]) -> str:
    return " · ".join(filter(None, parts))


def pages_read(count: int, phrases: Phrases) -> str:
    return (phrases.read_one if count == 1 else phrases.read_many.format(count=count)) if count else ""


def about_links(phrase: str, links: list[str], phrases: Phrases) -> str:
    """`phrase`, once for each link."""
    return _capped([phrase.format(address=shown_address(link)) for link in links], phrases)


def reasons(failures: list[Failure], phrases: Phrases) -> str:
    """For an answer that has ended without its note."""
    phrase = phrases.could_not_read + " ({label})"
    return _capped(
        [
            phrase.format(address=shown_address(failure.url), label=phrases.labels[failure.reason])
            for failure in failures
        ],
        phrases,
    )


def losses(link: str, share: float, gaps: Iterable[Gap], phrases: Phrases) -> str:
    """What the model lacks of a page that was read."""
    by_gap = {
        Gap.PAYWALL: phrases.paywall,
        Gap.NEXT_PAGE: phrases.next_page,
        Gap.UNFINISHED: phrases.unfinished,
    }
    chosen = [phrases.share] * (share < 1) + [by_gap[gap] for gap in sorted(gaps)]
    percent = min(max(round(share * 100), 1), 99)
    return joined(phrase.format(address=shown_address(link), percent=percent) for phrase in chosen)


def consent_card(links: dict[str, bool], phrases: Phrases) -> dict[str, str]:
    """`links` says of each address whether the host has fetched it already."""
    entries = (
        f"<p><code>{escape(shown_address(link))}</code>{f'<br>{phrases.loaded_already}' * is_loaded}</p>"
        for link, is_loaded in links.items()
    )
    return {
        "title": phrases.open_one if len(links) == 1 else phrases.open_many,
        "message": _CARD.format("<br>".join(entries)),
    }


def _capped(parts: list[str], phrases: Phrases) -> str:
    more = len(parts) - NAMED_LINKS
    return joined([*parts[:NAMED_LINKS], phrases.and_more.format(count=more) * (more > 0)])
