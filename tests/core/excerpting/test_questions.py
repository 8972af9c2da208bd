import pickle

import pytest

from tests.core.excerpting.pages import FILLER, Chat, handbook, page_of
from webpage_assistant import excerpt
from webpage_assistant.catalogue import formats, page_labels
from webpage_assistant.excerpting.dividing.spans import merged
from webpage_assistant.excerpting.wishes import Intent
from webpage_assistant.results import SideText

KEEPER = "The lighthouse keeper is called Wilhelmina."
FEES = "Mooring costs twelve euros a night."
PAGE = handbook(Staff=KEEPER, Tariff=FEES)


@pytest.mark.parametrize(
    ("heading", "question"),
    [
        ("Summary", "What does the Summary section say?"),
        ("Translations", "Which translations exist?"),
        ("Resuming_downloads", "How do I resume a download?"),
        ("Key_points", "What is in the section Key points?"),
        ("Overview", "Give me an overview"),
        ("Part_2", "What does Part 2 say?"),
        ("Next_steps", "What are the next steps?"),
    ],
)
def test_words_of_a_request_can_also_name_a_section(heading, question):
    body = f"{FILLER[:240]}Hidden within is a pearl. {FILLER[:240]}"
    chat = Chat(handbook(**{heading: body}), 6000)
    assert body.strip() in chat.say(question).text
    chat.say("What about Marker3x?")
    assert body.strip() in chat.say(question).text


def test_the_pages_own_words_settle_it():
    chat = Chat(PAGE)
    assert KEEPER in chat.say("What is the lighthouse keeper called?").text
    assert chat.was_settled


@pytest.mark.parametrize(
    "question", ["Who looks after the beacon?", "Wer wohnt im Leuchtturm?", "谁看守灯塔？"]
)
def test_other_words_need_queries_and_are_found_by_them(question):
    chat = Chat(PAGE)
    assert KEEPER not in chat.say(question).text
    assert not chat.was_settled
    assert KEEPER in Chat(PAGE).say(question, queries=("lighthouse keeper", "staff names")).text


def test_a_mere_translation_of_the_question_finds_its_passage():
    query = "Who is responsible for maintaining the lighthouse?"
    assert KEEPER in Chat(PAGE).say("谁看守灯塔？", queries=(query,)).text


def test_queries_about_something_else_change_nothing():
    nonsense = ("best pizza in chapel street", "lorem ipsum dolor")
    assert Chat(PAGE).say("Is mooring dear?", queries=nonsense) == Chat(PAGE).say("Is mooring dear?")


def test_a_query_that_only_repeats_the_title_changes_nothing():
    page = handbook(Binding="This handbook is bound in sailcloth.")
    assert Chat(page).say("谁看守灯塔？", queries=("The Handbook",)) == Chat(page).say("谁看守灯塔？")


def test_a_query_that_the_page_hardly_bears_out_costs_one_passage():
    doubtful = Chat(PAGE, 6000).say(
        "谁看守灯塔？", queries=("Who is responsible for maintaining the lighthouse?",)
    )
    assert KEEPER in doubtful.text
    assert len(merged(doubtful.spans)) == 2
    assert merged(doubtful.spans)[1][1] - merged(doubtful.spans)[1][0] < len(FILLER)


@pytest.mark.parametrize("intent", Intent)
def test_a_wrong_intent_does_not_cost_the_answer(intent):
    chat = Chat(PAGE)
    chat.say("Summarise this")
    assert KEEPER in chat.say("谁看守灯塔？", queries=("lighthouse keeper",), intent=intent).text


@pytest.mark.parametrize("stores_spans", [True, False])
def test_a_vague_follow_up_keeps_the_passage_behind_the_last_answer(stores_spans):
    chat = Chat(PAGE, stores_spans=stores_spans)
    chat.say("What is the lighthouse keeper called?")
    assert KEEPER in chat.say("Are you sure? Quote it.").text
    assert not chat.was_settled


def test_it_stays_through_several_follow_ups_in_another_language():
    chat = Chat(PAGE)
    chat.say("谁看守灯塔？", "威廉明娜。", queries=("lighthouse keeper",))
    for message in ("你确定吗？", "为什么？", "请引用原文。"):
        assert KEEPER in chat.say(message, "是的。").text


def test_a_new_question_gets_its_passage_beside_the_last_one():
    chat = Chat(PAGE)
    chat.say("Summarise this", "The keeper of the lighthouse is Wilhelmina [1].")
    text = chat.say("What does mooring cost a night?").text
    assert KEEPER in text
    assert FEES in text


def test_spans_of_a_page_that_has_since_shrunk_do_no_harm():
    chat = Chat(handbook(chapters=200, Staff=KEEPER))
    chat.say("What is the lighthouse keeper called?")
    chat.page = PAGE
    assert KEEPER in chat.say("Why?").text
    assert "Marker" in chat.say("continue").text


def test_a_passage_after_a_gap_comes_with_all_its_headings():
    reviews = [
        f"## Boat {name}\n\n{FILLER}\n\n### Cons\n\nThe {name}mast creaks. {FILLER}" for name in "abcdefgh"
    ]
    text = excerpt(page_of(*reviews), 2000, "gmast").text
    assert text.index("## Boat g") < text.index("### Cons\n\nThe gmast")


@pytest.mark.parametrize("message", ["Who is the keeper?", "Summarise this", "continue", "part 3"])
def test_the_opening_facts_survive_every_cut(message):
    facts = "Author: Ann Lee\nPaywall: only the start was served\nNext page: https://example.org/2"
    chat = Chat(handbook(facts=facts, Staff=KEEPER), 1000)
    chat.say("")
    assert chat.say(message).text.startswith(f"# Handbook\n\n{facts}\n\n")


def test_so_does_what_the_readers_say_of_a_page():
    notes = [page_labels.PAYWALL, page_labels.NEXT_PAGE, formats.PDF_UNREAD_PAGES, formats.FEED_OUT_OF_TIME]
    facts = "\n".join([f"{page_labels.RATING}: 4", *notes])
    assert facts in Chat(handbook(facts=facts), 1500).say("part 3").text


def test_side_text_takes_what_a_whole_page_leaves_and_little_of_a_cut_one():
    side = tuple(SideText(f"The office opens at {n} o'clock.", 0.9) for n in range(300))
    short, long = page_of(FILLER, side_text=side), page_of(PAGE.markdown, side_text=side)
    question = "When does the office open?"
    assert excerpt(short, 1000, question).text.startswith(FILLER)
    assert "The office opens" in excerpt(short, 1000, question).text
    assert excerpt(short, len(FILLER), question).text == excerpt(short).text == FILLER
    text = excerpt(long, 6000, question).text
    assert 0 < text.count("The office opens") * len(side[0].text) < 1000
    assert text.splitlines()[-1].startswith("Truncated:")


def test_an_excerpt_says_what_it_shows_and_can_leave_a_worker():
    cut = pickle.loads(pickle.dumps(Chat(PAGE).say("What is the lighthouse keeper called?")))
    assert KEEPER in PAGE.markdown[slice(*cut.spans[0])]
    assert all(PAGE.markdown[start:end].strip() in cut.text for start, end in cut.spans)
    assert cut.share == pytest.approx(2600 / len(PAGE.markdown), rel=0.2)
