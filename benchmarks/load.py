"""Many chats at once in a real Open WebUI: right results, event-loop stalls, memory and sockets."""

import asyncio
import gzip
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from aiohttp import web

from benchmarks.rig import (
    Client,
    CorpusSite,
    client_of,
    huge_page,
    name_the_sources,
    real_pages,
    workbench_for,
)
from benchmarks.tables import table, table_row
from tests.support.host import Workbench

CHATS, LINKS = 100, 5
EXPECTED_LABELS = {
    "gone": "Page does not exist",
    "broken": "Site error",
    "cut": "Site error",
    "trickle": "Took too long",
    "bomb": "Page too large",
}
# Runs inside the host. Each call returns how late its 5 ms timer has been since the last call.
STALL_PROBE = """
import asyncio, json, time

class Pipe:
    stalls, watcher = [], None

    async def pipe(self, body):
        self.watcher = self.watcher or asyncio.create_task(self.watch())
        stalls, self.stalls = self.stalls, []
        return json.dumps(sorted(stalls))

    async def watch(self):
        while True:
            started = time.perf_counter()
            await asyncio.sleep(0.005)
            self.stalls.append((time.perf_counter() - started - 0.005) * 1000)
"""


class UnevenSite(CorpusSite):
    def __init__(self, pages: list[bytes]) -> None:
        super().__init__(pages)
        self._bomb = gzip.compress(b" " * 100_000_000, 1)
        self._huge = huge_page().encode()

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        match request.query.get("kind"):
            case "gone" | "broken" as kind:
                return web.Response(status=404 if kind == "gone" else 500)
            case "bomb":
                return web.Response(
                    body=self._bomb, content_type="text/html", headers={"Content-Encoding": "gzip"}
                )
            case "huge":
                return web.Response(body=self._huge, content_type="text/html")
            case "cut" | "trickle" as kind:
                assert request.transport
                request.transport.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n<p>Once")
                await asyncio.sleep(60 if kind == "trickle" else 0)
                request.transport.close()
            case "slow":
                await asyncio.sleep(3)
        return await super().handle(request)


def kinds_of_chat(kinds: list[str], chat: int) -> list[str]:
    return kinds[chat * LINKS : (chat + 1) * LINKS]


@dataclass
class Run:
    host: Workbench
    client: Client
    site: UnevenSite
    profiles: list[str]
    idle: float = 0

    @property
    def megabytes(self) -> float:
        """Of the host and its workers: resident, less mapped files, which they share."""
        total = 0
        for process in (self.host.process, *self.host.process.children()):
            with suppress(psutil.NoSuchProcess):
                memory = process.memory_info()
                total += memory.rss - getattr(memory, "shared", 0)
        return total / 1e6

    async def stalls(self) -> list[float]:
        return list(json.loads(await self.client.whole_answer("stall_probe", "Report")))

    async def right_links(self, chat: int, kinds: list[str]) -> int:
        """How many of one chat's links end as they should. None do if it got another chat's page."""
        links = {
            f"{self.site.link(chat * len(kinds) + n, 0.2)}&kind={kind}": kind for n, kind in enumerate(kinds)
        }
        answer = await self.client.whole_answer(self.profiles[chat % 2], " ".join(links))
        sources = json.loads(answer.partition("\n")[0])
        if not set(sources) <= set(links):
            return 0
        return sum(
            f"<{link}>: {EXPECTED_LABELS[kind]}" in answer if kind in EXPECTED_LABELS else link in sources
            for link, kind in links.items()
        )

    async def crowd(self, name: str, odd_kinds: list[str]) -> list[str]:
        """Every tenth link is one of `odd_kinds`. With none, the chats have no links and no plugin."""
        kinds = [
            odd_kinds[n // 10 % len(odd_kinds)] if n % 10 == 0 else "page"
            for n in range(CHATS * LINKS * bool(odd_kinds))
        ]
        await self.stalls()
        chats = [
            asyncio.create_task(
                self.right_links(n, kinds_of_chat(kinds, n))
                if kinds
                else self.client.whole_answer(self.profiles[2], "Hello")
            )
            for n in range(CHATS)
        ]
        peak, stalls = 0.0, []
        while waiting := sum(not chat.done() for chat in chats):
            peak = max(peak, self.megabytes)
            # The idle wait for the trickling pages would only flatter the percentile.
            if not stalls and waiting <= kinds.count("trickle"):
                stalls = await self.stalls()
            await asyncio.sleep(0.1)
        stalls = stalls or await self.stalls()
        right = f"{sum(await asyncio.gather(*chats))} of {len(kinds)}" if kinds else "no links"
        return [
            name,
            right,
            f"{stalls[len(stalls) * 99 // 100]:.0f} ms",
            f"{stalls[-1]:.0f} ms",
            f"{peak - self.idle:.0f} MB",
        ]

    async def endurance(self) -> None:
        started = time.perf_counter()
        table(
            "20,000 reads, ten chats at a time, with a 10 MB page and a gzip bomb in each thousand",
            ["Reads", "Right", "Memory above idle", "Open sockets", "Time"],
            [],
        )
        for thousand in range(1, 21):
            kinds = ["page"] * 1000
            # At a different place each time, so that both plugins meet them.
            kinds[thousand * LINKS], kinds[500 + thousand * LINKS] = "huge", "bomb"
            right = 0
            for first in range(0, 200, 10):
                chats = (self.right_links(n, kinds_of_chat(kinds, n)) for n in range(first, first + 10))
                right += sum(await asyncio.gather(*chats))
            self.host.model.prompts.clear()
            sockets = len(self.host.process.net_connections())
            memory, seconds = self.megabytes - self.idle, time.perf_counter() - started
            table_row([f"{thousand},000", right, f"{memory:.0f} MB", sockets, f"{seconds:.0f} s"])


async def crowds(run: Run) -> None:
    faults = ["slow", "gone", "broken", "cut", "trickle"]
    rows = [
        await run.crowd("Host alone", []),
        await run.crowd("A tenth slow or broken", faults),
        await run.crowd(
            "With a 10 MB page and a gzip bomb", [*faults * 9, "huge", "bomb", "huge", "bomb", "bomb"]
        ),
    ]
    table(
        f"{CHATS} chats at once",
        ["Mix", "Right results", "99th-percentile stall", "Longest stall", "Peak memory above idle"],
        rows,
    )


async def measure(host: Workbench, site: UnevenSite, work: Callable[[Run], Awaitable[None]]) -> None:
    host.add_function("stall_probe", STALL_PROBE)
    host.model.respond = name_the_sources
    async with client_of(host) as client:
        run = Run(host, client, site, [host.profile(name) for name in ("pipe", "filter", "stock")])
        await asyncio.gather(*(run.right_links(n, ["page"]) for n in range(2)))
        run.idle = run.megabytes
        await work(run)


def main(folder: Path) -> None:
    with UnevenSite(real_pages(folder, 200)) as site:
        # Each on a new host, which keeps the database connections that a crowd makes it open.
        for work in (Run.endurance, crowds):
            with workbench_for(site.authority) as host:
                asyncio.run(measure(host, site, work))
