import pytest

from tests.core.excerpting.pages import FILLER, URL, handbook, page_of
from webpage_assistant.composing.budget import PageRequest, fit_pages
from webpage_assistant.composing.prompt import source_block
from webpage_assistant.excerpting.tokens import cautious_tokens, estimate_tokens
from webpage_assistant.excerpting.wishes import Wish
from webpage_assistant.results import SideText


def requests(pages, question=""):
    return [PageRequest(page, Wish(question), None) for page in pages]


def test_pages_share_a_budget_fairly():
    pages = [page_of("Short."), *(handbook(chapters=60 * n) for n in range(1, 5))]
    fitted = fit_pages(requests(pages), 20_000, 4000, estimate_tokens)
    sizes = [estimate_tokens(source_block(1, page.source)) for page in fitted]
    assert fitted[0].source.text == "Short."
    assert 3600 < sum(sizes) <= 4000
    assert min(sizes[1:]) > 850


def test_a_page_in_a_costly_script_fills_its_share():
    text = "号渡轮每天黎明从码头出发，傍晚随着潮水返回港口，从来没有耽误过一次航程。"
    page = page_of(*(f"## {n}\n\n第{n}{text}" for n in range(900)))
    (fitted,) = fit_pages(requests([page]), 20_000, 1000, cautious_tokens)
    assert 850 < cautious_tokens(source_block(1, fitted.source)) <= 1000


def test_pages_with_no_room_at_all_are_left_out_from_the_end():
    pages = [page_of(FILLER, url=f"{URL}/{n}") for n in range(9)]
    fitted = fit_pages(requests(pages), 1000, 100, estimate_tokens)
    assert [page.source.url for page in fitted] == [f"{URL}/0", f"{URL}/1"]


def test_a_page_that_fits_is_not_counted_and_needs_no_queries():
    (fitted,) = fit_pages(requests([page_of(FILLER)], "谁看守灯塔？"), 20_000, 4000, pytest.fail)
    assert (fitted.source.text, fitted.needs_queries, fitted.excerpt.share) == (FILLER, False, 1)


def test_a_page_that_only_the_budget_cuts_needs_queries():
    (fitted,) = fit_pages(requests([handbook(chapters=20)], "谁看守灯塔？"), 20_000, 1000, estimate_tokens)
    assert fitted.needs_queries
    assert len(fitted.source.text) <= fitted.limit < 5000


def test_side_text_goes_before_main_text_does():
    side = tuple(SideText(f"办公室{n}点开门。", 0.9) for n in range(100))
    (fitted,) = fit_pages(
        requests([page_of(FILLER * 4, side_text=side)], "办公室几点开门"), 20_000, 520, estimate_tokens
    )
    assert fitted.source.text.startswith(FILLER * 4)
