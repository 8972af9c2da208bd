"""What the benchmarks through Open WebUI share: the host, real pages, and a chat over its socket."""

import asyncio
import json
import random
import re
import tempfile
import time
import uuid
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import aiohttp
from aiohttp import web

from examples.loopback import LoopbackServer
from examples.open_webui import running_host
from examples.stand_in import Json, Prompt, Reply, StandIn
from tests.support.host import Workbench, text_in, three_back_ends
from training.corpora import wcxb_pages
from webpage_assistant import clean
from webpage_assistant.command.admin_api import AdminApi


def real_pages(folder: Path, count: int) -> list[bytes]:
    """A seeded sample of the WCXB pages that have main text, whatever their size."""
    pages = [page for page in wcxb_pages(folder) if len(page.main_content) > 500]
    random.Random(1).shuffle(pages)
    return [page.html for page in pages[: count * 2] if clean(page.html, page.url).markdown][:count]


def huge_page() -> str:
    """Just under the 10 MB limit."""
    entry = "<h2>Entry {0}</h2><p>Entry {0} is about <b>ropes</b>. " + "More follows. " * 25 + "</p>"
    return f"<title>Huge</title><main>{''.join(map(entry.format, range(24_000)))}</main>"


def name_the_sources(prompt: Prompt) -> Reply:
    return Reply([json.dumps(re.findall(r'<source id="\d+" name="[^"]*" url="([^"]*)">', prompt.text))])


class CorpusSite(LoopbackServer):
    """Serves page N at /N/anything, after `?delay=` seconds."""

    def __init__(self, pages: list[bytes]) -> None:
        super().__init__()
        self.pages = pages

    def link(self, number: int, delay: float = 0) -> str:
        """A new address each time, so that no cache helps."""
        return f"{self.url}/{number % len(self.pages)}/{uuid.uuid4().hex[:12]}?delay={delay}"

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        await asyncio.sleep(float(request.query["delay"]))
        page = self.pages[int(request.path.split("/")[1])]
        return web.Response(body=page, content_type="text/html", charset="utf-8")


@contextmanager
def workbench_for(allowed: str) -> Iterator[Workbench]:
    with tempfile.TemporaryDirectory() as data, StandIn() as model:
        model.respond = lambda _: Reply(["Yes", " it is."])
        with running_host(Path(data), three_back_ends(model.url)) as host:
            workbench = Workbench(host, model)
            workbench.install_plugin_files()
            workbench.allowed = allowed
            yield workbench


class Client:
    """Times one user's requests."""

    def __init__(
        self, session: aiohttp.ClientSession, socket: aiohttp.ClientWebSocketResponse, session_id: str
    ) -> None:
        self._session, self._socket, self._session_id = session, socket, session_id
        self._chat: Json = {}

    async def post(self, path: str, body: Json) -> Json:
        async with self._session.post(path, json=body, raise_for_status=True) as response:
            return dict(await response.json())

    async def health(self) -> None:
        async with self._session.get("/health", raise_for_status=True) as response:
            await response.read()

    async def whole_answer(self, profile: str, text: str) -> str:
        return "".join([token async for token in self._tokens(profile, [text], None)])

    async def first_token_by_api(
        self, profile: str, texts: list[str], files: list[Json] | None = None
    ) -> float:
        """The time at which the first token arrived."""
        arrivals = [time.perf_counter() async for _ in self._tokens(profile, texts, files)]
        return arrivals[0]

    async def _tokens(self, profile: str, texts: list[str], files: list[Json] | None) -> AsyncIterator[str]:
        messages = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]
        body = {"model": profile, "messages": messages, "stream": True, "files": files}
        async with self._session.post("/api/chat/completions", json=body, raise_for_status=True) as response:
            async for line in response.content:
                if line.startswith(b"data: {") and (token := text_in(json.loads(line[5:]))):
                    yield token

    async def first_token_in_chat(
        self, profile: str, texts: list[str], files: list[Json] | None = None
    ) -> float:
        """The same in a saved chat, as the interface asks. More than one text continues the last chat."""
        earlier = self._chat if len(texts) > 1 else {"parent_id": None}
        body = self._chat_request(profile, texts[-1], files, earlier)
        starting = asyncio.create_task(self.post("/api/chat/completions", body))
        arrivals = []
        async for frame in self._frames():
            if body["id"] in frame and '"delta":"Yes' in frame:
                arrivals.append(time.perf_counter())
            elif arrivals and '"active":false' in frame:
                break
        self._chat = {"chat_id": (await starting)["chat_id"], "parent_id": body["id"]}
        return arrivals[0]

    async def saved_chats(self, messages: list[tuple[str, str]], within_seconds: float) -> None:
        """Starts a chat for each profile and text, and waits for all their answers.

        The starts are spread out, because the host's SQLite cannot create so many chats at once.
        """
        bodies = [self._chat_request(profile, text, None, {"parent_id": None}) for profile, text in messages]

        async def start(position: int) -> None:
            await asyncio.sleep(within_seconds * position / len(bodies))
            await self.post("/api/chat/completions", bodies[position])

        async def all_answered() -> None:
            waiting = {body["id"] for body in bodies}
            async for frame in self._frames():
                if '"active":false' in frame:
                    waiting.discard(json.loads(frame[2:])[1]["message_id"])
                if not waiting:
                    break

        await asyncio.gather(all_answered(), *map(start, range(len(bodies))))

    def _chat_request(self, profile: str, text: str, files: list[Json] | None, place: Json) -> Json:
        message = {"id": str(uuid.uuid4()), "parentId": place["parent_id"], "role": "user", "content": text}
        body = {"model": profile, "messages": [], "stream": True, "files": files, "id": str(uuid.uuid4())}
        return (
            body | place | {"user_message": message | {"files": files or []}, "session_id": self._session_id}
        )

    async def _frames(self) -> AsyncIterator[str]:
        async for frame in self._socket:
            if frame.data == "2":
                await self._socket.send_str("3")
            else:
                yield frame.data


@asynccontextmanager
async def client_of(host: Workbench, user: AdminApi | None = None) -> AsyncIterator[Client]:
    token = (user or host.admin).token
    async with (
        aiohttp.ClientSession(
            host.url,
            headers={"Authorization": f"Bearer {token}"},
            # The host closes an idle connection after 5 seconds, which could cross with its reuse.
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=2),
            read_bufsize=1 << 24,
        ) as session,
        session.ws_connect("/ws/socket.io/?EIO=4&transport=websocket", max_msg_size=0) as socket,
    ):
        await socket.receive()
        await socket.send_str("40" + json.dumps({"token": token}))
        while not (frame := await socket.receive_str()).startswith("40"):
            pass
        yield Client(session, socket, json.loads(frame[2:])["sid"])
