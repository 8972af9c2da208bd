import re
from itertools import cycle, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core.excerpting.pages import FILLER, URL, Chat, page_of
from tests.support.site import long_article
from webpage_assistant import clean, excerpt
from webpage_assistant.excerpting.excerpts import cut_page, part_characters
from webpage_assistant.excerpting.wishes import Wish
from webpage_assistant.results import Layout

SCRAPS = [
    *'ab #`|-~>\n.中",',
    "\n\n",
    "\n# ",
    "\n```\n",
    "[a](/b)",
    "\n[Page 1]\n",
    "A b: c",
    "ab " * 30,
    "\n|a|\n|-|\n",
]


def all_parts(page, limit):
    parts = [excerpt(page, limit)]
    while parts[-1].is_truncated:
        parts.append(excerpt(page, limit, part=len(parts) + 1))
    return [part.text for part in parts]


def test_a_page_that_fits_is_whole():
    assert excerpt(page_of("# A", "Text."), focus="anything").text == "# A\n\nText."


def test_a_question_finds_a_fact_at_the_end_beside_the_opening():
    text = excerpt(clean(long_article(), URL), focus="What is the lighthouse keeper called?").text
    assert text.index("Handbook") < text.index("[…]") < text.index("## Staff") < text.index("Wilhelmina")


def test_the_last_line_says_what_remains_and_how_to_get_it():
    page = clean(long_article(), URL)
    *_, last_paragraph, line = excerpt(page).text.split("\n\n")
    assert last_paragraph.endswith("pier.")
    assert re.fullmatch(
        r"Truncated: about [\d,]+ tokens remain\. Headings left out: “Chapter.* more\. Next: part 2 of 3\.",
        line,
    )
    assert cut_page(page, 20_000, Wish("Marker3x"), onward=None).text.endswith(
        "ask about one of those headings."
    )
    assert excerpt(page, part=4).text == "There is no such part. The last is part 3."


@pytest.mark.parametrize("fragment", ["s55", "chapter-55", ":~:text=Marker55x"])
def test_a_fragment_chooses_its_section(fragment):
    assert "Marker55x" in excerpt(clean(long_article(), f"{URL}#{fragment}"), 4000).text


def test_a_heading_counts_most_and_matches_other_forms_of_a_word():
    mention = f"## News\n\nOur pricing page has moved. {FILLER}"
    page = page_of(
        *[FILLER] * 9, mention, *[FILLER] * 9, "## Prices", f"Twelve euros a day. {FILLER}", "## End", FILLER
    )
    assert "Twelve euros" in excerpt(page, 1000, focus="pricing").text


@pytest.mark.parametrize(
    ("filler", "fact", "question"),
    [
        ("Команда проверяет канаты и паруса. ", "Смотрителя маяка зовут Вера.", "Кто смотритель на маяке?"),
        (
            "يفحص الطاقم الحبال والأشرعة كل يوم. ",
            "حارِس المنارة اسمه سالم.",
            "ما اسم الحارس في منارة الميناء؟",
        ),
        (
            "दल हर दिन रस्सियों और पालों की जाँच करता है। ",
            "प्रकाशस्तंभ के रखवाले का नाम मीरा है।",
            "प्रकाशस्तंभ का रखवाला कौन है?",
        ),
        ("ลูกเรือตรวจสอบเชือกและใบเรือทุกวัน ", "ผู้ดูแลประภาคารชื่อสมชาย", "ใครเป็นคนดูแลประภาคาร"),
        ("船员每天检查绳索和船帆。", "灯塔看守人名叫小梅。", "谁看守灯塔？"),
        ("선원들은 매일 밧줄과 돛을 점검한다. ", "등대지기의 이름은 민수다.", "등대지기는 누구인가?"),
    ],
    ids=["Russian", "Arabic", "Hindi", "Thai", "Chinese", "Korean"],
)
def test_questions_work_in_any_script(filler, fact, question):
    page = page_of(*[filler * 12] * 40, filler * 6 + fact, *[filler * 12] * 10)
    assert fact in excerpt(page, 2000, focus=question).text


def test_every_piece_of_a_huge_table_has_the_header_row():
    head = "| Port | Depth |\n| --- | --- |\n"
    page = page_of(head + "\n".join(f"| port{n}x | {n} m |" for n in range(2000)))
    assert all(part.startswith(head) for part in all_parts(page, 3000))
    found = excerpt(page, 3000, focus="port1777x").text
    assert any(piece.startswith(head) and "| port1777x |" in piece for piece in found.split("\n\n"))


def test_every_piece_of_a_huge_listing_is_fenced_and_keeps_its_lines():
    lines = [f"    # step {n}" if n % 9 else "" for n in range(1, 900)]
    parts = [
        part.partition("\n\nTruncated:")[0]
        for part in all_parts(page_of("\n".join(["```py", *lines, "```"])), 2000)
    ]
    assert all(part.startswith("```py\n") and part.endswith("\n```") for part in parts)
    assert [line for part in parts for line in part.split("\n")[1:-1]] == lines


def test_a_tool_reply_of_plain_text_is_about_ten_kilobytes_at_most():
    assert part_characters(page_of("x" * 99_000, layout=Layout.LINES), 50_000) == 10_000


@st.composite
def numbered_pages(draw):
    """Every word is unique and counts up, so loss, repetition and disorder all show."""
    numbers = iter(range(10**6))

    def words(count):
        return " ".join(f"w{next(numbers)}x" for _ in range(count))

    shapes = {
        "heading": lambda size: f"{'#' * (size % 3 + 1)} Heading {size}",
        "prose": words,
        "list": lambda size: "\n".join(f"- {words(2)}" for _ in range(size)),
        "table": lambda size: (
            "| a | b |\n| --- | --- |\n" + "\n".join(f"| {words(1)} | - |" for _ in range(size))
        ),
        "code": lambda size: "```\n" + "\n\n".join(f"# {words(1)}" for _ in range(size)) + "\n```",
    }
    blocks = draw(
        st.lists(st.tuples(st.sampled_from(list(shapes)), st.integers(1, 400)), min_size=1, max_size=20)
    )
    layout = draw(st.sampled_from(Layout))
    header = ["a,b"] if layout == Layout.ROWS else []
    return page_of(*header, *(shapes[shape](size) for shape, size in blocks), layout=layout)


def numbers_in(text):
    return [int(number) for number in re.findall(r"w(\d+)x", text.partition("\n\nTruncated:")[0])]


@given(numbered_pages(), st.integers(200, 6000))
def test_parts_add_up_to_the_page_within_their_limit(page, limit):
    parts = all_parts(page, limit)
    assert [number for part in parts for number in numbers_in(part)] == numbers_in(page.markdown)
    assert max(map(len, parts)) <= limit


@given(numbered_pages(), st.integers(100, 6000), st.lists(st.integers(0, 2000), max_size=5))
def test_chosen_sections_stay_in_page_order_within_the_limit(page, limit, wanted):
    text = excerpt(page, limit, focus=" ".join(f"w{number}x heading" for number in wanted)).text
    assert numbers_in(text) == sorted(set(numbers_in(text)))
    assert len(text) <= limit


@given(
    st.lists(st.sampled_from(SCRAPS), min_size=50, max_size=500).map("".join),
    st.integers(100, 700),
    st.text(max_size=5),
    st.sampled_from(Layout),
)
def test_the_limit_holds_for_any_text(text, limit, focus, layout):
    page = page_of(text, layout=layout)
    cuts = [excerpt(page, limit, words).text for words in (focus, "summarise", "ab", "line 2")]
    assert max(map(len, cuts + all_parts(page, limit))) <= limit


@given(numbered_pages(), st.integers(100, 6000))
def test_an_overview_stays_in_page_order_within_the_limit(page, limit):
    text = excerpt(page, limit, focus="Summarise this").text
    assert numbers_in(text) == sorted(set(numbers_in(text)))
    assert len(text) <= limit


@given(numbered_pages(), st.sampled_from(["", "w50x w900x"]), st.lists(st.integers(1000, 6000), min_size=1))
def test_going_on_shows_everything_although_the_limit_changes(page, first_message, limits):
    chat = Chat(page, limits[0])
    shown = set(numbers_in(chat.say(first_message).text))
    for limit in islice(cycle(limits), 400):
        chat.limit = limit
        text = chat.say("continue").text
        shown.update(numbers_in(text))
        assert len(text) <= limit
        if "Truncated:" not in text:
            break
    assert shown == set(numbers_in(page.markdown))
