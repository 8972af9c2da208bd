"""The part of `webpage-assistant read` that runs in the worker, where numpy is loaded already."""

from webpage_assistant.excerpting.excerpts import excerpt, part_characters
from webpage_assistant.results import Page


def cut(page: Page, max_characters: int, part_tokens: int | None, focus: str, part: int) -> Page:
    limit = part_characters(page, part_tokens) if part_tokens else max_characters
    return Page(page.url, page.title, excerpt(page, limit, focus, part).text)
