"""From link to the model's first token in a real Open WebUI, beside its own `#` attachments."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median

from benchmarks.rig import Client, CorpusSite, client_of, real_pages, workbench_for
from benchmarks.tables import table
from examples.stand_in import MODEL_ID, Json
from tests.support.host import ROOT, Workbench, attachment
from webpage_assistant.command.bundling.plugins import PLUGINS
from webpage_assistant.reading.workers import IDLE_SECONDS

QUESTION = "What does it say about prices?"
PLUGIN_SET_UPS = ("pipe", "filter")
Send = Callable[[str, list[str], list[Json] | None], Awaitable[float]]

# What the host spends on any plugin of our size that has our hooks, even one that does nothing.
IDLE_PLUGINS = {
    "filter": "class Filter:\n"
    "    async def inlet(self, body, __user__): return body\n"
    "    async def request(self, body): return body\n"
    "    async def stream(self, event): return event\n",
    "pipe": "class Pipe:\n"
    "    async def pipe(self, body, __request__, __user__):\n"
    "        from open_webui.models.users import UserModel\n"
    "        from open_webui.utils.chat import generate_chat_completion\n"
    f"        body = {{**body, 'model': {MODEL_ID!r}}}\n"
    "        return await generate_chat_completion(__request__, body, UserModel(**__user__))\n",
}
IDLE_VALVES = (
    "    from pydantic import BaseModel\n"
    "    class Valves(BaseModel): unused: int = 0\n"
    "    UserValves = Valves\n"
    "    valves = Valves()\n"
)


async def milliseconds(send: Send, profile: str, texts: list[str]) -> float:
    started = time.perf_counter()
    return (await send(profile, texts, None) - started) * 1000


async def stock_milliseconds(client: Client, send: Send, profile: str, links: list[str]) -> float:
    """The interface attaches one page after another, then sends."""
    started = time.perf_counter()
    files = [
        attachment(link, (await client.post("/api/v1/retrieval/process/url", {"url": link}))["content"])
        for link in links
    ]
    return (await send(profile, [QUESTION], files) - started) * 1000


def idle_profile(host: Workbench, kind: str) -> str:
    size = next((ROOT / plugin.path).stat().st_size for plugin in PLUGINS if plugin.kind == kind)
    content = IDLE_PLUGINS[kind] + IDLE_VALVES + "# ..\n" * (size // 5)
    host.add_function(f"idle_{kind}", content)
    if kind == "filter":
        return host.profile("stock", meta={"filterIds": ["idle_filter"]})
    return host.profile("stock", back_end="idle_pipe")


async def compare_with_stock(
    client: Client, send: Send, site: CorpusSite, profiles: dict[str, str]
) -> list[list[str]]:
    rows = []
    for count, delay, runs in ((1, 0.2, 9), (5, 0.2, 5), (1, 1, 3)):
        times: dict[str, list[float]] = {name: [] for name in ("stock", *PLUGIN_SET_UPS)}
        for run in range(runs):
            for name, taken in times.items():
                links = [site.link(run * count + n, delay) for n in range(count)]
                if name == "stock":
                    taken.append(await stock_milliseconds(client, send, profiles[name], links))
                else:
                    taken.append(await milliseconds(send, profiles[name], [" ".join([QUESTION, *links])]))
        stock, *ours = map(median, times.values())
        rows.append(
            [
                str(count),
                f"{delay} s",
                f"{stock:.0f} ms",
                *(f"{ms:.0f} ms ({stock / ms:.1f}×)" for ms in ours),
            ]
        )
    return rows


async def overheads(send: Send, site: CorpusSite, profiles: dict[str, str]) -> list[list[str]]:
    """Each sample is a difference between two requests that were made one after the other."""
    rows = []
    for name in PLUGIN_SET_UPS:
        samples = []
        for run in range(21):
            stock, idle, plain = [
                await milliseconds(send, profiles[key], ["Hello"]) for key in ("stock", f"idle {name}", name)
            ]
            message = " ".join([QUESTION, *(site.link(run * 5 + n, 0.2) for n in range(5))])
            five_pages = await milliseconds(send, profiles[name], [message])
            follow_up = await milliseconds(send, profiles[name], [message, "Yes it is.", "And who wrote it?"])
            samples.append((stock, idle - stock, plain - idle, five_pages - 200 - idle, follow_up - idle))
        rows.append([name.title(), *(f"{median(column):.1f} ms" for column in zip(*samples, strict=True))])
    return rows


async def after_quiet(send: Send, site: CorpusSite, profile: str) -> list[str]:
    """By then all workers but one have left, as they would have after an hour."""
    times = []
    for count in (1, 5):
        samples = []
        for run in range(2):
            await asyncio.sleep(IDLE_SECONDS + 2)
            message = " ".join([QUESTION, *(site.link(run * count + n, 0.2) for n in range(count))])
            samples.append(await milliseconds(send, profile, [message]))
        times.append(f"{median(samples):.0f} ms")
    return times


async def measure(host: Workbench, site: CorpusSite) -> None:
    profiles = {f"idle {kind}": idle_profile(host, kind) for kind in PLUGIN_SET_UPS}
    profiles |= {name: host.profile(name) for name in ("stock", *PLUGIN_SET_UPS)}
    for caller in ("API caller", "saved chat"):
        async with client_of(host) as client:
            send = client.first_token_by_api if caller == "API caller" else client.first_token_in_chat
            for profile in profiles.values():
                await milliseconds(send, profile, [site.link(0)])
            header = [
                "Plugin",
                "Host alone",
                "An idle plugin adds",
                "No links",
                "Five pages, beyond the download",
                "Follow-up",
            ]
            table(
                f"What we add to an idle plugin's time, {caller}",
                header,
                await overheads(send, site, profiles),
            )
        async with client_of(host) as client:
            send = client.first_token_by_api if caller == "API caller" else client.first_token_in_chat
            rows = await compare_with_stock(client, send, site, profiles)
            table(
                f"Link to first token, {caller}", ["Pages", "Site delay", "Stock `#`", "Pipe", "Filter"], rows
            )
    async with client_of(host) as client:
        quiet = await after_quiet(client.first_token_by_api, site, profiles["filter"])
    table("Link to first token after a quiet time, site delay 0.2 s", ["One page", "Five pages"], [quiet])


def main(folder: Path) -> None:
    with CorpusSite(real_pages(folder, 200)) as site, workbench_for(site.authority) as host:
        asyncio.run(measure(host, site))
