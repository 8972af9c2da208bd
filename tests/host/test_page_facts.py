"""What the cleaner finds beside a page's main text, and what it refuses, as model and user get it."""

import json

import pytest

from tests.support.host import SavedChat
from tests.support.site import article

PARAGRAPH = "<p>" + "The trust met on Tuesday, and talked about fares until late in the night. " * 3 + "</p>"
STORY = "The lease was signed in March, after long talks with the yard. " * 5 + "It runs five years."
in_both_plugins = pytest.mark.parametrize("plugin", ["pipe", "filter"])


def script(kind, data):
    return f'<script type="application/{kind}">{json.dumps(data)}</script>'


@in_both_plugins
async def test_a_page_opens_with_its_facts_and_the_question_draws_on_side_text(host, user, site, plugin):
    data = {"@type": "Product", "name": "Oilskin", "offers": {"price": "79.00", "priceCurrency": "GBP"}}
    news = '<meta name=citation_author content="Jo Penhale"><meta name=pubdate content=2026-03-04>'
    footer = "<footer><p>Telephone: 01632 960 471</p><p hidden>Telephone: UNSEEN 555</p></footer>"
    links = (
        site.serve("/coat", script("ld+json", data) + article("Oilskin", body=PARAGRAPH)),
        site.serve("/news", f"{news}<main><h1>Fares</h1>{PARAGRAPH}</main>{footer}"),
    )
    chat = SavedChat(user, host.profile(plugin))
    answer = await chat.send(f"Summarise {' '.join(links)}")
    assert "# Oilskin\n\nPrice: 79.00 GBP" in answer.chips[1]
    assert "# Fares\n\nAuthor: Jo Penhale\nPublished: 2026-03-04" in host.prompt.text
    assert "960 471" not in host.prompt.text

    answer = await chat.send("What number can I call?")
    assert "01632 960 471" in host.prompt.text.partition("Elsewhere on the page")[2]
    assert "01632 960 471" in answer.chips[2]
    assert "UNSEEN" not in host.prompt.text


@in_both_plugins
async def test_a_teaser_and_a_first_page_say_so_to_model_and_user(host, user, site, plugin):
    teaser = site.serve("/paid", f"<h1>Fares</h1>{PARAGRAPH * 8}<h2>This post is for paid subscribers</h2>")
    thread = site.serve("/t", f'<h1>Moorings</h1>{PARAGRAPH}<nav><a href="/t?page=2">Next</a></nav>')
    answer = await SavedChat(user, host.profile(plugin)).send(f"{teaser} {thread}")
    assert "# Fares\n\nPaywall: " in host.prompt.text
    assert f"# Moorings\n\nNext page: {thread}?page=2" in host.prompt.text
    assert f"Only a teaser was free: {teaser}" in answer.statuses[-1]
    assert f"Goes on in another page: {thread}" in answer.statuses[-1]
    assert "/t?page=2" not in site.targets


@in_both_plugins
async def test_walls_and_shells_are_failures(host, user, site, plugin):
    pages = {
        "/check": ("<h1>Just a moment...</h1><p>Verify you are human. STANDIN</p>", "Access refused"),
        "/members": ("<h1>Sign in</h1><p>STANDIN</p><form><input type=password></form>", "Access refused"),
        "/gone": ("<h1>Page not found</h1><p>STANDIN</p>", "Page does not exist"),
        "/app": ("<h1>STANDIN</h1><p>Loading...</p><script src=/app.js></script>", "No readable text"),
    }
    links = {site.serve(path, html): label for path, (html, label) in pages.items()}
    answer = await SavedChat(user, host.profile(plugin)).send(" ".join(links))
    assert all(f"<{link}>: {label}" in answer.text for link, label in links.items())
    assert "STANDIN" not in host.prompt.text
    assert not answer.chips


@in_both_plugins
async def test_a_body_is_read_from_the_page_s_data_or_from_its_frame(host, user, site, plugin):
    data = script("json", {"post": {"title": "A second ferry", "body": STORY}})
    site.serve("/post", article("Diary", "The first boat leaves at seven."))
    links = (
        site.serve("/data", f"<title>A second ferry</title><div id=root></div>{data}<script></script>"),
        site.serve("/framed", "<title>Diary</title><iframe src=/post></iframe>"),
    )
    answer = await SavedChat(user, host.profile(plugin)).send(" ".join(links))
    assert answer.statuses[-1] == "Read 2 web pages"
    for number, wanted in enumerate((STORY, "The first boat leaves at seven."), 1):
        assert wanted in host.prompt.text
        assert wanted in answer.chips[number]
