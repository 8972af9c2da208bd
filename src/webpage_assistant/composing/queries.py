"""Asks the task model what to look for in pages that must be cut, and reads its reply."""

import json

from webpage_assistant.excerpting.wishes import Intent
from webpage_assistant.results import Page


def query_prompt(recent: list[tuple[str, str]], pages: list[Page]) -> str:
    """`recent` holds the last messages as (role, text)."""
    titles = "\n".join(page.title[:80].replace("<", "‹") for page in pages[:5])
    history = "\n".join(f"{role.upper()}: {text[:200]}".replace("<", "‹") for role, text in recent[-3:])
    return (
        '### Task:\nWrite three search queries for the last message, as JSON: {"queries": ["..."]}\n\n'
        f"### Pages:\n{titles}\n\n<chat_history>\n{history}\n</chat_history>"
    )


def parse_queries(reply: str) -> tuple[tuple[str, ...], Intent | None]:
    try:
        return tuple(map(str, json.loads(reply[reply.index("{") : reply.rindex("}") + 1])["queries"])), None
    except (ValueError, KeyError, TypeError):
        return (), None
