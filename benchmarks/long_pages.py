"""How often the answer to a question on a long page is in the prompt, and how much an overview covers.

The questions and queries in questions/long.jsonl are model-written and model-labelled, on pages of WCXB.
"""

import json
import re
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.facts import holds_answer, letters
from benchmarks.rig import CorpusSite, workbench_for
from benchmarks.tables import table
from examples.stand_in import Json, Prompt, Reply, quote_sources
from tests.core.excerpting.pages import Chat
from tests.support.host import Workbench, ask
from training.corpora import wcxb_pages
from webpage_assistant import Page, clean

QUESTIONS = Path(__file__).with_name("questions") / "long.jsonl"
LIMITS = (20_000, 6000)
COLUMNS = {"same": "Page's words", "own": "Own words", "foreign": "Other languages", "then": "Follow-up"}
LANGUAGES = ("de", "es", "zh")
# From a question's number, and all the questions, to the task model's reply.
TaskModel = Callable[[int, list[Json]], Reply]


def replaying(number: int, questions: list[Json]) -> Reply:
    return Reply([json.dumps({"queries": questions[number]["queries"]})])


def useless(number: int, _questions: list[Json]) -> Reply:
    """By turns it fails, hangs and talks nonsense."""
    return [Reply(error="Down"), Reply(gate=threading.Event()), Reply(["Bananas, surely."])][number % 3]


def misleading(number: int, questions: list[Json]) -> Reply:
    return replaying(number - len(questions) // 2, questions)


# Each with the number of chats at once, which mostly wait for one that hangs.
TASK_MODELS: dict[str, tuple[TaskModel, int]] = {
    "Recorded queries": (replaying, 2),
    "Fails, hangs or babbles": (useless, 16),
    "Another page's queries": (misleading, 2),
}


def answers_found(
    host: Workbench, questions: list[Json], links: dict[str, str], task_model: str, limit: int
) -> list[str]:
    """The share for each column, and that of the questions in the page's words which needed no call."""
    profiles = [host.profile(set_up, max_characters_per_page=limit) for set_up in ("pipe", "filter")]
    numbers = {
        letters(question[key])[:40]: number
        for number, question in enumerate(questions)
        for key in COLUMNS.keys() - {"then"}
    }
    sources: dict[int, str] = {}
    unsettled = set()
    reply_to, chats_at_once = TASK_MODELS[task_model]

    def respond(prompt: Prompt) -> Reply:
        sources[prompt.body["seed"]] = prompt.sources.get(1, "")
        return quote_sources(prompt)

    def respond_to_task(prompt: Prompt) -> Reply:
        messages = re.findall(r"^USER: (.*)", prompt.text, re.M)
        number = numbers[letters(messages[0])[:40]]
        unsettled.add(letters(messages[-1]))
        return reply_to(number, questions)

    def chat_about(number: int) -> list[bool]:
        question, found, first_exchange = questions[number], [], []
        for column, key in enumerate(COLUMNS):
            # The seed reaches the model, and so tells the prompts of simultaneous chats apart.
            seed = number * len(COLUMNS) + column + 1
            new = [f"{question[key]} {links[question['page']]}"]
            texts = [*first_exchange, question[key]] if key == "then" else new
            answer = ask(host.admin, profiles[number // 4 % 2], *texts, seed=seed)
            first_exchange = first_exchange or [*texts, answer]
            found.append(holds_answer(sources[seed], question))
        return found

    host.model.respond, host.model.respond_to_task = respond, respond_to_task
    with ThreadPoolExecutor(chats_at_once) as pool:
        results = list(pool.map(chat_about, range(len(questions))))
    host.model.prompts.clear()
    settled = [letters(question["same"]) not in unsettled for question in questions]
    return [f"{sum(column) / len(column):.1%}" for column in (*zip(*results, strict=True), settled)]


def sentences_of(text: str) -> list[str]:
    plain = re.sub(r"\]\([^()\s]*\)", "", text)
    return list(filter(None, map(letters, re.split(r"(?<=[.!?]) |\n|\[…\]", plain))))


def coverage(page: Page, limit: int) -> tuple[bool, bool, int]:
    """Whether the overview has a sentence of every tenth, whether going on shows all, and its turns."""
    chat, sentences = Chat(page, limit), sentences_of(page.markdown)
    turns = [chat.say("Summarise this").text]
    whole = "".join(sentences)
    places = (
        whole.find(each) + len(each) // 2
        for each in sentences_of(turns[0])
        if len(each) > 25 and each in whole
    )
    while "Truncated:" in turns[-1] and len(turns) < 100:
        turns.append(chat.say("continue").text)
    shown = "".join(sentences_of("\n".join(turn.partition("\n\nTruncated:")[0] for turn in turns)))
    tenths = {place * 10 // len(whole) for place in places}
    return len(tenths) == 10, all(sentence in shown for sentence in sentences), len(turns)


def main(folder: Path) -> None:
    questions = [json.loads(line) for line in QUESTIONS.read_text("utf-8").splitlines()]
    for number, question in enumerate(questions):
        question["foreign"] = question[LANGUAGES[number % len(LANGUAGES)]]
    names = {question["page"] for question in questions}
    pages = [page for page in wcxb_pages(folder) if page.name in names]
    cleaned = [clean(page.html, page.url) for page in pages]
    rows = []
    for limit in LIMITS:
        tenths, complete, turns = zip(*(coverage(page, limit) for page in cleaned), strict=True)
        rows.append([f"{limit:,}", sum(tenths), sum(complete), f"{min(turns)}-{max(turns)}"])
    header = ["Limit", "Overview has every tenth", "“Continue” shows every sentence", "Turns"]
    table(f"Of {len(pages)} long pages", header, rows)

    with CorpusSite([page.html for page in pages]) as site, workbench_for(site.authority) as host:
        links = {page.name: site.link(number) for number, page in enumerate(pages)}
        table(
            f"Of {len(questions)} answers, those in the prompt",
            ["Task model", "Limit", *COLUMNS.values(), "Page's words, no call"],
            (
                [task_model, f"{limit:,}", *answers_found(host, questions, links, task_model, limit)]
                for task_model in TASK_MODELS
                for limit in LIMITS
            ),
        )
