"""The task model's queries, the model's window, and what a long chat stores."""

import json
import re
import threading

import pytest

from examples.stand_in import Reply
from tests.support.host import SavedChat, ask, knowledge_base
from tests.support.site import article, long_article
from webpage_assistant.excerpting.tokens import token_counter

OTHER_WORDS = "Wer kümmert sich um den Leuchtturm?"


@pytest.fixture
def book(site):
    return site.serve("/book", long_article())


def task_prompts(host):
    return [prompt for prompt in host.model.prompts if prompt.is_background_task]


def tokens_in(prompt):
    return token_counter(cautious=True)(prompt.text + json.dumps(prompt.body.get("tools") or ""))


async def test_one_call_finds_passages_by_meaning_in_all_pages_and_is_never_quoted(
    host, user, site, book, set_up
):
    host.model.respond_to_task = lambda _: Reply(['{"queries": ["lighthouse keeper QUERYWORD"]}'])
    second = site.serve("/second", long_article("Second"))
    answer = await SavedChat(user, host.profile(set_up)).send(f"{OTHER_WORDS} {book} {second}")
    (task,) = task_prompts(host)
    assert (task.body.get("stream"), "PROFILE" in task.text, "Second" in task.text) == (False, False, True)
    assert (host.prompt.text.count("Wilhelmina"), "QUERYWORD" in host.prompt.text) == (2, False)
    assert answer.statuses[1] == "Choosing the passages that matter"
    assert re.fullmatch(
        rf"Read 2 web pages · Only \d+% fitted: {book} · Only \d+% fitted: {second}", answer.statuses[2]
    )


def test_ollama_is_held_to_the_form_of_the_reply(host, user, book):
    ask(user, host.profile("filter", back_end="stand-in-ollama"), f"{OTHER_WORDS} {book}")
    (task,) = task_prompts(host)
    assert task.body["format"]["required"] == ["queries", "intent"]


def test_a_page_that_fits_costs_no_call(host, user, site, set_up):
    ask(user, host.profile(set_up), f"{OTHER_WORDS} {site.serve('/', article('Ferry'))}")
    assert len(host.model.prompts) == 1


@pytest.mark.parametrize("reply", [Reply(error="Down"), Reply(["Bananas"]), Reply(gate=threading.Event())])
def test_a_useless_task_model_leaves_it_to_the_users_words(host, user, book, reply):
    host.model.respond_to_task = lambda _: reply
    assert "[1]" in ask(user, host.profile("filter"), f"{OTHER_WORDS} {book}")
    assert len(task_prompts(host)) == 1


@pytest.mark.parametrize(
    "setting", [{"ENABLE_RETRIEVAL_QUERY_GENERATION": False}, {"TASK_MODEL_EXTERNAL": "private"}]
)
def test_no_call_is_made_that_the_admin_has_ruled_out(host, user, book, set_up, setting):
    host.import_models([{"id": "private", "name": "Private", "base_model_id": "stand-in"}])
    before = host.admin.call("/api/v1/tasks/config")
    host.admin.call("/api/v1/tasks/config/update", before | setting)
    try:
        assert "[1]" in ask(user, host.profile(set_up), f"{OTHER_WORDS} {book}")
    finally:
        host.admin.call("/api/v1/tasks/config/update", before)
    assert task_prompts(host) == []


@pytest.mark.parametrize("is_saved", [True, False])
async def test_continue_shows_every_passage_in_the_end(host, user, book, set_up, is_saved):
    host.model.respond = lambda _: Reply(["Noted [1]."])
    profile, texts = host.profile(set_up), []
    chat = SavedChat(user, profile)
    for text in (f"Summarise {book}", *["Continue"] * 4):
        texts += [text, (await chat.send(text)).text if is_saved else ask(user, profile, *texts, text)]
    assert len({marker for prompt in host.prompts for marker in re.findall(r"Marker\d+x", prompt.text)}) == 60


async def test_the_passage_behind_the_last_answer_stays_in_view(host, user, book, set_up):
    chat = SavedChat(user, host.profile(set_up))
    await chat.send(f"What is the lighthouse keeper called? {book}")
    await chat.send("Are you sure? Quote it.")
    assert "Wilhelmina" in host.prompt.sources[1]


def test_each_fragment_of_a_page_is_shown(host, user, book, set_up):
    ask(user, host.profile(set_up, max_characters_per_page=5000), f"{book}#s31 {book}#s55")
    assert re.findall(r"Marker(?:31|55)x", host.prompt.text) == ["Marker31x", "Marker55x"]


@pytest.mark.parametrize("params", [{}, {"num_ctx": 4096}, {"custom_params": {"num_ctx": "4096"}}])
async def test_the_prompt_fits_ollamas_window_and_the_user_learns_how_to_raise_it(
    host, user, site, set_up, params, monkeypatch
):
    monkeypatch.setattr(host.model, "default_window", 99_000 if params else 4096)
    links = " ".join(site.serve(f"/{n}", long_article(f"Book {n}")) for n in range(5))
    chat = SavedChat(user, host.profile(set_up, back_end="stand-in-ollama", params=params))
    for text in (f"{OTHER_WORDS} {links}", "And the ropes?"):
        answer = await chat.send(text)
        assert (len(host.prompt.sources), 2000 < tokens_in(host.prompt) <= 3072) == (5, True)
        assert "holds 4096 tokens; to fit more, raise num_ctx" in answer.statuses[-1]
    assert {
        prompt.body["options"].get("num_ctx") for prompt in host.model.prompts if "options" in prompt.body
    } <= {4096 if params else None}


async def test_in_a_small_window_a_short_page_leaves_room_for_the_knowledge_tools(host, user, site, set_up):
    meta = {"knowledge": [knowledge_base(host.admin, "Winter is cold.")]}
    profile = host.profile(set_up, back_end="stand-in-ollama", params={"num_ctx": 4096}, meta=meta)
    await SavedChat(user, profile).send(site.serve("/", article("Ferry")))
    assert ("query_knowledge_files" in host.prompt.tools, tokens_in(host.prompt) <= 3072) == (True, True)


async def test_a_follow_up_stores_what_its_answer_rests_on_and_little_else(host, user, tab, site, set_up):
    links = " ".join(site.serve(f"/{n}", long_article(f"Book {n}")) for n in range(5))
    host.model.respond = lambda _: Reply(["- “The lighthouse keeper is called Wilhelmina.” [2]"])
    await tab.open(f"/?model={host.profile(set_up)}")
    for text in (links, "What is the lighthouse keeper called?"):
        await tab.send(text)
    answer = await SavedChat.latest(user).answer()
    assert len(json.dumps(answer.message)) < 25_000
    assert ["Wilhelmina" in text for text in answer.chips.values()] == [False, True, False, False, False]
    await tab.reload()
    ((quote, dialog),) = (await tab.cited_quotes()).items()
    assert quote in dialog
