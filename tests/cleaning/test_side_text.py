"""What was left out of the main text, and which of it goes with a question."""

import json
from pathlib import Path

import pytest

from webpage_assistant import excerpt
from webpage_assistant.catalogue.page_labels import SIDE_TEXT_HEADING
from webpage_assistant.cleaning.cleaner import clean
from webpage_assistant.excerpting.side_text import side_text_for
from webpage_assistant.results import Page, SideText

URL = "https://site.example/page"


def templated(name, addition=""):
    html = (Path(__file__).with_name("fixtures") / f"templated--{name}.html").read_text("utf-8")
    return clean(html.replace("</body>", addition), URL)


def all_side_text(page):
    return "\n".join(piece.text for piece in page.side_text)


@pytest.mark.parametrize(
    ("name", "question", "answer"),
    [
        ("news-article", "What do the comments say?", "Lu Osei · 6 March 2025 · Parking is still hopeless"),
        ("news-article", "Was sagen die Kommentare?", "Tam Reed · 5 March 2025 · About time."),
        ("news-article", "Is there parking?", "Parking is still hopeless"),
        ("news-article", "How do I contact them?", "01632 960 123"),
        ("news-article", "联系方式是什么？", "01632 960 123"),
        ("news-article", "Who owns this site?", "Quay Press"),
        ("product", "Which sizes are there?", "Size · 15 cm · 20 cm - Sold out"),
        ("forum-thread", "When did they join the forum?", "Joined 2 May 2011"),
    ],
)
def test_a_question_reaches_what_the_main_text_lacks(name, question, answer):
    page = templated(name)
    assert answer not in page.markdown
    assert answer in excerpt(page, focus=question).text.partition(SIDE_TEXT_HEADING)[2]


@pytest.mark.parametrize("question", ["", "Summarise this", "How heavy may a trailer be?"])
def test_menus_and_small_print_come_only_when_asked_for(question):
    text = side_text_for(templated("news-article"), question, 20_000)
    assert not [words for words in ("Weather", "Regatta", "Rope Walk") if words in text]


def test_more_comes_for_a_question_of_which_the_main_text_has_no_word():
    page = Page(URL, "Ropes", "Ropes are sold here.", side_text=(SideText("v4.2", 0.1),))
    assert "v4.2" in side_text_for(page, "Which version?", 1000)
    assert not side_text_for(page, "Which ropes?", 1000)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Can I send the rope back?", "Returns within 30 days"),
        ("Do they deliver the rope abroad?", "Shipping to 40 countries"),
        ("How do buyers rate the rope?", "4.4/5"),
        *(("How much is the rope?", price) for price in ("49kr", "лв 12", "Rs. 4", "₫90", "980円", "7 CHF")),
    ],
)
def test_a_kind_of_fact_is_found_in_other_words(question, answer):
    pieces = (SideText("6 ft, 12 Kronen", 0.01), SideText(answer, 0.01))
    text = side_text_for(Page(URL, "Rope", "This rope floats.", side_text=pieces), question, 1000)
    assert text.splitlines()[1:] == [f"- {answer}"]


def test_hidden_text_and_consent_banners_stay_out():
    page = templated(
        "product",
        "<footer><p>Seen <b hidden>SECRET</b></p><button>Go <i hidden>SECRET</i></button>"
        "<select hidden><option>SECRET</select><select><option hidden>SECRET<option>Red</select></footer>"
        '<div class="cookie-banner"><p>We use SECRET cookies.</p><button>Accept SECRET</button></div>',
    )
    assert "Seen" in all_side_text(page)
    assert "Red" in all_side_text(page)
    assert "SECRET" not in all_side_text(page)


def test_side_text_keeps_its_meaning_and_stays_text():
    page = templated(
        "product", "<footer><p><s>£9</s> £7 for 10<sup>3</sup> ![x](//e.example) &lt;img></footer>"
    )
    assert r"~~£9~~ £7 for 10^3 !\[x\](//e.example) \<img>" in all_side_text(page)


def test_any_row_of_a_long_table_comes_with_its_header():
    rows = "".join(f"<tr><td>Berth {number}<td>{number} m" for number in range(500))
    page = templated("product", f"<footer><table><tr><th>Place<th>Depth{rows}<tr><td>Dolphin<td>9 m</table>")
    text = side_text_for(page, "How deep is it at the Dolphin?", 3000)
    assert "| Place | Depth |\n| --- | --- |\n" in text
    assert "| Dolphin | 9 m |" in text


@pytest.mark.parametrize(
    ("filler", "fact", "question"),
    [
        (
            "Nothing <code>much</code> here. ",
            "The mooring buoy is yellow.",
            "What colour is the mooring buoy?",
        ),
        ("这里没有别的内容。", "系泊浮标是黄色的。", "系泊浮标是什么颜色？"),
    ],
)
def test_the_middle_of_a_long_paragraph_is_within_reach(filler, fact, question):
    page = templated("product", f"<footer><p>{filler * 400}{fact}{filler * 400}</footer>")
    assert fact in side_text_for(page, question, 3000)


@pytest.mark.parametrize("room", [0, 50, 300, 1000, 5000])
def test_it_fits_its_room_and_says_what_is_left_of_an_asked_section(room):
    pieces = tuple(SideText(f"Bulletin {number}, page 4.", 0, "References") for number in range(900))
    text = side_text_for(Page(URL, "", "Text.", side_text=pieces), "Which sources does it cite?", room)
    assert len(text) <= room
    assert bool(text) == (room >= 300)
    assert not text or f"({900 - text.count('Bulletin')} more pieces" in text


def test_comments_that_a_script_would_show():
    nodes = [
        {"author": {"login": "ann"}, "createdAt": "2025-02-03T10:00:00Z", "body": "Fixed in <b>2.1</b>."},
        {"author": {"login": "spam"}, "body": "Buy pills.", "isMinimized": True},
        {"author": {"login": "bob"}, "title": "Another issue", "body": "It leaks."},
        {"author": {"login": "cy"}, "body": "It hangs on exit."},
    ]
    page = clean(f'<script type="application/json">{json.dumps(nodes)}</script><p>It hangs on exit.', URL)
    assert [(piece.section, piece.text) for piece in page.side_text] == [
        ("Comments", "ann, 2025-02-03: Fixed in 2.1.")
    ]
