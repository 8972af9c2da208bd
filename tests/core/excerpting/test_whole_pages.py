import re

import pytest

from tests.core.excerpting.pages import FILLER, Chat, handbook, page_of
from webpage_assistant import excerpt
from webpage_assistant.excerpting.wishes import Intent
from webpage_assistant.results import Layout

PAGE = handbook()


def markers(cut):
    return [int(number) for number in re.findall(r"Marker(\d+)x", cut.text)]


@pytest.mark.parametrize(
    "message",
    [
        "",
        "Summarise this",
        "tl;dr please",
        "What is this link about?",
        "Fasse das zusammen",
        "总结一下这篇文章",
    ],
)
def test_a_general_request_gets_the_opening_each_section_and_the_ending(message):
    chat = Chat(PAGE, 12_000)
    cut = chat.say(message)
    assert markers(cut) == list(range(60))
    assert cut.text.index("Welcome") < cut.text.index("Farewell") < cut.text.index("This is an overview")
    assert chat.was_settled


@pytest.mark.parametrize(
    ("message", "fields"),
    [
        ("Summarise this for my crew", {"queries": ("ropes and sails", "departure from the pier")}),
        ("Eleza ukurasa huu kwa ufupi", {}),
        ("Ukurasa huu unahusu nini?", {"intent": Intent.OVERVIEW}),
    ],
)
def test_so_does_one_in_words_that_we_do_not_know(message, fields):
    assert {number // 6 for number in markers(Chat(PAGE, 6000).say(message, **fields))} == set(range(10))


@pytest.mark.parametrize("limit", [2000, 6000, 20_000])
@pytest.mark.parametrize("count", [1000, 30_000])
@pytest.mark.parametrize(
    ("layout", "line"),
    [
        (Layout.MARKDOWN, "Boat n{}x left the harbour early that morning.\n\n"),
        (Layout.MARKDOWN, "and then boat n{}x left without any stops "),
        (Layout.MARKDOWN, "第n{}x号船那天一大早就离开了港口，没有人知道它去了哪里。"),
        (Layout.MARKDOWN, "## Boat\n\n- n{}x left the harbour early\n\n"),
        (Layout.LINES, "    boats.append(make_boat('n{}x'))\n"),
        (Layout.ROWS, "n{}x,left,harbour,early,morning\n"),
    ],
    ids=["prose", "transcript", "Chinese", "headings", "code", "rows"],
)
def test_an_overview_holds_text_from_every_tenth(layout, line, count, limit):
    page = page_of("".join(line.format(f"{n:05}") for n in range(count)), layout=layout)
    text = excerpt(page, limit, "Summarise this").text
    assert {int(number) * 10 // count for number in re.findall(r"n(\d+)x", text)} == set(range(10))


def test_an_overview_prefers_the_sentence_that_a_section_is_about():
    def section(n):
        asides = " ".join(f"Somebody once mentioned {n}thing{k} over a long lunch." for k in range(9))
        return (
            f"## Part {n}\n\nHave you ever wondered about all of that, dear reader? {asides}\n\n"
            f"Harbour{n} dredging deepens the channel{n} for larger ferries. "
            f"The channel{n} silts up in two winters. Dredging at harbour{n} is paid for by the town."
        )

    text = excerpt(page_of(*map(section, range(20))), 3000, "Summarise").text
    assert text.count("dredging deepens") > 15


@pytest.mark.parametrize(
    "message", ["continue", "Go on", "Summarise the rest", "part 2", "继续", "Weiter bitte"]
)
def test_going_on_gives_what_has_not_been_shown(message):
    chat = Chat(PAGE, 6000)
    first = markers(chat.say("Translate this"))
    second = markers(chat.say(message))
    assert first + second == list(range(len(first + second)))
    assert len(second) > 7
    assert chat.was_settled


def test_the_task_model_can_say_that_a_message_means_going_on():
    chat = Chat(PAGE, 6000)
    last = markers(chat.say("Translate this"))[-1]
    assert {last + 1, last + 5} <= set(markers(chat.say("Endelea", intent=Intent.CONTINUE)))


def test_going_on_ends_by_saying_so():
    chat = Chat(PAGE, 20_000)
    chat.say("Translate this")
    for _ in range(2):
        text = chat.say("continue").text
        assert "Farewell" in text
        assert text.endswith("earlier turns had the other parts of this page.")


def test_without_stored_spans_the_last_exchange_says_where_to_go_on():
    chat = Chat(PAGE, 6000, stores_spans=False)
    first = markers(chat.say("Translate this"))
    second = markers(chat.say("continue", "Marker14x opens this chapter."))
    third = markers(chat.say("continue"))
    assert second[0] == first[-1] + 1
    assert second[0] < third[0] <= second[-1] + 1 < third[-1]


def linked(count):
    return [f"See [dock {n}](https://example.org/docks/{'x' * 80}/{n}). {FILLER[:80]}" for n in range(count)]


def test_link_addresses_go_before_any_text():
    code = "```\n[kept](https://example.org/a)\n```\n\n`[kept](/b)` and handlers[0](event)"
    for focus in ("", "Summarise this link", "dock 7"):
        cut = excerpt(page_of(*linked(40), code), 5000, focus)
        assert all(f"See dock {n}. " in cut.text for n in range(40))
        assert code in cut.text
        assert not cut.is_truncated
    assert "https:" not in excerpt(page_of(*linked(400)), 5000, "What does this link say about dock 7?").text


@pytest.mark.parametrize(
    "question", ["What is the link to dock 333?", "URL of dock 333", "dock 333 的链接是什么？"]
)
def test_a_question_about_links_keeps_them(question):
    assert "x/333)" in excerpt(page_of(*linked(400)), 5000, question).text


def test_asking_for_the_links_finds_the_passages_that_have_some():
    page = page_of(PAGE.markdown, *linked(3))
    assert excerpt(page, 3000, "List the links").text.count("](https:") == 3
    for message in ("Read the link", "What does the link say about dock 2?"):
        assert "](https:" not in excerpt(page, 3000, message).text


def test_spans_are_of_the_page_with_its_addresses():
    page = page_of(*linked(400))
    assert "[dock 333]" in page.markdown[slice(*excerpt(page, 5000, "dock 333").spans[0])]
