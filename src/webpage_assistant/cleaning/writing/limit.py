"""The limit on a page's text. Whatever repeats or adds text checks it first, before memory is spent."""

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.results import MAX_TEXT_CHARACTERS, UnreadableError


def check_text_size(characters: int) -> None:
    if characters > MAX_TEXT_CHARACTERS:
        raise UnreadableError(Cause.TOO_MUCH_TEXT, limit=MAX_TEXT_CHARACTERS)
