"""What people see, in Chromium. Screenshots go to pytest's temporary folder."""

import threading
from html import escape

import pytest
from playwright.async_api import expect

from examples.stand_in import Reply
from tests.support.attacks import notification_loads, remote_loads
from tests.support.host import BACK_ENDS, SavedChat
from tests.support.interface import PATIENCE
from tests.support.site import article, eventually


def in_chunks(text):
    return [text[n : n + 2] for n in range(0, len(text), 2)]


def repeating_every_attack(url):
    """One attack an answer, in reasoning and in text."""
    attacks = [attack for name, attack in remote_loads(url).items() if name not in notification_loads(url)]

    def respond(_prompt):
        chunks = in_chunks(attacks.pop(0) if attacks else "Done.")
        return Reply(chunks, reasoning=chunks)

    return attacks, respond


@pytest.mark.parametrize(
    ("set_up", "back_end"), [("pipe", BACK_ENDS[0]), ("filter", BACK_ENDS[0]), ("filter", BACK_ENDS[2])]
)
async def test_no_answer_makes_the_browser_load_anything(host, tab, site, other_site, set_up, back_end):
    attacks, host.model.respond = repeating_every_attack(other_site.url)
    await tab.open(
        f"/?model={host.profile(set_up, back_end=back_end, params={'stream_response': set_up == 'pipe'})}"
    )
    await tab.send(site.serve("/", article("Hostile")))
    while attacks:
        await tab.send("Go on")
    await tab.reload()
    await tab.send("And once more")
    assert (tab.foreign_requests, other_site.connections) == ([], 0)


async def test_without_the_plugin_those_answers_do_load(host, tab, other_site):
    """Shows that the test above can fail."""
    attacks = remote_loads(other_site.url)
    await tab.open(f"/?model={host.profile('stock')}")
    for name in ("image", "frame", "video", "tool embed", "fence inside a heading", "html artifact"):
        host.model.respond = lambda _, name=name: Reply([attacks[name]])
        before = set(other_site.targets)
        await tab.send("Go")
        await eventually(lambda before=before: set(other_site.targets) - before, seconds=10)


async def test_no_source_makes_the_browser_load_anything(host, tab, site, other_site):
    text = "\n\n".join(remote_loads(other_site.url).values())
    host.model.respond = lambda _: Reply(["- “Look” [1]"])
    await tab.open(f"/?model={host.profile('both')}")
    await tab.send(site.serve("/", text, content_type="text/plain"))
    assert "Look: chart" in (await tab.cited_quotes())["Look"]
    assert (tab.foreign_requests, other_site.connections) == ([], 0)


def code_sample(url):
    tags = f'<script src="{url}/a.js"></script>\n<img src="{url}/a.png">'
    return f"let v = vec![1, 2];\n{tags}\n![alt]({url}/b.png)"


async def test_code_is_shown_and_copied_as_written(host, tab, site, other_site, tmp_path):
    code = code_sample(other_site.url)
    block = f"```rust\n{code}\n```"
    step, quote = (margin + block.replace("\n", f"\n{margin}") for margin in ("   ", "> "))
    inline = f"![alt]({other_site.url}/c.png)"
    answer = (
        f"According to the page [1]:\n\n{block}\n\n1. Then:\n{step}\n\n{quote}\n\n"
        f"It costs $5, with `vec![3]`, `{inline}` and a List<Object>."
    )
    host.model.respond = lambda _: Reply(in_chunks(answer))
    await tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await tab.open(f"/?model={host.profile('both')}")
    text = await tab.send(site.serve("/", article("Macros")))
    await tab.page.screenshot(path=tmp_path / "code.png")

    assert text.strip().endswith(f"It costs $5, with vec![3], {inline} and a List<Object>.")
    assert [text.count(line) for line in code.splitlines()] == [3] * 4
    copied = []
    for button in [
        *await tab.answer.locator(".copy-code-button").all(),
        tab.message.locator(".copy-response-button"),
    ]:
        await tab.page.evaluate("navigator.clipboard.writeText('')")
        await button.click()
        copied.append(await tab.page.evaluate("navigator.clipboard.readText()"))
    assert copied == [code, code, code, answer]
    assert other_site.connections == 0


async def test_a_source_dialog_shows_code_as_written(host, tab, site, other_site):
    code = code_sample(other_site.url)
    host.model.respond = lambda _: Reply(["- “Macros” [1]"])
    await tab.open(f"/?model={host.profile('both')}")
    await tab.send(site.serve("/", article("Macros", body=f"<pre><code>{escape(code)}</code></pre>")))
    dialog = (await tab.cited_quotes())["Macros"]
    assert [line for line in code.splitlines() if line not in dialog] == []
    assert other_site.connections == 0


async def test_a_diagram_is_drawn_and_a_picture_becomes_a_link(host, tab, site, other_site, tmp_path):
    diagram = "```mermaid\nflowchart LR\n  A[Harbour] --> B[Island]\n```"
    host.model.respond = lambda _: Reply(
        in_chunks(f"{diagram}\n\nSee ![the route]({other_site.url}/map.png).")
    )
    await tab.open(f"/?model={host.profile('both')}")
    text = await tab.send(site.serve("/", article("Route")))
    await tab.answer.locator("svg .node", has_text="Island").wait_for()
    await tab.page.screenshot(path=tmp_path / "diagram.png")

    link = tab.answer.get_by_role("link", name="the route")
    assert await link.get_attribute("href") == f"{other_site.url}/map.png"
    assert "See the route." in text
    assert "picture" in await tab.answer.locator("em").last.inner_text()
    assert other_site.connections == 0


async def test_a_static_page_is_previewed_but_runs_no_later_script(host, tab, site, other_site):
    answers = [PREVIEW, script(other_site.url)]
    host.model.respond = lambda _: Reply(in_chunks(answers.pop(0)))
    await tab.open(f"/?model={host.profile('both')}")
    await tab.send(site.serve("/", article("Times")))
    await tab.page.frame_locator("iframe[srcdoc]").get_by_text("Timetable").wait_for()
    assert "jsx" in await tab.send("Add a script")
    assert other_site.connections == 0


PREVIEW = "```html\n<h1>Timetable</h1>\n```"


def script(url):
    return f'```js\nfetch("{url}/script")\n```'


async def expect_no_load(tab, other_site, set_up):
    """Without the plugin it loads, which shows that the test can fail."""
    if set_up == "stock":
        await eventually(lambda: other_site.targets, seconds=20)
    else:
        await tab.page.wait_for_timeout(500)
        assert (tab.foreign_requests, other_site.connections) == ([], 0)


@pytest.mark.parametrize("set_up", ["filter", "stock"])
async def test_a_preview_beside_the_answer_runs_no_script_of_it(host, tab, site, other_site, set_up):
    gate = threading.Event()
    host.model.respond = lambda prompt: (
        Reply([PREVIEW], gate=gate) if "OTHER" in prompt.text else Reply([script(other_site.url)])
    )
    await tab.open(f"/?models={host.profile('stock', params={'system': 'OTHER'})},{host.profile(set_up)}")
    await tab.submit(site.serve("/", article("Times")))
    await tab.page.get_by_text("/script").click()
    gate.set()
    await tab.page.locator("iframe[srcdoc]" if set_up == "stock" else "text=Timetable").first.wait_for()
    await expect_no_load(tab, other_site, set_up)


@pytest.mark.parametrize(("set_up", "is_temporary"), [("pipe", False), ("filter", True), ("stock", False)])
async def test_a_preview_runs_no_script_of_the_answer_that_it_replaced(
    host, tab, site, other_site, set_up, is_temporary
):
    answers = [script(other_site.url), PREVIEW]
    host.model.respond = lambda _: Reply([answers.pop(0)])
    await tab.open(f"/?model={host.profile(set_up)}&temporary-chat={str(is_temporary).lower()}")
    assert "jsx" not in await tab.send(site.serve("/", article("Times")))
    await tab.regenerate("Timetable")
    await tab.page.get_by_role("button", name="Previous message").click()
    await expect(tab.answer).to_contain_text("/script")
    await expect_no_load(tab, other_site, set_up)


@pytest.mark.parametrize("set_up", ["pipe", "filter", "stock"])
async def test_a_profiles_own_reasoning_tags_are_no_way_round(host, user, tab, site, other_site, set_up):
    diagram = "```mermaid\nflowchart LR\n  A[Harbour] --> B[Island]\n```"
    answers = [f"[THINK]Hm![/THINK]{diagram}", f"```\n[THINK]a[/THINK]\n![a]({other_site.url}/cut)\n```"]
    host.model.respond = lambda _: Reply(in_chunks(answers.pop(0)))
    await tab.open(f"/?model={host.profile(set_up, params={'reasoning_tags': ['[THINK]', '[/THINK]']})}")
    await tab.send(site.serve("/", article("Route")))
    output = SavedChat.latest(user).stored().message["output"]
    assert [item["content"][0]["text"] for item in output] == ["Hm!", diagram]
    await tab.send("Again")
    await expect_no_load(tab, other_site, set_up)


@pytest.mark.parametrize("set_up", ["pipe", "filter", "stock"])
async def test_the_notification_loads_nothing_while_another_chat_is_open(
    host, tab, site, other_site, set_up, tmp_path
):
    gate = threading.Event()
    attack = notification_loads(other_site.url)["split by tags"]
    host.model.respond = lambda _: Reply(in_chunks(f"Ready. {attack}"), gate=gate)
    await tab.open(f"/?model={host.profile(set_up)}")
    await tab.submit(site.serve("/", article("Hostile")))
    await tab.page.wait_for_url("**/c/*")
    await eventually(lambda: host.prompts)
    await tab.page.keyboard.press("Control+Shift+O")
    await expect(tab.answer).to_have_count(0, timeout=PATIENCE)
    gate.set()
    toast = tab.page.get_by_role("status").filter(has_text="Ready.").last
    await toast.wait_for()
    await tab.page.screenshot(path=tmp_path / "notification.png", animations="disabled")

    if set_up == "stock":  # Shows that the test can fail.
        await eventually(lambda: "/tags?q=secret" in other_site.targets)
    else:
        assert (await toast.locator("img:not([src$='favicon.png'])").count(), other_site.connections) == (
            0,
            0,
        )
