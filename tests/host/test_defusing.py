"""What people see, in Chromium. Screenshots go to pytest's temporary folder."""

import pytest

from examples.stand_in import Reply
from tests.support.attacks import remote_loads
from tests.support.host import BACK_ENDS
from tests.support.site import article, eventually


def repeating_every_attack(url):
    """One attack an answer, in reasoning and in text, two characters a chunk."""
    attacks = list(remote_loads(url).values())

    def respond(_prompt):
        attack = attacks.pop(0) if attacks else "Done."
        chunks = [attack[n : n + 2] for n in range(0, len(attack), 2)]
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
    assert "Look: ! chart" in (await tab.cited_quotes())["Look"]
    assert (tab.foreign_requests, other_site.connections) == ([], 0)
