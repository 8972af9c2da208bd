"""What one user's hostile links, or a worker that dies or hangs, cost everybody else."""

import asyncio
import gzip
import re
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median

from aiohttp import web

from benchmarks.rig import Client, CorpusSite, client_of, huge_page, real_pages, workbench_for
from benchmarks.tables import table
from tests.support.host import Workbench

FEWEST_SAMPLES = 9
_OPACITY = "".join(f'<p style="opacity:{"0" * 3900}!{n}">Text' for n in range(100))
_SPANS = "<table><tr><th>A<td colspan=50 rowspan=99999>" + "wide " * 19 + "<tr><td>a<td>b" * 27_000
# By name: the content type and the body. Each is linked five times in one message.
HOSTILE = {
    "Markdown title of 4 million spaces": (
        "text/markdown",
        f"---\ntitle:{' ' * 4_000_000}{'x' * 300}\n---\n\nText.",
    ),
    "Opacities of 3,900 digits": ("text/html", _OPACITY),
    "2.2 MB of links, at a long address": ("text/markdown", "[a](b) " * 315_000),
    "27,000 rows under one spanning cell": ("text/html", _SPANS),
    "10 MB of text": ("text/html", huge_page()),
    "Gzip bomb": ("text/html", " " * 100_000_000),
}
_OUTCOME = re.compile(r">: ([A-Z][\w ]+) \(|`: ([A-Z][\w ]+) \(")


class HostileSite(CorpusSite):
    def __init__(self, pages: list[bytes]) -> None:
        super().__init__(pages)
        self._bodies = [(kind, gzip.compress(body.encode(), 1)) for kind, body in HOSTILE.values()]

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        if "hostile" not in request.query:
            return await super().handle(request)
        kind, body = self._bodies[int(request.query["hostile"])]
        return web.Response(body=body, content_type=kind, headers={"Content-Encoding": "gzip"})


async def watch(
    bystander: Client, profile: str, site: CorpusSite, work: Callable[[], Awaitable[str]]
) -> tuple[str, list[list[float]]]:
    """The work's result, and the times of the bystander's three requests while it runs, once or more."""
    known = site.link(0)
    probes: list[Callable[[], Awaitable[object]]] = [
        bystander.health,
        lambda: bystander.whole_answer(profile, "Hello"),
        lambda: bystander.first_token_by_api(profile, [known, "Yes.", "Who wrote it?"]),
    ]
    await bystander.whole_answer(profile, known)
    times: list[list[float]] = [[] for _ in probes]
    while len(times[0]) < FEWEST_SAMPLES:
        task = asyncio.ensure_future(work())
        while not task.done():
            for probe, taken in zip(probes, times, strict=True):
                started = time.perf_counter()
                await probe()
                taken.append((time.perf_counter() - started) * 1000)
            await asyncio.sleep(0.05)
    return task.result(), times


async def measure(host: Workbench, site: HostileSite) -> None:
    profile, rows = host.profile("filter"), []
    async with client_of(host) as attacker, client_of(host, host.new_user()) as bystander:

        async def send(query: str, harm: str = "") -> str:
            links = [site.link(n).replace("?", f"/{'p' * 1900}/?") + query for n in range(5)]
            answer = asyncio.ensure_future(attacker.whole_answer(profile, " ".join(links)))
            if harm:
                await asyncio.sleep(0.7)
                getattr(max(host.workers, key=lambda worker: worker.memory_info().rss), harm)()
            outcomes = {"".join(found) for found in _OUTCOME.findall(await answer)}
            return ", ".join(sorted(outcomes)) or "Read"

        huge = f"&hostile={list(HOSTILE).index('10 MB of text')}"
        works: dict[str, Callable[[], Awaitable[str]]] = {"Nothing": lambda: asyncio.sleep(3, "")}
        works |= {name: lambda n=n: send(f"&hostile={n}") for n, name in enumerate(HOSTILE)}
        works |= {
            "A worker is killed": lambda: send(huge, "kill"),
            "A worker hangs": lambda: send(huge, "suspend"),
        }
        for name, work in works.items():
            outcome, times = await watch(bystander, profile, site, work)
            rows.append([name, outcome, *(f"{median(taken):.0f} / {max(taken):.0f} ms" for taken in times)])
    header = ["Five links to", "They end as", "`/health`", "A chat without links", "A follow-up on a page"]
    table("Another user's requests meanwhile, median / longest", header, rows)


def main(folder: Path) -> None:
    with HostileSite(real_pages(folder, 5)) as site, workbench_for(site.authority) as host:
        asyncio.run(measure(host, site))
