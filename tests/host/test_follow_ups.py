import psutil

from tests.support.host import ROOT, SavedChat, ask, attachment
from tests.support.site import article, eventually, long_article
from webpage_assistant.command.bundling.plugins import PLUGINS

# Runs inside the host, where it pauses the cycle collector or counts the pages that hold a word.
PAGE_COUNTER = """
import gc

class Pipe:
    async def pipe(self, body):
        word = body["messages"][-1]["content"]
        if word == "pause":
            return str(gc.disable())
        pages = [thing for thing in gc.get_objects() if type(thing).__name__ == "Page"]
        gc.enable()
        return str(sum(word in getattr(page, "markdown", "") for page in pages))
"""


def replace_plugins(host):
    """Loads new instances, with empty caches, as an upgrade or a restart does."""
    for plugin in PLUGINS:
        content = f"{(ROOT / plugin.path).read_text()}# {host.log.stat().st_size}\n"
        form = {"id": plugin.id, "name": plugin.name, "meta": {}, "content": content}
        host.admin.call(f"/api/v1/functions/id/{plugin.id}/update", form)


async def test_a_follow_up_chooses_afresh_from_the_cache_and_skips_what_failed(host, user, site, set_up):
    chat = SavedChat(user, host.profile(set_up))
    await chat.send(f"Summarise {site.serve('/book', long_article())} {site.url}/gone")
    assert "Wilhelmina" not in host.prompt.text
    answer = await chat.send("What is the lighthouse keeper called?")
    assert "Wilhelmina.” [1]" in answer.text
    assert "Wilhelmina" in answer.chips[1]
    assert ("Could not read" in answer.text, answer.statuses) == (False, [])
    assert sorted(site.targets) == ["/book", "/gone"]


async def test_nothing_depends_on_the_cache(host, user, site, set_up):
    profile, question = host.profile(set_up), f"{site.serve('/ferry', article('Ferry'))} {site.url}/gone"
    chat = SavedChat(user, profile)
    first = await chat.send(question)
    for follow_up in (lambda: chat.send("More?"), lambda: ask(user, profile, question, first.text, "More?")):
        replace_plugins(host)
        site.hits.clear()
        if not isinstance(answer := follow_up(), str):
            answer = (await answer).text
        assert ("[1]" in answer, "Could not read" in answer, site.targets) == (True, False, ["/ferry"])


async def test_new_links_take_the_slots_and_the_model_is_told_what_dropped_out(host, user, site, set_up):
    a, b, c = (site.serve(f"/{name}", article(f"Page {name}")) for name in "abc")
    chat = SavedChat(user, host.profile(set_up, max_links=2))
    for link in (a, b, c):
        answer = await chat.send(link)
    assert [text.split("\n")[1] for text in host.prompt.sources.values()] == ["# Page c", "# Page b"]
    assert f"bring it back:\n- {a}" in host.prompt.text
    assert (answer.statuses[-1], "Over the link limit" in answer.text) == ("Read 1 web page", False)


async def test_an_earlier_page_is_held_to_the_rules_of_today(host, user, site, set_up):
    chat = SavedChat(user, host.profile(set_up))
    await chat.send(site.serve("/", article("Ferry")))
    host.set_valves(allowed_private_hosts="")
    await chat.send("More?")
    assert (host.prompt.sources, len(site.hits)) == ({}, 1)


async def test_an_attachment_stays_clean_and_single_on_later_turns(host, user, site, set_up):
    chat = SavedChat(user, host.profile(set_up))
    await chat.send(
        "Look", [attachment(site.serve("/", article("Ferry", "It is blue.")), "HOSTTEXT It is blue.")]
    )
    answer = await chat.send("More?")
    assert (host.prompt.sources[1].count("It is blue."), "HOSTTEXT" in host.prompt.text) == (1, False)
    assert (len(answer.chips), len(site.hits)) == (1, 1)


async def test_a_declined_link_is_not_opened_once_nobody_asks_any_more(host, user, site, set_up):
    chat = SavedChat(user, host.profile(set_up, ask_first=True))
    await chat.send(site.serve("/", article("Ferry")))
    host.set_valves(ask_first=False)
    await chat.send("Go on")
    assert (site.hits, "fetch_url" in host.prompt.tools) == ([], False)


async def test_replacing_the_plugins_leaks_no_socket_or_thread(host, user, site):
    (server,) = (
        child for child in psutil.Process().children() if host.url.rpartition(":")[2] in child.cmdline()
    )
    profiles, link = [host.profile("pipe"), host.profile("filter")], site.serve("/", article("Ferry"))
    threads = []
    for _ in range(6):
        replace_plugins(host)
        assert all("[1]" in ask(user, profile, link) for profile in profiles)
        threads.append(server.num_threads())
    assert len(site.hits) == 12
    await eventually(lambda: server.num_threads() < threads[0] + 4)
    assert not [connection for connection in server.net_connections() if connection.raddr[1:] == (site.port,)]


async def test_a_finished_answer_leaves_its_pages_to_the_cache_alone(host, user, site):
    host.add_function("page_counter", PAGE_COUNTER)
    links = [
        site.serve("/cached", article("Ferry", "Counted.")),
        site.serve("/unstored", article("Ferry", "Counted."), headers={"Cache-Control": "no-store"}),
    ]
    profiles = [host.profile("pipe"), host.profile("filter")]
    ask(host.admin, "page_counter", "pause")
    for profile in profiles:
        ask(user, profile, " ".join(links))
        assert list((await SavedChat(user, profile).send(" ".join(links))).chips) == [1, 2]
    assert ask(host.admin, "page_counter", "Counted.") == "2"
    host.admin.call("/api/v1/functions/id/page_counter/toggle", {})
