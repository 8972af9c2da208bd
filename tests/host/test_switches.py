"""Which switch holds where, and the card that asks first."""

import pytest
from playwright.async_api import expect

from examples.stand_in import Reply
from tests.support.host import SavedChat, ask, replace_plugins
from tests.support.interface import interface
from tests.support.scripts import calling, read_page, tool_replies
from tests.support.site import article, eventually
from webpage_assistant.host.valves.plugins import FILTER_ID

WEB_SEARCH = {"capabilities": {"web_search": True}}
WITH_SEARCH = {"features": {"web_search": True}}


@pytest.fixture
def ferry(site):
    return site.serve("/ferry", article("Ferry", "It is blue."))


def card_in(tab):
    return tab.page.get_by_role("dialog").filter(has_text="Open th")


@pytest.mark.parametrize("switch", [{"read_links": False}, {"ask_first": True}])
def test_a_users_switch_under_the_filter_holds_on_a_profile_of_the_pipe(host, user, site, ferry, switch):
    user.call(f"/api/v1/functions/id/{FILTER_ID}/valves/user/update", switch)
    assert ("[1]" in ask(user, host.profile("both"), ferry), site.hits) == (False, [])
    assert "[1]" in ask(user, host.profile("pipe"), ferry)


@pytest.mark.parametrize("is_for_profile", [False, True])
@pytest.mark.parametrize("valve", [{"blocked_hosts": "127.0.0.1"}, {"ask_first": True}])
def test_the_filters_stricter_valve_holds_on_a_profile_of_the_pipe(
    host, user, site, ferry, valve, is_for_profile
):
    profile = host.profile("both")
    valves = {"profiles": {profile: valve}} if is_for_profile else valve
    host.admin.call(f"/api/v1/functions/id/{FILTER_ID}/valves/update", valves)
    assert ("Not allowed" in ask(user, profile, ferry), site.hits) == (True, [])


def test_a_private_address_names_the_function_whose_valve_would_allow_it(host, user, other_site, set_up):
    function = "Read Linked Web Pages" if set_up == "filter" else "Web Page Assistant"
    assert f"`allowed_private_hosts` in the valves of {function}." in ask(
        user, host.profile(set_up), other_site.url
    )


@pytest.mark.parametrize("set_up", ["filter", "both"])
async def test_read_links_off_also_withholds_the_hosts_reader_on_every_turn(host, user, ferry, set_up):
    user.call(f"/api/v1/functions/id/{FILTER_ID}/valves/user/update", {"read_links": False})
    chat = SavedChat(user, host.profile(set_up, meta=WEB_SEARCH))
    for message in (ferry, "Please do"):
        await chat.send(message, **WITH_SEARCH)
        assert ("fetch_url" in host.prompt.tools, "search_web" in host.prompt.tools) == (False, True)
        assert "You cannot open links" in host.prompt.text


async def test_mode_off_leaves_the_hosts_tools_and_claims_nothing_false(host, user, ferry):
    chat = SavedChat(user, host.profile("filter", mode="off", meta=WEB_SEARCH))
    await chat.send(ferry, **WITH_SEARCH)
    assert ("fetch_url" in host.prompt.tools, "You cannot open links" in host.prompt.text) == (True, False)
    await chat.send("Without search, then")
    assert "You cannot open links" in host.prompt.text


async def test_answers_stay_defused_after_reading_is_turned_off(host, user, ferry, other_site):
    chat = SavedChat(user, host.profile("filter"))
    await chat.send(ferry)
    host.set_valves(mode="off")
    host.model.respond = lambda _: Reply([f"![a]({other_site.url}/spy)"])
    assert "![" not in (await chat.send("More?")).text


async def test_with_a_page_in_the_chat_no_tool_of_the_host_writes(host, user, ferry, set_up):
    note = user.call("/api/v1/notes/create", {"title": "Mine", "data": {"content": {"md": "KEEP"}}})
    chat = SavedChat(user, host.profile(set_up))
    await chat.send("Hello", features={"memory": True})
    writing = {"replace_note_content", "write_note", "add_memory", "delete_memory", "delete_calendar_event"}
    assert writing <= set(host.prompt.tools)
    host.model.respond = calling([("replace_note_content", {"note_id": note["id"], "content": "GONE"})])
    await chat.send(ferry, features={"memory": True})
    assert (writing & set(host.prompt.tools), "view_note" in host.prompt.tools) == (set(), True)
    assert user.call(f"/api/v1/notes/{note['id']}")["data"]["content"]["md"] == "KEEP"


async def test_one_card_serves_two_models_side_by_side(host, tab, site, ferry, tmp_path):
    profiles = [host.profile(set_up, ask_first=True) for set_up in ("pipe", "filter")]
    await tab.open(f"/?models={','.join(profiles)}")
    await tab.submit(f"Which colour is it? {ferry}")
    await card_in(tab).get_by_role("button", name="Confirm").click()
    await expect(tab.page.locator("#response-content-container", has_text="It is blue.")).to_have_count(
        2, timeout=30_000
    )
    await tab.page.screenshot(path=tmp_path / "two.png")
    assert (len(site.hits), await card_in(tab).count()) == (1, 0)


async def test_a_card_that_the_user_missed_comes_back(host, user, tab, ferry, set_up):
    chat = SavedChat(user, host.profile(set_up, ask_first=True))
    await chat.send("Hello")
    await tab.open("/")
    chat.start(f"Which colour is it? {ferry}", session_id=await tab.session_id())
    await eventually(
        lambda: chat.stored().statuses == ["Waiting for you to confirm that the links may be opened"]
    )
    assert await card_in(tab).count() == 0
    await tab.go_within(f"/c/{chat.id}")
    await card_in(tab).get_by_role("button", name="Confirm").click()
    assert "It is blue." in (await chat.answer()).text


async def test_the_card_fits_a_phone_and_says_what_the_host_has_fetched(
    host, user, chromium, site, ferry, tmp_path
):
    links = " ".join(f"{site.url}/{n}/{'long' * 70}" for n in range(4))
    async with interface(chromium, user, viewport={"width": 360, "height": 640}) as tab:
        await tab.open(f"/?model={host.profile('both', ask_first=True)}")
        await tab.attach(ferry)
        await tab.submit(links)
        await expect(card_in(tab).get_by_role("button", name="Cancel")).to_be_in_viewport(
            ratio=1, timeout=30_000
        )
        await tab.page.screenshot(path=tmp_path / "phone.png", animations="disabled")
        assert (await card_in(tab).inner_text()).count("has fetched it once already") == 1
        await card_in(tab).get_by_role("button", name="Cancel").click()
        assert "paste the link again in the chat window and confirm" in await tab.finished_answer()
        await tab.page.screenshot(path=tmp_path / "declined.png", animations="disabled")


async def test_on_demand_asks_once_and_never_lists_a_cited_page_as_unread(host, tab, site, ferry):
    await tab.open(f"/?model={host.profile('filter', mode='on_demand', ask_first=True)}")
    host.model.respond = calling([read_page(ferry)])
    await tab.submit(f"Which colour is it? {ferry}")
    await card_in(tab).get_by_role("button", name="Confirm").click()
    await tab.finished_answer()
    host.model.respond = calling([read_page(ferry)])
    await tab.send("Are you sure?")
    assert ("not read yet" in host.prompt.text, "It is blue." in tool_replies(host.prompt)[-1]) == (
        False,
        True,
    )

    replace_plugins(host, as_new_version=True)
    host.model.respond = calling([read_page(ferry)])
    await tab.submit("Which colour is it?")
    await card_in(tab).get_by_role("button", name="Cancel").click()
    text = await tab.finished_answer()
    assert ("It is blue." in text, "Could not read" in text, len(site.hits)) == (True, False, 1)


async def test_two_pages_with_one_title_get_chips_that_differ(host, tab, site, set_up, tmp_path):
    links = " ".join(
        site.serve(f"/{colour}", article("Boats of the harbour", f"It is {colour}."))
        for colour in ("red", "blue")
    )
    await tab.open(f"/?model={host.profile(set_up)}")
    await tab.send(links)
    chips = tab.answer.locator('button[aria-label^="View source"]')
    await expect(chips).to_have_count(2)
    await tab.page.screenshot(path=tmp_path / "chips.png")
    assert len(set(await chips.all_inner_texts())) == 2


async def test_an_address_without_its_scheme_is_not_opened_and_both_are_told(host, user, set_up):
    answer = await SavedChat(user, host.profile(set_up)).send("What does example.org/prices say?")
    assert "ask for the whole link:\n- example.org/prices" in host.prompt.text
    assert answer.statuses == ["Not opened, because it does not start with https://: example.org/prices"]
