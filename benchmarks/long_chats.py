"""What a saved chat with five long pages stores, and how its first token slows, over 30 turns."""

import asyncio
import json
import time
from pathlib import Path
from statistics import median

from benchmarks.rig import CorpusSite, client_of, real_pages, workbench_for
from benchmarks.tables import table
from examples.stand_in import Prompt, Reply, quote_sources
from tests.support.host import SavedChat, Workbench
from webpage_assistant import clean

TURNS, CHATS = 30, 3
QUESTIONS = (
    "Who wrote it?",
    "What does it cost?",
    "Which dates are given?",
    "What are the risks?",
    "Any examples?",
)


def cite_every_page(prompt: Prompt) -> Reply:
    return Reply(["Yes. ", "".join(quote_sources(prompt).chunks)])


async def measure(host: Workbench, site: CorpusSite) -> None:
    host.model.respond, rows = cite_every_page, []
    for name in ("pipe", "filter"):
        profile, early, late, sizes = host.profile(name), [], [], []
        for _ in range(CHATS):
            async with client_of(host) as client:
                times = []
                for turn in range(TURNS + 1):
                    texts = (
                        ["", QUESTIONS[turn % len(QUESTIONS)]]
                        if turn
                        else [" ".join(map(site.link, range(5)))]
                    )
                    started = time.perf_counter()
                    times.append((await client.first_token_in_chat(profile, texts) - started) * 1000)
            # Each stretch holds every question once.
            early, late = early + times[1:6], late + times[-5:]
            chat = host.admin.call(f"/api/v1/chats/{SavedChat.latest(host.admin).id}")["chat"]
            answers = [
                message for message in chat["history"]["messages"].values() if message["role"] == "assistant"
            ]
            sizes += [len(json.dumps(answer, ensure_ascii=False).encode()) / 1000 for answer in answers[1:]]
        first, last, whole = (
            median(early),
            median(late),
            len(json.dumps(chat, ensure_ascii=False).encode()) / 1000,
        )
        rows.append(
            [
                name.title(),
                f"{max(sizes):.0f} KB",
                f"{whole:.0f} KB",
                f"{first:.0f} ms",
                f"{last:.0f} ms ({last / first:.2f}×)",
            ]
        )
    header = ["Plugin", "Largest follow-up", "Whole chat", "First token, turns 2 to 6", "Turns 27 to 31"]
    table("A saved chat on five long pages", header, rows)


def main(folder: Path) -> None:
    long_pages = [page for page in real_pages(folder, 100) if len(clean(page, "").markdown) > 20_000]
    with CorpusSite(long_pages[:5]) as site, workbench_for(site.authority) as host:
        asyncio.run(measure(host, site))
