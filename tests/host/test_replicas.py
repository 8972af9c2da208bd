"""Two Open WebUI processes on one PostgreSQL and one Redis."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from examples.loopback import free_port
from examples.open_webui import running_host
from examples.stand_in import StandIn
from tests.support.host import SET_UPS, SavedChat, Workbench, three_back_ends
from tests.support.interface import interface
from tests.support.scripts import calling, read_page, tool_replies
from tests.support.site import article, long_article
from webpage_assistant.command.admin_api import AdminApi

pytestmark = pytest.mark.replicas


def program(name):
    """Debian keeps PostgreSQL's server programs off the PATH."""
    found = max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None) or shutil.which(name)
    return str(found or pytest.fail(f"{name} is missing: install PostgreSQL and Redis"))


@contextmanager
def postgres():
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(name, *arguments):
            command = [program(name), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        port = free_port()
        run("initdb", "--username=webui", "--auth=trust", "--encoding=UTF8", "--no-locale")
        run(
            "pg_ctl", "start", "--wait", "--log", f"{folder}/log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}"
        )
        try:
            yield f"postgresql://webui@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@contextmanager
def redis(folder):
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            next(line for line in server.stdout if b"Ready to accept" in line)
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def replicas(tmp_path_factory):
    with ExitStack() as stack:
        model = stack.enter_context(StandIn())
        redis_url = stack.enter_context(redis(tmp_path_factory.mktemp("redis")))
        settings = three_back_ends(model.url) | {
            "DATABASE_URL": stack.enter_context(postgres()),
            "REDIS_URL": redis_url,
            "WEBSOCKET_MANAGER": "redis",
            "WEBSOCKET_REDIS_URL": redis_url,
            "WEBUI_SECRET_KEY": secrets.token_hex(32),
        }
        first = Workbench(
            stack.enter_context(running_host(tmp_path_factory.mktemp("first"), settings)), model
        )
        first.install_plugin_files()
        yield first, stack.enter_context(running_host(tmp_path_factory.mktemp("second"), settings)).url


@pytest.fixture
def pair(replicas, site):
    """The first replica, and one user's access to each."""
    first, second_url = replicas
    first.allowed, first.model.respond = site.authority, calling()
    user = first.new_user()
    return first, user, AdminApi(second_url, user.token)


@pytest.mark.parametrize("set_up", SET_UPS)
async def test_a_chat_begun_on_one_continues_on_the_other(pair, site, set_up, chromium):
    host, on_first, on_second = pair
    book = site.serve("/book", long_article("Nul\0 and all"))
    chat = SavedChat(on_first, host.profile(set_up))
    assert list((await chat.send(f"Summarise {book} {site.url}/gone")).chips) == [1]

    async with interface(chromium, on_second) as tab:
        await tab.open(f"/c/{chat.id}")
        await tab.answer.wait_for()
        assert "Could not read" not in await tab.send("What is the lighthouse keeper called?")
        ((quote, dialog),) = (await tab.cited_quotes()).items()
    assert ("Wilhelmina" in quote, quote in dialog) == (True, True)
    assert sorted(site.targets) == ["/book", "/book", "/gone"]


async def test_parts_are_the_same_on_both(pair, site):
    host, on_first, on_second = pair
    book = site.serve("/book", long_article())
    chat = SavedChat(on_first, host.profile("filter", mode="on_demand"))
    for chat.api, text in ((on_first, book), (on_second, "Again")):
        host.model.respond = calling([read_page(book, part=3)])
        await chat.send(text)
    first, second = tool_replies(host.prompt)
    assert (first == second, "Marker" in first, len(site.hits)) == (True, True, 2)


async def test_a_link_declined_on_one_stays_shut_on_the_other(pair, site):
    host, on_first, on_second = pair
    link = site.serve("/", article("Ferry"))
    chat = SavedChat(on_first, host.profile("filter", ask_first=True))
    await chat.send(link)
    host.set_valves(mode="on_demand")
    chat.api, host.model.respond = on_second, calling([read_page(link)])
    await chat.send("Open it anyway")
    assert site.hits == []
    assert tool_replies(host.prompt)[0].startswith(f"Not read: {link}: Not allowed")
