"""Chooses the user's phrases."""

from webpage_assistant.catalogue.english import ENGLISH, Phrases

LANGUAGES: dict[str, Phrases] = {"en": ENGLISH}


def phrases_for(tag: str) -> Phrases:
    """`tag` is the interface's language, such as `de-DE`."""
    return LANGUAGES.get(tag.lower().partition("-")[0], ENGLISH)
