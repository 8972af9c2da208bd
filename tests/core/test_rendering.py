import json
import logging
import socket
import sys

import psutil
import pytest

from examples.loopback import free_port
from tests.support.apps import APP_FACT, serve_app
from tests.support.site import article, eventually
from webpage_assistant import Reader, Settings
from webpage_assistant.rendering import relay
from webpage_assistant.results import Gap


@pytest.fixture
async def render(read, browser_server):
    """Also checks that no browser outlives the read."""
    url, server = browser_server

    def browsers():
        return [
            child
            for child in psutil.Process(server.pid).children(recursive=True)
            if "chrom" in name_of(child)
        ]

    yield lambda link, **valves: read(link, browser_url=url, **valves)
    await eventually(lambda: not browsers())
    assert not [child for child in psutil.Process().children() if "run-driver" in child.cmdline()]


def name_of(process):
    try:
        return process.name() if process.status() != psutil.STATUS_ZOMBIE else ""
    except psutil.NoSuchProcess:
        return ""


async def test_an_app_is_rendered_with_every_request_made_by_our_fetcher(site, render):
    page = await render(
        serve_app(site, head="<link rel=preload as=image href=/a.png>", before="new Image().src = '/b.png';")
    )
    assert page.markdown == f"# Timetable\n\n{APP_FACT}"
    assert (
        sorted(site.targets)
        == sorted(site.plugin_targets)
        == ["/api/text", "/app", "/app.css", "/app.js", "/latest.js"]
    )


async def test_text_in_a_shadow_tree_that_arrives_late_is_read(site, render):
    script = "setTimeout(() => root.attachShadow({mode: 'open'}).innerHTML = '<p>A shadowy fact.</p>', 900)"
    assert (
        "shadowy fact"
        in (await render(site.serve("/", f"<div id=root></div><script>{script}</script>"))).markdown
    )


async def test_a_rendered_page_says_what_its_style_sheet_lets_a_reader_see(site, render):
    sheet = """.a { opacity: 0 } .b { position: absolute; clip: rect(0 0 0 0) } .c { scale: 0 }
        .d { filter: opacity(0) } .e { content-visibility: hidden } .soon { opacity: 0; transition: 1s }
        .old { text-decoration: line-through } .up { vertical-align: super } .far { margin-top: 300vh }"""
    site.serve("/sheet.css", sheet, content_type="text/css")
    html = "".join(f"<p class={name}>SECRET {name}</p>" for name in "abcde")
    html += "<p>It was <span class=old>€9</span> for 10<span class=up>3</span> m.<p class=soon>It fades in."
    html += "<p class='a far'>It comes with a scroll."
    script = f"<script>root.innerHTML = {json.dumps(html)}</script>"
    page = await render(site.serve("/", f"<link rel=stylesheet href=/sheet.css><div id=root></div>{script}"))
    assert page.markdown == "It was ~~€9~~ for 10^3 m.\n\nIt fades in.\n\nIt comes with a scroll."
    assert not page.side_text


async def test_a_page_that_never_stops_polling_is_read(site, render):
    page = await render(serve_app(site, before="setInterval(() => fetch('/api/text'), 100);"))
    assert APP_FACT in page.markdown


@pytest.mark.parametrize(("timer", "delay", "meanwhile"), [(4000, 0, "Loading..."), (0, 4, "Boats for all.")])
async def test_text_that_comes_four_seconds_later_is_waited_for(site, render, timer, delay, meanwhile):
    site.serve("/text", APP_FACT, content_type="text/plain", delay=delay)
    fetch = "fetch('/text').then((reply) => reply.text()).then((text) => root.innerText = text)"
    script = f"root.innerText = '{meanwhile}'; setTimeout(() => {fetch}, {timer})"
    page = await render(site.serve("/", f"<div id=root></div><script>{script}</script>"))
    assert (page.markdown, page.gaps) == (APP_FACT, frozenset())


@pytest.mark.parametrize(
    "shell",
    [
        "<h1>Timetable</h1><div id=root>Loading...</div>",
        '<div id=root></div><script type=application/ld+json>{"@type": "Product", "sku": "5"}</script>',
    ],
)
async def test_a_placeholder_is_never_the_page(site, read, render, shell):
    link = site.serve("/", f"{shell}<script>setTimeout(() => root.innerText = '{APP_FACT}', 900)</script>")
    assert "JavaScript" in (await read(link)).detail
    assert APP_FACT in (await render(link)).markdown


async def test_a_page_whose_request_never_ends_is_taken_in_time_and_says_so(site, render):
    site.serve("/never", delay=3600)
    page = await render(serve_app(site, before="fetch('/never');"), page_timeout_seconds=8)
    assert (APP_FACT in page.markdown, page.gaps) == (True, {Gap.UNFINISHED})
    assert page.markdown.startswith("Incomplete:")


async def test_a_scripted_redirect_is_followed_and_guarded(site, other_site, render):
    def leading_to(path, target):
        return site.serve(path, f"<div id=root></div><script>location.href = '{target}'</script>")

    assert (await render(leading_to("/a", site.serve("/page", article("Arrived"))))).url == f"{site.url}/page"
    assert (await render(leading_to("/b", other_site.url))).reason == "private_address"
    assert other_site.connections == 0


async def test_a_hostile_page_reaches_no_other_server(site, other_site, render, caplog):
    away = other_site.url
    site.redirect("/bounce", f"{away}/redirect")
    with socket.socket(type=socket.SOCK_DGRAM) as udp, caplog.at_level(logging.INFO, "webpage_assistant"):
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)
        site.serve(
            "/worker.js",
            f"fetch('{away}/worker'); new WebSocket('ws://{other_site.authority}/w')",
            content_type="text/javascript",
        )
        peer = f"({{iceServers: [{{urls: 'stun:127.0.0.1:{udp.getsockname()[1]}'}}]}})"
        offer = "p.createDataChannel('a'); p.setLocalDescription()"
        attempts = [
            f"fetch('{away}/fetch')",
            "fetch('/bounce')",
            f"navigator.sendBeacon('{away}/beacon', 'x')",
            f"new WebSocket('ws://{other_site.authority}/socket')",
            f"new EventSource('{away}/events')",
            f"window.open('{away}/popup')",
            "new Worker('/worker.js')",
            "navigator.serviceWorker.register('/worker.js')",
            f"const p = new RTCPeerConnection{peer}; {offer}",
            f"const f = document.body.appendChild(document.createElement('iframe'));"
            f"const p = new f.contentWindow.RTCPeerConnection{peer}; {offer}",
            f"document.body.appendChild(document.createElement('iframe')).src = '{away}/frame'",
        ]
        head = f"<script src={away}/script></script>" + "".join(
            f"<link rel={kind} href={away}/{kind}>" for kind in ("prefetch", "preconnect", "prerender")
        )
        script = "".join(f"try {{ {attempt} }} catch {{}}\n" for attempt in attempts)
        page = await render(serve_app(site, before=script, head=head))
        with pytest.raises(BlockingIOError):
            udp.recv(1)
    assert APP_FACT in page.markdown
    assert other_site.connections == 0
    refused = {entry.split()[0] for entry in json.loads(caplog.records[-1].args[0])["refused"]}
    assert refused >= {
        f"{other_site.authority}/{path}"
        for path in ("script", "frame", "fetch", "redirect", "beacon", "prefetch", "socket")
    }


async def test_an_endless_script_times_out_and_leaves_nothing_behind(site, render):
    assert (
        await render(serve_app(site, before="while (true) {}"), page_timeout_seconds=5)
    ).reason == "timeout"


async def test_a_page_over_its_budget_of_requests_is_too_large(site, render, monkeypatch):
    monkeypatch.setattr(relay, "MAX_RENDER_REQUESTS", 5)
    link = serve_app(site, before="for (let n = 0; n < 50; n++) fetch('/n/' + n);")
    assert (await render(link)).reason == "too_large"
    assert len(site.hits) <= 7


async def test_a_page_that_stays_blank_has_no_text(site, render):
    failure = await render(site.serve("/", "<div id=root></div><script>1</script>"), page_timeout_seconds=8)
    assert (failure.reason, failure.detail) == ("no_text", "the page stayed blank, even with JavaScript")


async def test_only_a_shell_touches_the_browser(site, other_site, read):
    check = "<title>Just a moment...</title><div id=challenge-form></div><script>1</script>"
    links = (
        site.serve("/a", article("Plain")),
        site.serve("/b", "<div id=root></div><script>1</script>", status=403),
        site.serve("/c", check),
    )
    plain, *refused = [await read(link, browser_url=f"ws://{other_site.authority}") for link in links]
    assert (plain.title, [failure.reason for failure in refused]) == ("Plain", ["refused", "refused"])
    assert other_site.connections == 0


@pytest.mark.parametrize("problem", ["not installed", "could not be reached", "does not match"])
async def test_a_browser_problem_is_named_and_costs_other_pages_nothing(
    site, other_site, monkeypatch, problem
):
    other_site.serve("/", "Playwright version mismatch: server v1.1, client v1.60", status=428)
    if problem == "not installed":
        monkeypatch.setitem(sys.modules, "playwright.async_api", None)
    browser_url = f"ws://127.0.0.1:{other_site.port if problem == 'does not match' else free_port()}/"
    reader = Reader(Settings(allowed_private_hosts=site.authority, browser_url=browser_url))
    app, plain = await reader.read([serve_app(site), site.serve("/plain", article("Plain"))])
    assert (app.reason, problem in app.detail, plain.title) == ("no_text", True, "Plain")
