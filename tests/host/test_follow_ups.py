import asyncio
import json

import pytest

from tests.support.host import SavedChat, ask, attachment, replace_plugins, run_in_host
from tests.support.site import article, eventually, long_article

COUNTED_PAGES = "sum(type(it).__name__ == 'Page' and 'Counted.' in repr(it) for it in gc.get_objects())"


async def test_a_follow_up_chooses_afresh_from_the_cache_and_skips_what_failed(host, user, site, set_up):
    chat = SavedChat(user, host.profile(set_up))
    await chat.send(
        f"What does chapter 3 say of Marker3x? {site.serve('/book', long_article())} {site.url}/gone"
    )
    assert "Wilhelmina" not in host.prompt.text
    answer = await chat.send("What is the lighthouse keeper called?")
    assert "Wilhelmina.” [1]" in answer.text
    assert "Wilhelmina" in answer.chips[1]
    assert "Could not read" not in f"{answer.text}{answer.statuses}"
    assert "/gone: Page does not exist (the site answered 404 Not Found)" in host.prompt.text
    assert sorted(site.targets) == ["/book", "/gone"]


async def test_nothing_depends_on_the_cache(host, user, site, set_up):
    profile, question = host.profile(set_up), f"{site.serve('/ferry', article('Ferry'))} {site.url}/gone"
    chat = SavedChat(user, profile)
    first = await chat.send(question)
    replace_plugins(host, as_new_version=True)
    site.hits.clear()
    answer = (await chat.send("More?")).text
    assert ("[1]" in answer, "Could not read" in answer, site.targets) == (True, False, ["/ferry"])

    # Of an unsaved chat nothing is known now, so its failed link is tried once more.
    site.hits.clear()
    texts = [question, first.text]
    for follow_up in ("More?", "Even more?"):
        texts += [follow_up, answer := ask(user, profile, *texts, follow_up)]
        assert ("[1]" in answer, "Could not read" in answer, site.targets) == (True, False, ["/gone"])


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


async def test_links_that_were_stopped_while_being_read_are_read_on_the_next_turn(host, user, site, set_up):
    chat = SavedChat(user, host.profile(set_up, page_timeout_seconds=60))
    chat.start(site.serve("/", delay=3600))
    await eventually(lambda: site.hits)
    user.call(f"/api/tasks/chat/{chat.id}/stop", {})
    await chat.answer()
    site.serve("/", article("Ferry"))
    answer = await chat.send("Try again")
    assert (list(answer.chips), answer.statuses[-1]) == ([1], "Read 1 web page")


async def test_stop_while_reading_loses_no_link_of_a_temporary_chat(host, tab, site):
    await tab.open(f"/?model={host.profile('filter', page_timeout_seconds=60)}&temporary-chat=true")
    await tab.submit(site.serve("/", delay=3600))
    await eventually(lambda: site.hits)
    await tab.stop()
    await tab.expect_status("Stopped")
    site.serve("/", article("Ferry", "It is blue."))
    assert "It is blue." in await tab.send("Which colour is it?")


def test_what_became_of_one_users_link_says_nothing_of_anothers(host, user, site, set_up):
    profile, link = host.profile(set_up, ask_first=True), site.serve("/", article("Ferry"))
    assert "Not allowed" in ask(user, profile, link)
    host.set_valves(ask_first=False)
    answers = [ask(caller, profile, link, "Yes", "More?") for caller in (user, host.new_user())]
    assert ["[1]" in answer for answer in answers] == [False, True]


async def test_a_link_that_was_edited_in_is_read_on_the_next_turn(host, tab, site, set_up):
    await tab.open(f"/?model={host.profile(set_up)}")
    await tab.send("Hello")
    await tab.page.locator(".user-message").hover()
    await tab.page.locator(".edit-user-message-button").click()
    await tab.page.locator(".user-message textarea").fill(
        f"Hello {site.serve('/', article('Ferry', 'It is blue.'))}"
    )
    async with tab.page.expect_response("**/api/v1/chats/*"):
        await tab.page.locator("#save-edit-message-button").click()
    assert "It is blue." in await tab.send("Which colour is it?")


@pytest.mark.parametrize("is_side_by_side", [False, True])
async def test_the_latest_links_of_another_model_are_read_and_the_model_is_told_of_older_ones(
    host, user, site, set_up, is_side_by_side
):
    old, latest = (site.serve(f"/{name}", article(name)) for name in ("old", "latest"))
    chat, reader = SavedChat(user, host.profile("stock")), host.profile(set_up)
    await chat.send(old)
    chat.start(latest, beside=[reader] * is_side_by_side)
    await chat.answer()
    chat.profile = reader
    assert list((await chat.send("Well?")).chips) == [1]
    # For the answer on the other branch, the old link was the latest one without an outcome.
    assert sorted(site.targets) == ["/latest", *["/old"] * is_side_by_side]
    assert f"never opened. The user can paste a link again to have it read:\n- {old}" in host.prompt.text


async def test_a_page_that_drops_out_for_a_new_rule_is_reported_once(host, user, site, set_up):
    chat = SavedChat(user, host.profile(set_up))
    await chat.send(site.serve("/", article("Ferry")))
    host.set_valves(blocked_hosts="127.0.0.1")
    assert ["Not allowed" in (await chat.send("More?")).text for _ in range(2)] == [True, False]


async def test_reading_ends_when_an_api_caller_leaves(host, user, site, set_up):
    hung_up = []

    async def hang(_request):
        try:
            await asyncio.sleep(3600)
        finally:
            hung_up.append(True)

    message = {"role": "user", "content": site.route("/", hang)}
    body = json.dumps({"model": host.profile(set_up, page_timeout_seconds=60), "messages": [message]})
    _, caller = await asyncio.open_connection(*host.url.removeprefix("http://").split(":"))
    headers = f"Host: x\r\nAuthorization: Bearer {user.token}\r\nContent-Type: application/json"
    headers += f"\r\nContent-Length: {len(body)}"
    caller.write(f"POST /api/chat/completions HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode())
    await eventually(lambda: site.hits)
    caller.close()
    await caller.wait_closed()
    await eventually(lambda: hung_up, seconds=20)
    assert host.prompts == []


async def test_a_finished_answer_leaves_its_pages_to_the_cache_alone(host, user, site):
    links = [
        site.serve("/cached", article("Ferry", "Counted.")),
        site.serve("/unstored", article("Ferry", "Counted."), headers={"Cache-Control": "no-store"}),
    ]
    profiles = [host.profile("pipe"), host.profile("filter")]
    run_in_host(host, "gc.disable()")
    try:
        for profile in profiles:
            ask(user, profile, " ".join(links))
            assert list((await SavedChat(user, profile).send(" ".join(links))).chips) == [1, 2]
        assert run_in_host(host, COUNTED_PAGES) == 1
    finally:
        run_in_host(host, "gc.enable()")
