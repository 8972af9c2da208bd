"""Dates as people and programs write them, to ISO form."""

import re
from datetime import date

from webpage_assistant.cleaning.parsing.byline_words import MONTH_BY_STEM

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH_NAME = r"(?P<name>[^\W\d_]{3,12})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º|\.)?"
_FORMS = [
    re.compile(rf"(?<![\d.]){form}(?!\d)")
    for form in (
        rf"{_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)",
        rf"{_DAY}[ -](?:de |of )?{_MONTH_NAME},?[ -](?:de )?{_YEAR}",
        rf"\b{_MONTH_NAME} {_DAY},? {_YEAR}",
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        # With slashes either may come first, so only a day past the twelfth settles it.
        rf"(?P<day>1[3-9]|[23]\d)[/-](?P<month>\d\d?)[/-]{_YEAR}",
        rf"(?P<month>\d\d?)[/-](?P<day>1[3-9]|[23]\d)[/-]{_YEAR}",
    )
]
_HAS_YEAR = re.compile(_YEAR)
_BLANK_DATES = ("1900-01-01", "1969-12-31", "1970-01-01")  # What programs write when they have none.


def find_dates(text: str) -> list[tuple[int, int, str]]:
    """The start, the end and the ISO form of each whole date in a short text, in order."""
    if not _HAS_YEAR.search(text):
        return []
    matches = (match for form in _FORMS for match in form.finditer(text))
    return sorted((*match.span(), day) for match in matches if (day := _iso_form(match.groupdict())))


def iso_date(text: str) -> str:
    """The day as the page has it, in its own time zone. Empty if there is none."""
    return next((day for _, _, day in find_dates(text[:100])), "")


def _iso_form(parts: dict[str, str]) -> str:
    name = parts.get("name", "").lower()
    named = (MONTH_BY_STEM.get(name[:length]) for length in range(len(name), 2, -1))
    try:
        day = date(
            int(parts["year"]), int(parts.get("month") or next(filter(None, named), 0)), int(parts["day"])
        )
    except ValueError:
        return ""
    return "" if day.isoformat() in _BLANK_DATES else day.isoformat()
