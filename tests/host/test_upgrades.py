"""Saving a plugin again, chats of an earlier release, and a host that has changed."""

import json
import threading
from pathlib import Path

import psutil
import pytest

from examples.stand_in import Reply
from tests.support.host import SavedChat, ask, replace_plugins, run_in_host
from tests.support.site import article, eventually
from webpage_assistant.command.errors import CommandError

# A chat and the valves, as version 0.1.1 stored them.
STORED = Path(__file__).with_name("stored-by-0.1.1.json").read_text()
COPIES = "sorted(name for name in sys.modules if name.startswith('webpage_assistant_') and '.' not in name)"
# As after a renaming, which the host's own code would have followed.
HIDE_FROM_PLUGINS = """setattr({target}, '__class__', type('Changed', (type(sys),), dict({name}=property(
    lambda module: module.gone if 'webpage_assistant' in sys._getframe(1).f_code.co_filename
    else vars(module)['{name}']))))"""


async def test_a_chat_and_valves_of_the_first_format_go_on(host, user, tab, site, set_up):
    profile = host.profile(set_up)
    stored = json.loads(STORED.replace("SITE", site.authority).replace("PROFILE", profile))
    for plugin_id, valves in stored["valves"].items():
        host.admin.call(f"/api/v1/functions/id/{plugin_id}/valves/update", valves)
        assert host.admin.call(f"/api/v1/functions/id/{plugin_id}/valves") == valves
    site.serve("/ferry", article("Ferry", "The ferry leaves at nine."))
    site.serve("/fares", article("Fares", "A bicycle costs two euros."))
    await tab.open(f"/c/{user.call('/api/v1/chats/new', {'chat': stored['chat']})['id']}")
    assert "two euros" in (await tab.cited_quotes())["A bicycle costs two euros."]

    assert "Could not read" not in await tab.send("When does the ferry leave?")
    assert "at nine" in (await tab.cited_quotes())["The ferry leaves at nine."]
    assert sorted(site.targets) == ["/fares", "/ferry"]
    assert (host.prompt.text.count("/gone: Page does not exist"), "paste the text" in host.prompt.text) == (
        1,
        False,
    )


@pytest.mark.parametrize("is_changed", [False, True])
async def test_an_answer_under_way_is_finished_by_the_plugin_that_began_it(
    host, user, site, other_site, set_up, is_changed
):
    gate = threading.Event()
    host.model.respond = lambda _: Reply(["Yes [1]. ", f"![a]({other_site.url}/spy)"], gate=gate)
    chat = SavedChat(user, host.profile(set_up))
    chat.start(f"{site.serve('/', article('Ferry'))} {site.url}/gone")
    await eventually(lambda: host.prompts)
    replace_plugins(host, as_new_version=is_changed)
    gate.set()
    answer = await chat.answer()
    assert ("![" in answer.text, list(answer.chips), answer.text.count("Page does not exist")) == (
        False,
        [1],
        1,
    )


async def test_replacing_the_plugins_leaves_no_worker_socket_thread_or_copy(host, user, site):
    profiles, link = [host.profile("pipe"), host.profile("filter")], site.serve("/", article("Ferry"))
    threads, workers = [], []
    for is_changed in (False, False, True, True, True, True):
        replace_plugins(host, as_new_version=is_changed)
        await eventually(lambda: not any(map(psutil.Process.is_running, workers)))
        assert all("[1]" in ask(user, profile, link) for profile in profiles)
        threads.append(host.process.num_threads())
        workers.extend(host.workers)
    assert (len(site.hits), len(workers) >= 6) == (5, True)
    assert len(run_in_host(host, COPIES)) == 1
    await eventually(lambda: host.process.num_threads() < threads[0] + 4)
    assert not [link for link in host.process.net_connections() if link.raddr[1:] == (site.port,)]


@pytest.mark.parametrize(
    ("module", "name"),
    [("utils.plugin", "get_function_module_from_cache"), ("socket.main", "get_event_emitter")],
)
async def test_on_a_host_that_lacks_something_only_chats_with_links_stop(
    host, user, site, set_up, module, name
):
    profile, link = host.profile(set_up), site.serve("/", article("Ferry"))
    target = f"sys.modules['open_webui.{module}']"
    run_in_host(host, HIDE_FROM_PLUGINS.format(target=target, name=name))
    try:
        assert "no sources" in (await SavedChat(user, profile).send("Hello")).text
        assert "needs an upgrade" in json.dumps((await SavedChat(user, profile).send(link)).message)
        if set_up == "filter":
            with pytest.raises(CommandError, match="needs an upgrade"):
                ask(user, profile, link, stream=False)
            assert "no sources" in ask(user, host.profile(set_up, mode="off"), link)
    finally:
        run_in_host(host, f"setattr({target}, '__class__', type(sys))")
    assert site.hits == []
