"""What people see, in Chromium. Screenshots go to pytest's temporary folder."""

import pytest

from tests.support.apps import APP_FACT, serve_app
from tests.support.host import BACK_ENDS, SavedChat, knowledge_base
from tests.support.scripts import calling, read_page
from tests.support.site import article, long_article

FACTS = {
    name: f"The {name} boat leaves at nine."
    for name in ("red", "blue", "moved", "attached", "filed", "later")
}


async def assert_chips_open(tab, *facts):
    """Each fact is quoted, and its chip opens a source that holds it and none of the others."""
    opened = await tab.cited_quotes()
    assert sorted(opened) == sorted(facts)
    for quote, dialog in opened.items():
        assert [fact for fact in facts if fact in dialog] == [quote]


async def test_a_mixed_message_is_read_cited_and_reported(host, tab, site, other_site, set_up, tmp_path):
    links = {name: site.serve(f"/{name}", article("Boats", fact)) for name, fact in FACTS.items()}
    moved = site.redirect("/old", "/moved")
    gone, private = f"{site.url}/gone", other_site.serve("/", "Private")
    await tab.open(f"/?model={host.profile(set_up)}")
    await tab.upload("notes.txt", FACTS["filed"])
    await tab.attach(links["attached"])
    text = await tab.send(f"Which boat leaves? {links['red']} {links['blue']} {moved} {gone} {private}")
    await tab.page.screenshot(path=tmp_path / "answer.png")

    first = [fact for name, fact in FACTS.items() if name != "later"]
    assert await tab.status() == f"Read 4 web pages · Could not read: {gone} · Could not read: {private}"
    assert [host.prompt.text.count(fact) for fact in first] == [1] * 5
    assert "FURNITURE" not in host.prompt.text
    note = text.partition("Could not read")[2]
    assert f"{gone}: Page does not exist" in note
    assert f"{private}: Internal or private address" in note
    assert note.index("send the link again.") < note.index(private) < note.index("paste the text here.")
    assert sorted(site.plugin_targets) == ["/attached", "/blue", "/gone", "/moved", "/old", "/red"]
    await assert_chips_open(tab, *first)
    await tab.reload()
    await assert_chips_open(tab, *first)

    await tab.send(f"And which boat leaves here? {links['later']}")
    await assert_chips_open(tab, *FACTS.values())
    await tab.reload()
    await assert_chips_open(tab, *FACTS.values())
    assert (len(site.plugin_targets), other_site.connections) == (7, 0)
    # Without the Filter, the `#` page's chip is the host's, which asks Google for an icon.
    assert bool(tab.foreign_requests) == (set_up == "pipe")


@pytest.mark.parametrize("back_end", BACK_ENDS)
async def test_chips_and_the_note_survive_a_knowledge_tool_on_every_back_end(
    host, tab, site, set_up, back_end
):
    host.model.respond = calling([("query_knowledge_files", {"query": "winter"})])
    meta = {"knowledge": [knowledge_base(host.admin, "Winter is cold.")]}
    await tab.open(f"/?model={host.profile(set_up, back_end=back_end, meta=meta)}")
    text = await tab.send(
        f"Which boat leaves? {site.serve('/red', article('Boats', FACTS['red']))} {site.url}/gone"
    )
    assert text.count("Page does not exist") == 1
    assert (await tab.status()).startswith("Read 1 web page")
    await assert_chips_open(tab, FACTS["red"])


@pytest.mark.parametrize("is_temporary", [False, True])
async def test_a_follow_up_is_answered_from_the_earlier_page(host, tab, site, set_up, is_temporary):
    await tab.open(f"/?model={host.profile(set_up)}&temporary-chat={str(is_temporary).lower()}")
    await tab.send(f"Summarise {site.serve('/book', long_article())} {site.url}/gone")
    assert "Could not read" not in await tab.send("What is the lighthouse keeper called?")
    await assert_chips_open(tab, "The lighthouse keeper is called Wilhelmina.")
    assert sorted(site.targets) == ["/book", "/gone"]


async def test_the_tools_chips_are_right_beside_a_file(host, tab, site, tmp_path):
    book = site.serve("/book", long_article())
    host.model.respond = calling([read_page(book, focus="lighthouse keeper")], [read_page(book, part=2)])
    await tab.open(f"/?model={host.profile('filter', mode='on_demand')}")
    await tab.upload("notes.txt", FACTS["filed"])
    await tab.send(f"What is the lighthouse keeper called? {book}")
    await tab.page.screenshot(path=tmp_path / "tool.png")
    for _ in range(2):
        await assert_chips_open(tab, FACTS["filed"], "The lighthouse keeper is called Wilhelmina.")
        await tab.reload()


@pytest.mark.parametrize("choice", ["Confirm", "Cancel", "close the tab"])
@pytest.mark.parametrize(
    ("set_up", "mode"), [("both", "always"), ("filter", "always"), ("filter", "on_demand")]
)
async def test_the_card_decides(host, user, tab, site, set_up, mode, choice, tmp_path):
    link = site.serve("/red", article("Boats", FACTS["red"]))
    host.model.respond = calling([read_page(link)] * 2) if mode == "on_demand" else calling()
    await tab.open(f"/?model={host.profile(set_up, mode=mode, ask_first=True)}")
    await tab.submit(f"Which boat leaves? {link}")
    card = tab.page.get_by_role("dialog").filter(has_text="Open this link?")
    assert link in await card.inner_text()
    await tab.page.screenshot(path=tmp_path / "card.png", animations="disabled")
    assert site.hits == []

    if choice == "close the tab":
        await tab.page.close()
        assert "needs your confirmation" in (await SavedChat.latest(user).answer()).text
    else:
        await card.get_by_role("button", name=choice).click()
        assert (
            FACTS["red"] if choice == "Confirm" else "you chose not to open it"
        ) in await tab.finished_answer()
    assert len(site.hits) == (choice == "Confirm")


async def test_a_javascript_app_is_read_and_cited(host, tab, site, browser_server):
    await tab.open(f"/?model={host.profile('both', browser_url=browser_server[0])}")
    await tab.send(f"Is there a night ferry? {serve_app(site)}")
    await assert_chips_open(tab, APP_FACT)
