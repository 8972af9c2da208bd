"""Many chats at once in a real Open WebUI, beside the last release in the same run."""

import asyncio
import subprocess
import time
from pathlib import Path
from statistics import median

from benchmarks.rig import CorpusSite, client_of, name_the_sources, real_pages, workbench_for
from benchmarks.tables import table
from tests.support.host import ROOT, Workbench
from webpage_assistant.command.bundling.plugins import PLUGINS

RELEASE, RELEASE_COMMIT = "0.1.1", "8faec26"
LINKS, ROUNDS, SITE_DELAY = 5, 2, 0.2
CROWDS = (("200 API chats", 200, False), ("100 saved chats within 10 s", 100, True))


def install_release(host: Workbench) -> None:
    for plugin in PLUGINS:
        command = ["git", "show", f"{RELEASE_COMMIT}:{plugin.path}"]
        content = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
        form = {"id": plugin.id, "name": plugin.name, "meta": {}, "content": content}
        host.admin.call(f"/api/v1/functions/id/{plugin.id}/update", form)


async def crowd(
    host: Workbench, site: CorpusSite, profiles: list[str], chats: int, is_saved: bool
) -> tuple[float, int]:
    """Pages read a second, and how many links were not read."""
    messages = [[site.link(chat * LINKS + n, SITE_DELAY) for n in range(LINKS)] for chat in range(chats)]
    host.model.prompts.clear()
    async with client_of(host) as client:
        started = time.perf_counter()
        if is_saved:
            await client.saved_chats(
                [(profiles[n % 2], " ".join(links)) for n, links in enumerate(messages)], 10
            )
        else:
            await asyncio.gather(
                *(client.whole_answer(profiles[n % 2], " ".join(links)) for n, links in enumerate(messages))
            )
        seconds = time.perf_counter() - started
    read = sum(len(prompt.sources) for prompt in host.prompts)
    return read / seconds, chats * LINKS - read


def main(folder: Path) -> None:
    with (
        CorpusSite(real_pages(folder, 200)) as site,
        workbench_for(site.authority) as released,
        workbench_for(site.authority) as ours,
    ):
        install_release(released)
        hosts = {host: [host.profile(name) for name in ("pipe", "filter")] for host in (released, ours)}
        for host, profiles in hosts.items():
            host.model.respond = name_the_sources
            asyncio.run(crowd(host, site, profiles, 4, is_saved=False))
        rows = []
        for name, chats, is_saved in CROWDS:
            runs = [
                [
                    asyncio.run(crowd(host, site, profiles, chats, is_saved))
                    for host, profiles in hosts.items()
                ]
                for _ in range(ROUNDS)
            ]
            before, now = (
                [median(rate for rate, _ in column), max(lost for _, lost in column)]
                for column in zip(*runs, strict=True)
            )
            rows.append(
                [name, f"{before[0]:.0f}", before[1], f"{now[0]:.0f}", now[1], f"{now[0] / before[0]:.2f}"]
            )
        header = [
            "Crowd",
            f"{RELEASE}: pages a second",
            "Most links lost",
            "Now: pages a second",
            "Most links lost",
            "Ratio",
        ]
        table("Chats of five real pages, all at once", header, rows)
