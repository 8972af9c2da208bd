"""The part of an excerpt that an answer rests on."""

from webpage_assistant.excerpting.excerpts import cut_page
from webpage_assistant.excerpting.wishes import Intent, Wish
from webpage_assistant.results import Page


def passages_behind(text: str, claims: list[str], limit: int) -> str:
    wish = Wish(" ".join(claims), intent=Intent.QUESTION)
    return cut_page(Page("", "", text), limit, wish, onward=None, with_opening=False).text
