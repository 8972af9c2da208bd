"""Asks the task model what to look for in pages that must be cut, and reads its reply."""

import json
import re
from bisect import bisect_right
from itertools import islice

from webpage_assistant.catalogue.excerpts import QUERY_PAGE, QUERY_PROMPT
from webpage_assistant.excerpting.dividing.outline import plain_heading
from webpage_assistant.excerpting.tokens import cautious_tokens
from webpage_assistant.excerpting.wishes import Intent
from webpage_assistant.results import Layout, Page
from webpage_assistant.text.fences import outside_fences

# In tokens. The whole prompt stays under half of a 4,096 window, which also keeps the call short.
_ALL_PAGES = 1100
_TITLE = 40
_OPENING = 50
_HEADING = 25
_LAST_MESSAGE = 240
_EARLIER_MESSAGE = 80
_MOST_MESSAGES = 4
_MOST_PAGES = 10
_MOST_HEADINGS = 2000
_MOST_QUERIES = 6
_LONGEST_QUERY = 200
_LONGEST_REPLY = 8000
_LONGEST_TOKEN = 8

# Left to itself, a small model makes up keys and intents. Made to give three queries, it pads with junk.
REPLY_SCHEMA = {
    "type": "object",
    "properties": {
        "queries": {"type": "array", "items": {"type": "string"}, "minItems": 1, "maxItems": _MOST_QUERIES},
        "intent": {"enum": list(map(str, Intent))},
    },
    "required": ["queries", "intent"],
}

_HEADING_LINE = re.compile(r"^(#{1,6}) (.{1,300})", re.M)
_PROSE_LINE = re.compile(r"^(?!#|[A-Z][A-Za-z ]{1,24}: ).{30,}", re.M)
# No text can then be a tag, a placeholder or a reply.
_LOOK_ALIKES = str.maketrans("<>{}", "‹›()")
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
# Not read as JSON, which small models leave open or get slightly wrong.
_QUERIES = re.compile(rf'"queries"\s*+:\s*+({_STRING}|\[(?:{_STRING}|[^"\]])*+)')
_VALUE = re.compile(rf"({_STRING})(\s*+:)?")
_INTENT = re.compile(rf'"intent"\s*+:\s*+"({"|".join(Intent)})"', re.I)


def query_prompt(recent: list[tuple[str, str]], pages: list[Page]) -> str:
    """`recent` holds the last messages as (role, text), and ends with the one being answered."""
    messages, pages = recent[-_MOST_MESSAGES:], pages[:_MOST_PAGES]
    history = [
        f"{role.upper()}: {_ends(text, _LAST_MESSAGE if number == len(messages) else _EARLIER_MESSAGE)}"
        for number, (role, text) in enumerate(messages, 1)
    ]
    described = [_description(page, _ALL_PAGES // len(pages)) for page in pages]
    return QUERY_PROMPT.format(pages="\n\n".join(described), history="\n".join(history))


def parse_queries(reply: str) -> tuple[tuple[str, ...], Intent | None]:
    """No queries and no intent for a reply that is not what was asked for."""
    reply = reply.rpartition("</think>")[2].partition("<think>")[0][-_LONGEST_REPLY:]
    lists = list(_QUERIES.finditer(reply))
    if not lists:
        return (), None
    values = (_unquoted(value) for value, is_key in _VALUE.findall(lists[-1][1]) if not is_key)
    queries = dict.fromkeys(
        value.strip()[:_LONGEST_QUERY] for value in values if any(map(str.isalnum, value))
    )
    intents = _INTENT.findall(reply)
    return tuple(queries)[:_MOST_QUERIES], Intent(intents[-1].lower()) if intents else None


def _description(page: Page, tokens: int) -> str:
    """The opening shows the page's language where it has no headings."""
    first = _PROSE_LINE.search(page.markdown[:3000]) if page.layout == Layout.MARKDOWN else None
    fields = {
        "title": _start(page.title, _TITLE),
        "opening": _start(plain_heading(first[0] if first else page.markdown[:1000]), _OPENING),
    }
    tokens -= cautious_tokens(QUERY_PAGE.format(**fields, headings=""))
    return QUERY_PAGE.format(**fields, headings="; ".join(_headings(page, tokens)))


def _headings(page: Page, tokens: int) -> list[str]:
    """The outer ones first, as far as `tokens` go, and then in page order."""
    stretches = outside_fences(page.markdown) if page.layout == Layout.MARKDOWN else ()
    lines = (line for stretch in stretches for line in _HEADING_LINE.finditer(page.markdown, *stretch))
    places: dict[str, tuple[int, int]] = {}
    for line in islice(lines, _MOST_HEADINGS):
        places.setdefault(plain_heading(line[2]), (len(line[1]), line.start()))
    chosen = []
    for heading in sorted(places.keys() - {page.title}, key=places.__getitem__):
        short = _start(heading, _HEADING)
        tokens -= cautious_tokens(f"{short}; ")
        if tokens < 0:
            break
        chosen.append((places[heading][1], short))
    return [short for _, short in sorted(chosen)]


def _start(text: str, tokens: int) -> str:
    """On one line."""
    line = " ".join(text[: tokens * _LONGEST_TOKEN].split()).translate(_LOOK_ALIKES)
    if cautious_tokens(line) <= tokens:
        return line
    return line[: bisect_right(range(1, len(line)), tokens, key=lambda end: cautious_tokens(line[:end]))]


def _ends(text: str, tokens: int) -> str:
    """A long message has its question at the start or at the end."""
    whole = _start(text, tokens)
    if len(text) <= tokens * _LONGEST_TOKEN and len(whole) == len(" ".join(text.split())):
        return whole
    half = whole[: len(whole) // 2]
    ending = _start(text[-len(half) - 1 :], tokens // 2 + tokens // 8)
    return f"{half} … {ending}"


def _unquoted(value: str) -> str:
    try:
        return str(json.loads(value, strict=False))
    except ValueError:
        return value[1:-1]
