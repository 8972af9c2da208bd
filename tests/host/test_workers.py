"""Pages that are too much for a worker, in the real host."""

import asyncio

import pytest

from tests.support.host import SavedChat, ask, run_in_host
from tests.support.site import article, eventually


@pytest.mark.parametrize("harm", ["suspend", "kill"])
async def test_a_stuck_or_killed_worker_costs_only_its_link(host, user, site, set_up, harm):
    profile = host.profile(set_up, page_timeout_seconds=5)
    ask(user, profile, site.serve("/first", article("First")))
    harmed = host.workers
    for worker in harmed:
        worker.suspend()
    chats = [SavedChat(host.new_user(), profile) for _ in harmed]
    for number, chat in enumerate(chats):
        chat.start(site.serve(f"/{number}", article("Unlucky")))
    await eventually(lambda: len(site.hits) > len(chats))
    assert "no sources" in await asyncio.to_thread(ask, user, profile, "Hello")
    await asyncio.sleep(1)
    for worker in harmed if harm == "kill" else ():
        worker.kill()
    texts = [(await chat.answer()).text for chat in chats]
    assert any(("Site error" if harm == "kill" else "Took too long") in text for text in texts)
    for worker in filter(lambda worker: worker.is_running(), harmed):
        worker.resume()
    assert "[1]" in ask(user, profile, site.serve("/next", article("Next")))


def test_the_hosts_workers_have_none_of_its_secrets_and_it_parses_nothing_itself(host, user, site):
    assert "[1]" in ask(user, host.profile("filter"), site.serve("/", article("Ferry")))
    assert "WEBUI_SECRET_KEY" in host.process.environ()
    assert {name for worker in host.workers for name in worker.environ() if "KEY" in name} == set()
    assert run_in_host(host, "[name for name in sys.modules if name.endswith('.cleaning.cleaner')]") == []
