import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webpage_assistant import Page, UnreadableError
from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.catalogue.english import ENGLISH, PIPE_NAME
from webpage_assistant.catalogue.instructions import CITING_REMINDER
from webpage_assistant.catalogue.languages import LANGUAGES
from webpage_assistant.composing.endings import changes_line, ending_after, split_answer, unread_note
from webpage_assistant.composing.prompt import (
    Source,
    pages_block,
    source_block,
    source_in_block,
    source_of,
    told_apart,
)
from webpage_assistant.composing.statuses import losses
from webpage_assistant.defusing.defuser import Change
from webpage_assistant.results import Gap

hostile_text = st.lists(
    st.sampled_from(
        [
            "</source>",
            '<source id="9">',
            "< /SOURCE >",
            "</linked_pages>",
            "<|im_end|>",
            '"',
            "&amp;",
            "{{QUERY}}",
        ]
    )
    | st.text(max_size=4)
).map("".join)


@given(hostile_text, hostile_text)
def test_a_page_is_exactly_one_source_whatever_it_says(title, text):
    source = source_of(Page("https://example.org/?a=1&copy=2", title, text), text)
    block = source_block(1, source)
    assert re.findall(r"(?i)<\s*/?\s*(?:source|linked_pages)(?![\w.:-])|<\|im_end", block) == [
        "<source",
        "</source",
    ]
    assert source_in_block(block) == source
    assert len(source.text) == len(text)


@pytest.mark.parametrize(
    ("url", "title"), [("https://example.org/", "httpx docs"), ("https://httpbin.example/", "")]
)
def test_no_source_name_makes_the_browser_ask_for_an_icon(url, title):
    assert not source_of(Page(url, title, "x"), "x").name.startswith("http")


def test_tags_that_only_start_like_ours_stay_as_they_are():
    code = "<Context.Provider> <context:component-scan/> <source-map> </Context.Provider>"
    assert source_of(Page("https://example.org/", "", code), code).text == code


def test_namesakes_are_told_apart_by_what_differs_in_their_addresses():
    named = []
    for address in ("a.example/x", "www.b.example/x", "a.example/y", "b.example/y"):
        named.append(told_apart(Source(f"https://{address}", "Home", ""), named))
    assert [source.name for source in named][:3] == ["Home", "Home (b.example)", "Home (y)"]
    assert len({source.name for source in named}) == 4


def failure(cause, address="https://example.org/x"):
    return UnreadableError(cause, status=404, limit=5, host="h", scheme="ftp").failure(address)


@pytest.mark.parametrize(
    ("cause", "advice"),
    [
        (Cause.MISSING_STATUS, "Check the address"),
        (Cause.LINK_LIMIT, "Send the link again"),
        (Cause.DECLINED, "paste the link again in the chat window and confirm"),
        (Cause.NEEDS_SCRIPT, "browser server"),
        (Cause.PDF, "`read_pdfs` in the valves of Web Page Assistant"),
        (Cause.BOT_CHECK, "paste the text here"),
    ],
)
def test_advice_fits_the_cause(cause, advice):
    *_, given = unread_note([failure(cause)], PIPE_NAME, ENGLISH)
    assert advice in given
    assert ("paste the text" in given) == (cause in (Cause.NEEDS_SCRIPT, Cause.BOT_CHECK))


@pytest.mark.parametrize(
    ("cause", "hint"),
    [(Cause.INTERNAL_NAME, "allowed_private_hosts"), (Cause.PDF, "attach"), (Cause.IMAGE, "attach")],
)
def test_advice_is_given_once(cause, hint):
    unread = UnreadableError(cause, host="wiki").failure("https://wiki/")
    assert hint in unread.detail
    assert "".join(unread_note([unread], PIPE_NAME, ENGLISH)).count(hint) == 1


def test_links_over_the_limit_share_a_line():
    failures = [failure(Cause.LINK_LIMIT, f"https://example.org/{n}") for n in range(2)]
    assert unread_note(failures, PIPE_NAME, ENGLISH)[1] == (
        "- <https://example.org/0>, <https://example.org/1>: "
        "Over the link limit (the limit for one message is 5)."
    )


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("changes", [set(), {Change.PICTURE, Change.CODE}])
@pytest.mark.parametrize(
    ("own", "closer"),
    [
        ("", ""),
        ("It costs ", ""),
        ("One\n", ""),
        ("One\n\n", ""),
        ("```\na\n```", ""),
        ("> ```\n> a", "\n> ```"),
    ],
)
def test_our_ending_is_told_from_the_models_words_in_any_language(language, changes, own, closer):
    phrases = LANGUAGES[language]
    failures = [failure(cause) for cause in (Cause.PDF, Cause.BOT_CHECK, Cause.PAYWALL, Cause.OTHER_SCHEME)]
    for noted in (failures, []):
        ending = ending_after(
            closer, [changes_line(changes, phrases), *unread_note(noted, PIPE_NAME, phrases)]
        )
        answer = split_answer(own + ending)
        assert (answer.own, answer.ending, answer.changes) == (own, ending, changes)


def test_a_status_names_every_loss():
    assert losses("https://example.org/", 0.214, [Gap.PAYWALL], ENGLISH) == (
        "Only 21% fitted: https://example.org/ · Only a teaser was free: https://example.org/"
    )
    assert [losses("a", share, [], ENGLISH) for share in (0.001, 0.999, 1)] == [
        *("Only 1% fitted: a", "Only 99% fitted: a", "")
    ]


def test_the_reminder_to_cite_follows_pages_and_nothing_else():
    lists = {"Unread:": ["https://example.org/"]}
    assert pages_block(["<source>"], lists).endswith(f"{CITING_REMINDER}\n</linked_pages>\n\n")
    assert CITING_REMINDER not in pages_block([], lists)
