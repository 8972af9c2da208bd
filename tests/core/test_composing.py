import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webpage_assistant import Failure, Page, Reason
from webpage_assistant.composing.notes import finished_status, unread_in_note, unread_note
from webpage_assistant.composing.prompt import source_block, source_in_block, source_of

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
    assert re.findall(r"(?i)<\s*/?\s*(?:source|linked_pages)\b|<\|im_end", block) == ["<source", "</source"]
    assert source_in_block(block) == source
    assert len(source.text) == len(text)


@pytest.mark.parametrize(
    ("url", "title"), [("https://example.org/", "httpx docs"), ("https://httpbin.example/", "")]
)
def test_no_source_name_makes_the_browser_ask_for_an_icon(url, title):
    assert not source_of(Page(url, title, "x"), "x").name.startswith("http")


def test_the_note_names_each_failure_and_can_be_read_back():
    failures = [
        Failure("https://example.org/a_(b)", Reason.NOT_FOUND, "the site answered 404"),
        Failure("ftp://example.org/`x`", Reason.NOT_HTTP, "ftp links are never opened"),
        *(Failure(f"https://example.org/{n}", Reason.OVER_LIMIT, "at most 5") for n in range(2)),
    ]
    note = unread_note(failures)
    assert "- <https://example.org/0>, <https://example.org/1>: Over the link limit (at most 5)." in note
    assert note.endswith("open it in your own browser and paste the text here.")
    assert unread_in_note(f"An answer.{note}") == {
        "https://example.org/a_(b)": "Page does not exist",
        "ftp://example.org/%60x%60": "Not an http or https link",
        "https://example.org/0": "Over the link limit",
        "https://example.org/1": "Over the link limit",
    }


def test_statuses():
    gone = Failure("https://example.org/x", Reason.NOT_FOUND, "")
    assert finished_status(1, []) == "Read 1 web page"
    assert finished_status(3, [gone]) == "Read 3 web pages · Could not read: https://example.org/x"
    assert finished_status(0, [gone]) == "Could not read: https://example.org/x"
