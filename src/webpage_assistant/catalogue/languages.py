"""Chooses the user's phrases."""

from webpage_assistant.catalogue.english import ENGLISH, Phrases
from webpage_assistant.catalogue.translations.chinese import CHINESE
from webpage_assistant.catalogue.translations.french import FRENCH
from webpage_assistant.catalogue.translations.german import GERMAN
from webpage_assistant.catalogue.translations.italian import ITALIAN
from webpage_assistant.catalogue.translations.japanese import JAPANESE
from webpage_assistant.catalogue.translations.portuguese import PORTUGUESE
from webpage_assistant.catalogue.translations.russian import RUSSIAN
from webpage_assistant.catalogue.translations.spanish import SPANISH

LANGUAGES: dict[str, Phrases] = {
    "en": ENGLISH,
    "de": GERMAN,
    "fr": FRENCH,
    "es": SPANISH,
    "it": ITALIAN,
    "pt": PORTUGUESE,
    "ru": RUSSIAN,
    "zh": CHINESE,
    "ja": JAPANESE,
}


def phrases_for(tag: str) -> Phrases:
    """`tag` is the interface's language, such as `de-DE`."""
    return LANGUAGES.get(tag.lower().partition("-")[0], ENGLISH)
