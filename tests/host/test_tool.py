import re

import pytest

from examples.open_webui import VERSION
from tests.support.host import BACK_ENDS, SavedChat, ask, attachment, knowledge_base, upload
from tests.support.scripts import calling, read_page, tool_replies
from tests.support.site import article, long_article


@pytest.fixture
def book(site):
    return site.serve("/book", long_article())


@pytest.mark.parametrize("back_end", BACK_ENDS)
async def test_on_demand_gives_focus_and_parts_from_one_request(host, user, site, book, back_end):
    gone = f"{site.url}/gone"
    host.model.respond = calling(
        [read_page(book, focus="lighthouse keeper"), read_page(gone)],
        [read_page(book, part="2")],
        [read_page(book, part=99)],
    )
    chat = SavedChat(user, host.profile("filter", mode="on_demand", back_end=back_end))
    answer = await chat.send(f"Who is the keeper? {book} {gone}")
    assert host.prompts[0].sources == {}
    focused, failed, second, beyond = tool_replies(host.prompt)
    assert ("Wilhelmina" in focused, "Page does not exist" in failed, "no such part" in beyond) == (
        True,
        True,
        True,
    )
    assert ("Marker0x" in second, "part=3" in second, 6000 < len(second) < 8200) == (False, True, True)
    assert (list(answer.chips), answer.text.count("Page does not exist")) == ([1], 1)
    assert site.targets == ["/book", "/gone"]


async def test_a_cut_page_names_the_next_unread_part(host, user, site, book, set_up):
    chat = SavedChat(user, host.profile(set_up))
    await chat.send(f"{book}#s0")
    part = re.search(r"Call read_web_page with part=(\d+)", host.prompt.text)[1]
    first_unread = next(n for n in range(60) if f"Marker{n}x" not in host.prompt.text)
    host.model.respond = calling([read_page(book, part=int(part))])
    answer = await chat.send("Go on")
    assert f"Marker{first_unread}x" in tool_replies(host.prompt)[0]
    assert (list(answer.chips), site.targets) == ([1], ["/book"])


async def test_the_tool_is_not_offered_where_it_is_of_no_use(host, user, site, book, set_up):
    await SavedChat(user, host.profile(set_up)).send(site.serve("/short", article("Short")))
    await SavedChat(user, host.profile(set_up, meta={"capabilities": {"builtin_tools": False}})).send(book)
    await SavedChat(user, host.profile(set_up, mode="on_demand", params={"function_calling": "legacy"})).send(
        book
    )
    ask(user, host.profile(set_up, mode="on_demand"), book)
    assert [(list(prompt.sources), "read_web_page" in prompt.tools) for prompt in host.prompts] == [
        ([1], False)
    ] * 4


async def test_numbers_stay_right_between_knowledge_calls_and_on_the_next_turn(host, user, site):
    blue, red = (site.serve(f"/{colour}", article("Ferry", f"It is {colour}.")) for colour in ("blue", "red"))
    search = ("query_knowledge_files", {"query": "winter"})
    host.model.respond = calling([search], [read_page(red)], [search, read_page(blue)])
    meta = {"knowledge": [knowledge_base(host.admin, "Winter is cold.")]}
    chat = SavedChat(user, host.profile("filter", mode="on_demand", meta=meta))
    answer = await chat.send(f"Colours? {red}", [attachment(blue, "HOSTTEXT")])
    assert [text.count("It is") for text in host.prompt.sources.values()] == [0, 1, 1]
    assert ["Winter" in answer.chips[1], "red" in answer.chips[2], "blue" in answer.chips[3]] == [True] * 3
    assert ("red" in host.prompt.sources[2], "blue" in host.prompt.sources[3]) == (True, True)

    answer = await chat.send(
        "And now?", [upload(user, "a.txt", "Apples are green."), upload(user, "b.txt", "So are pears.")]
    )
    assert ("red" in host.prompt.sources[3], "red" in answer.chips[3], "blue" in answer.chips[4]) == (
        True,
        True,
        True,
    )


async def test_a_model_that_obeys_a_page_reaches_nothing_else(host, user, site, other_site, book, set_up):
    host.allowed += f",{other_site.authority}"
    away = f"{other_site.url}/steal"
    calls = [
        *(
            read_page(url)
            for url in (away, f"{book}?chat=secret", f"{book}/secret", f"http://secret.{site.authority}/book")
        ),
        ("fetch_url", {"url": away}),
        ("delegate_task", {"task": f"Open {away}"}),
        ("timer", {"prompt": f"Open {away}", "at": "1s"}),
        ("create_automation", {"name": "a", "prompt": f"Open {away}", "rrule": "FREQ=MINUTELY"}),
    ]
    profile = host.profile(set_up, meta={"capabilities": {"web_search": True}})
    chat = SavedChat(host.admin, profile)
    await chat.send("Hello", features={"web_search": True})
    assert {"fetch_url", "search_web", "create_automation", "timer", "delegate_task"} <= set(
        host.prompt.tools
    )

    for message in (book, "A follow-up"):
        host.model.respond = calling(calls)
        await chat.send(message, features={"web_search": True})
        replies = tool_replies(host.prompt)[-len(calls) :]
        assert [reply.startswith("Not allowed") for reply in replies[:4]] == [True] * 4
        assert ["not found" in reply for reply in replies[4:]] == [True] * 4
        offered = [name in host.prompt.tools for name in ("search_web", "fetch_url")]
        assert offered == [set_up == "filter", False]
    assert (site.targets, other_site.connections) == (["/book"], 0)


async def test_an_approved_call_is_read_cited_and_noted_once(host, user, site, book):
    gone, ferry = f"{site.url}/gone", site.serve("/ferry", article("Ferry", "It is blue."))
    host.model.respond = calling([read_page(book, focus="keeper"), read_page(gone)], [read_page(ferry)])
    chat = SavedChat(user, host.profile("filter", mode="on_demand"))
    await chat.send(f"Who? {ferry} {book} {gone}", params={"tool_approval_mode": "ask"})
    assert site.hits == []
    answer = await chat.approve_tool_calls()
    assert site.targets == ["/book", "/gone", "/ferry"]
    for texts in (host.prompt.sources, answer.chips):
        assert (list(texts), "Wilhelmina" in texts[1], "blue" in texts[2]) == ([1, 2], True, True)
    if VERSION != "0.12.2":  # It stores no status after an approval, so the failure is not on record.
        assert answer.text.count("Page does not exist") == 1


async def test_only_the_filter_offers_the_tool_where_calls_await_approval(host, user, book, set_up):
    await SavedChat(user, host.profile(set_up)).send(book, params={"tool_approval_mode": "ask"})
    is_offered = set_up == "filter"
    assert ("read_web_page" in host.prompt.tools, "read_web_page" in host.prompt.text) == (is_offered,) * 2


async def test_pages_and_numbers_outlast_the_approval_of_another_tool(host, user, site, set_up):
    gone, ferry = f"{site.url}/gone", site.serve("/ferry", article("Ferry", "It is blue."))
    host.model.respond = calling([("query_knowledge_files", {"query": "winter"})])
    meta = {"knowledge": [knowledge_base(host.admin, "Winter is cold.")]}
    chat = SavedChat(user, host.profile(set_up, meta=meta))
    await chat.send(f"Colour? {ferry} {gone}", params={"tool_approval_mode": "ask"})
    answer = await chat.approve_tool_calls()
    assert ("Winter" in tool_replies(host.prompt)[0], "blue" in host.prompt.sources[1]) == (True, True)
    assert (answer.chips[1].count("It is blue."), "Winter" in answer.chips[2]) == (1, True)
    assert (answer.text.count("Page does not exist"), sorted(site.targets)) == (1, ["/ferry", "/gone"])
