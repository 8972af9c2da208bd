import pytest

from tests.core.excerpting.pages import FILLER, handbook
from webpage_assistant import excerpt
from webpage_assistant.excerpting.support import passages_behind

KEEPER = "The lighthouse keeper is called Wilhelmina."
FEES = "Mooring costs twelve euros a night."
PAGE = handbook(Staff=f"{FILLER}{KEEPER} {FILLER}", Tariff=f"{FILLER}{FEES}")
TEXT = excerpt(PAGE, focus="lighthouse keeper and mooring").text


def test_every_claim_gets_its_passage_in_page_order():
    text = passages_behind(TEXT, ["Her name is Wilhelmina.", "A night is twelve euros.", "Why?"], 3000)
    assert text.index(FEES) < text.index(KEEPER)
    assert "Truncated:" not in text
    assert "[…]\n\n[…]" not in text
    assert len(text) <= 3000


@pytest.mark.parametrize("limit", [300, 600])
def test_a_quoted_sentence_is_kept_in_little_room(limit):
    text = passages_behind(TEXT, [f"It says: “{KEEPER}”"], limit)
    assert KEEPER in text
    assert len(text) <= limit


def test_an_answer_that_matches_nothing_keeps_the_start():
    assert passages_behind(TEXT, ["是的。"], 300).startswith("# Handbook")
