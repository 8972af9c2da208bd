"""A real Ollama with default settings never has to cut a prompt. It would say so only in its log."""

import asyncio
import json
import random
import re
from contextlib import asynccontextmanager
from itertools import product

import aiohttp
import pytest

from examples.ollama import running_ollama
from examples.open_webui import running_host
from examples.stand_in import StandIn
from tests.support.host import EVERYONE, Workbench, three_back_ends
from tests.support.interface import interface
from tests.support.site import article, eventually

pytestmark = pytest.mark.ollama

WINDOW = 4096
# Longer than the task model's prompt. Pages that got less would be wasting the window.
FULL_PROMPT = 1700
PATIENCE_SECONDS = 300
SENTENCES = {
    "English": (
        "The ferry {name} leaves pier {number} at dawn and carries up to {other} passengers.",
        "In {year} the council spent £{other},{number} on dredging the channel near {name}.",
        "Ropes, sails and rigging are inspected by the crew before every departure.",
        "Visitors from {name} often stay for the herring festival, which lasts {number} hours.",
    ),
    "Chinese": (
        "渡轮每天黎明从第{number}号码头出发，最多可搭载{other}名乘客。",
        "{year}年，市议会拨款{other}万元疏浚灯塔附近的航道。",
        "每次启航之前，船员都会仔细检查绳索、船帆和桅杆。",
        "远道而来的游客常常留下参加鲱鱼节，庆典持续{number}个小时。",
    ),
}
REQUESTS = {"English": "Summarise this", "Chinese": "总结一下"}
NAMES = ("Wilhelmina", "Skarvøy", "Aberdaron", "Quiberon", "Oosterschelde")
# Between them they have each caller, plugin, language and number of pages.
SHORT_FORM = [("chat", "filter", "Chinese", 5), ("api", "pipe", "English", 1)]
CASES = [
    pytest.param(*case, id="-".join(map(str, case)) + "-short" * (case in SHORT_FORM))
    for case in product(("chat", "api"), ("pipe", "filter"), SENTENCES, (1, 5))
]


def long_page(language, seed):
    chance = random.Random(seed)

    def sentence():
        numbers = {name: chance.randrange(100, 999) for name in ("number", "other")}
        facts = {"name": chance.choice(NAMES), "year": chance.randrange(1900, 2026), **numbers}
        return chance.choice(SENTENCES[language]).format(**facts)

    sections = (f"<h2>{n}</h2><p>{' '.join(sentence() for _ in range(10))}</p>" for n in range(80))
    return article(f"Harbour {seed}", body="".join(sections))


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    with running_ollama(tmp_path_factory.mktemp("ollama")) as running:
        yield running


@pytest.fixture(scope="module")
def host(tmp_path_factory, ollama):
    with StandIn() as model:
        tasks = (f"ENABLE_{task}_GENERATION" for task in ("TITLE", "TAGS", "FOLLOW_UP"))
        settings = (
            three_back_ends(model.url) | {"OLLAMA_BASE_URL": ollama.url} | dict.fromkeys(tasks, "false")
        )
        with running_host(tmp_path_factory.mktemp("host"), settings) as running:
            workbench = Workbench(running, model)
            workbench.install_plugin_files()
            workbench.import_models([{"id": ollama.model, "name": "Small", "access_grants": EVERYONE}])
            yield workbench


@pytest.fixture(autouse=True)
async def cold_start(ollama):
    """Unloading also ends the work on a prompt whose answer nobody waited for."""
    yield
    async with aiohttp.ClientSession(ollama.url, raise_for_status=True) as session:
        (await session.post("/api/generate", json={"model": ollama.model, "keep_alive": 0})).close()


class Log:
    """What Ollama logs from now on."""

    def __init__(self, ollama):
        self._path, self._start = ollama.log, ollama.log.stat().st_size

    @property
    def text(self):
        return self._path.read_bytes()[self._start :].decode(errors="replace")

    async def full_prompt(self):
        """Its tokens, as soon as it has arrived. A small machine would take a minute to answer it."""

        def longest():
            assert not re.search(r"\| 4\d\d \|.*/api/chat", self.text), "Ollama refused the request"
            lengths = map(int, re.findall(r"loading cache slot.* prompt=(\d+)", self.text))
            return max((length for length in lengths if length >= FULL_PROMPT), default=0)

        return await eventually(longest, PATIENCE_SECONDS)


async def api_answer(host, profile, text, **extra):
    body = {"model": profile, "messages": [{"role": "user", "content": text}], **extra}
    headers, timeout = (
        {"Authorization": f"Bearer {host.admin.token}"},
        aiohttp.ClientTimeout(PATIENCE_SECONDS),
    )
    async with (
        aiohttp.ClientSession(host.url, headers=headers, timeout=timeout) as session,
        session.post("/api/chat/completions", json=body, raise_for_status=True) as response,
    ):
        return await response.text()


@asynccontextmanager
async def asking_by_api(host, profile, text):
    call = asyncio.create_task(api_answer(host, profile, text, stream=True))
    try:
        yield
    finally:
        call.cancel()
        await asyncio.wait([call])


def message_about(site, language, count, question=""):
    links = [site.serve(f"/{n}", long_page(language, n + site.port)) for n in range(count)]
    return " ".join([question or REQUESTS[language], *links])


@pytest.mark.parametrize(("caller", "set_up", "language", "count"), CASES)
async def test_no_prompt_is_cut(host, ollama, site, chromium, caller, set_up, language, count):
    host.allowed = site.authority
    profile, log = host.profile(set_up, back_end=ollama.model), Log(ollama)
    message = message_about(site, language, count)
    if caller == "api":
        async with asking_by_api(host, profile, message):
            tokens = await log.full_prompt()
    else:
        async with interface(chromium, host.admin) as tab:
            await tab.open(f"/?model={profile}")
            await tab.submit(message)
            tokens = await log.full_prompt()
            await tab.expect_status(f"Read {count} web page")
            await tab.expect_status("num_ctx")
            await tab.stop()
    print(f"{tokens} tokens")
    assert "truncat" not in log.text
    assert tokens <= WINDOW * 3 // 4


async def test_nor_is_the_prompt_that_asks_for_queries(host, ollama, site):
    host.allowed = site.authority
    profile, log = host.profile("filter", back_end=ollama.model), Log(ollama)
    async with asking_by_api(host, profile, message_about(site, "Chinese", 5, "每条船能坐几个人？")):
        await log.full_prompt()
    assert log.text.count('msg="completion request"') == 2
    assert "truncat" not in log.text


async def test_a_prompt_that_may_fill_the_window_is_answered_uncut(host, ollama, site):
    host.allowed = site.authority
    profile, log = host.profile("pipe", back_end=ollama.model), Log(ollama)
    answer = json.loads(await api_answer(host, profile, message_about(site, "Chinese", 1), max_tokens=4))
    print(f"{answer['usage']['prompt_tokens']} tokens")
    assert WINDOW * 3 // 4 < answer["usage"]["prompt_tokens"] < WINDOW
    assert answer["choices"][0]["message"]["content"]
    assert "truncat" not in log.text


async def test_short_of_the_plugins_a_long_prompt_is_cut_and_the_log_shows_it(host, ollama):
    log = Log(ollama)
    async with asking_by_api(host, ollama.model, long_page("English", 0)):
        await log.full_prompt()
    assert "truncating input prompt" in log.text
