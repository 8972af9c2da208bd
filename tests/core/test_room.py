"""Who gets how much of the input budget and the window."""

from dataclasses import replace

import pytest

from tests.support.site import long_article
from webpage_assistant import Page, clean
from webpage_assistant.composing.abridging import STORED_BYTES, abridged
from webpage_assistant.composing.budget import PageRequest
from webpage_assistant.composing.prompt import source_block
from webpage_assistant.composing.room import Demands, Load, allocate
from webpage_assistant.excerpting.excerpts import Onward
from webpage_assistant.excerpting.tokens import token_counter
from webpage_assistant.excerpting.wishes import Wish
from webpage_assistant.host.openwebui.windows import AnsweringModel, num_ctx_in, window_in_listing

LONG = PageRequest(
    clean(long_article(), "https://example.org/"), Wish("Ropes?"), Onward(8000, "Call a TOOL.")
)
SHORT = PageRequest(Page("https://example.org/short", "Short", "It is blue."), Wish(), None)
TOOLS = {name: Load(more_tokens=400) for name in "abcdefgh"}
PIPE = Demands(100_000, 3000, True, Load(more_tokens=200), ())


def tokens_of(allocation):
    return sum(token_counter(cautious=True)(source_block(1, page.source)) for page in allocation.pages)


def exchanges(*sizes):
    return tuple(Load(more_tokens=size) for size in sizes)


def test_pages_win_over_tools_that_would_crowd_them_out():
    allocation = allocate([LONG], 20_000, replace(PIPE, spare_tools=TOOLS))
    assert (2000 < tokens_of(allocation) <= 2800, allocation.is_window_short) == (True, True)
    assert (len(allocation.dropped_tools) >= 7, "TOOL" in allocation.pages[0].source.text) == (True, False)


def test_what_a_short_page_leaves_goes_to_the_most_useful_tools():
    allocation = allocate([SHORT], 20_000, replace(PIPE, spare_tools=TOOLS))
    assert (allocation.dropped_tools, allocation.is_window_short) == (("g", "h"), False)


def test_in_a_large_window_all_tools_stay():
    allocation = allocate([LONG] * 5, 20_000, replace(PIPE, window=16_000, spare_tools=TOOLS))
    assert (allocation.dropped_tools, tokens_of(allocation) <= 16_000 - 3400) == ((), True)


@pytest.mark.parametrize(("request_", "dropped"), [(LONG, 2), (SHORT, 1)])
def test_the_pipe_keeps_the_last_exchange_and_as_much_history_as_the_pages_leave(request_, dropped):
    allocation = allocate([request_], 20_000, replace(PIPE, exchanges=exchanges(1000, 1000, 1000)))
    assert allocation.dropped_exchanges == dropped
    assert tokens_of(allocation) + 1000 * (3 - dropped) <= 2800


@pytest.mark.parametrize(("history", "pages"), [(2000, 1), (2800, 0)])
def test_the_filter_drops_no_history_so_the_pages_yield(history, pages):
    allocation = allocate([LONG], 20_000, replace(PIPE, covers_prompt=False, exchanges=exchanges(history)))
    assert (allocation.dropped_exchanges, len(allocation.pages), allocation.is_window_short) == (
        0,
        pages,
        True,
    )
    assert tokens_of(allocation) <= 2800 - history


def test_a_small_budget_is_not_blamed_on_the_window():
    assert not allocate([LONG], 20_000, replace(PIPE, max_input_tokens=1000)).is_window_short


@pytest.mark.parametrize(
    ("entry", "window"),
    [
        ({"max_model_len": 8192}, 8192),
        ({"context_length": 9000, "top_provider": {"context_length": 8000}}, 8000),
        ({"meta": {"n_ctx": 4096, "n_ctx_train": 32768}}, 4096),
        ({"context_length": None, "meta": "odd"}, None),
    ],
)
def test_a_model_list_can_state_a_window(entry, window):
    assert window_in_listing(entry) == window


def test_a_custom_parameter_outranks_the_field():
    assert num_ctx_in({"num_ctx": 2048, "custom_params": {"num_ctx": "8192"}}) == 8192


@pytest.mark.parametrize(("asked", "room"), [(None, 3072), (100, 3996), (99_000, 2048)])
def test_the_answer_keeps_its_room(asked, room):
    assert AnsweringModel("m", window=4096, answer_tokens=asked).room_for_prompt == room


@pytest.mark.parametrize("mark", [" [1][2]", " [1, 2]", ""])
def test_what_is_stored_of_a_page_holds_what_the_answer_says(mark):
    text = LONG.page.markdown[-20_000:]
    stored = abridged({1: text, 2: text, 3: text}, f"The keeper is Wilhelmina.{mark}", [])
    assert ["Wilhelmina" in stored[number] for number in (1, 2, 3)] == [True, True, not mark]
    assert sum(map(len, stored.values())) <= STORED_BYTES
