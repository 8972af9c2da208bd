import re
from dataclasses import asdict

import pytest

from webpage_assistant.catalogue.english import ENGLISH
from webpage_assistant.catalogue.languages import LANGUAGES, phrases_for

SAME_AS_IN_ENGLISH = {"fr": {"sources_heading"}}


def texts_of(phrases):
    texts = asdict(phrases)
    return texts.pop("labels") | texts


def kept_as_it_is(text):
    return sorted(re.findall(r"\{.*?\}|`.*?`|https://|num_ctx|Open WebUI|#|[\n*<>\[\]]", text))


@pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {"en"}))
def test_a_language_has_every_text_with_the_same_placeholders(language):
    english, translated = texts_of(ENGLISH), texts_of(LANGUAGES[language])
    assert {name for name in english if translated[name] == english[name]} == SAME_AS_IN_ENGLISH.get(
        language, set()
    )
    assert {name: kept_as_it_is(text) for name, text in translated.items()} == {
        name: kept_as_it_is(text) for name, text in english.items()
    }
    assert len(set(translated.values())) == len(translated)


@pytest.mark.parametrize(
    ("tag", "language"),
    [("de-DE", "de"), ("pt-PT", "pt"), ("ZH-cn", "zh"), ("ja", "ja"), ("fi-FI", "en"), ("", "en")],
)
def test_the_interfaces_tag_chooses_the_language(tag, language):
    assert phrases_for(tag) is LANGUAGES[language]
