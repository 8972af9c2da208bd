import asyncio
import gc
import json
import logging
import threading

import psutil
import pytest
from aiohttp import web
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tests.support.site import article, eventually
from webpage_assistant import Page, Reader, Settings
from webpage_assistant.cache import BoundedCache
from webpage_assistant.fetching import slots
from webpage_assistant.reading import trace
from webpage_assistant.reading.shared import SharedReads


class Clock:
    now = 0

    def __call__(self):
        return self.now


def reader_for(site, shared=None, **valves):
    return Reader(Settings(**{"allowed_private_hosts": site.authority} | valves), shared=shared)


async def test_results_come_in_order_and_refused_links_take_no_slot(site):
    a, b, c = (site.serve(f"/{name}", article(name)) for name in "abc")
    results = await reader_for(site, max_links=2).read(
        ["http://", "ftp://x", "http://intranet/", a, f"{a}#x", b, c]
    )
    assert [result.title if isinstance(result, Page) else result.reason for result in results] == [
        *("invalid_address", "not_http", "private_address", "a", "a", "b", "over_limit")
    ]
    assert sorted(site.targets) == ["/a", "/b"]


async def test_pages_are_read_at_the_same_time(site):
    everyone_here = asyncio.Barrier(5)

    async def wait_for_the_others(_request):
        await everyone_here.wait()
        return web.Response(text=article("Together"), content_type="text/html")

    results = await reader_for(site).read([site.route(f"/{n}", wait_for_the_others) for n in range(5)])
    assert [page.title for page in results] == ["Together"] * 5


async def test_a_link_is_read_afresh_after_a_minute_but_recalled_for_longer(site):
    clock = Clock()
    reader = reader_for(site, SharedReads(cache=BoundedCache(10**6, 3600, clock)))
    link = site.serve("/", article("Old"))
    await reader.read([link])
    site.serve("/", article("New"))
    clock.now = 59
    assert (await reader.read([link]))[0].title == "Old"
    clock.now = 61
    assert reader.recall(link).title == "Old"
    assert (await reader.read([link]))[0].title == "New"
    clock.now = 4000
    assert reader.recall(link) is None


async def test_no_store_is_honoured(site):
    reader, link = (
        reader_for(site),
        site.serve("/", article("Private"), headers={"Cache-Control": "private, No-Store"}),
    )
    await reader.read([link])
    assert reader.recall(link) is None


async def test_a_failed_link_is_remembered_but_tried_when_pasted_again(site):
    reader = reader_for(site)
    await reader.read([f"{site.url}/"])
    assert reader.recall(f"{site.url}/").reason == "not_found"
    assert (await reader.read([site.serve("/", article("Back"))]))[0].title == "Back"


async def test_the_cache_never_lends_one_profile_the_permissions_of_another(site, other_site):
    shared, link = SharedReads(), site.redirect("/", other_site.serve("/", article("Secret")))
    trusting = reader_for(site, shared, allowed_private_hosts="127.0.0.1")
    assert (await trusting.read([link]))[0].title == "Secret"
    assert reader_for(site, shared).recall(link) is None
    assert (await reader_for(site, shared).read([link]))[0].reason == "private_address"
    assert reader_for(site, shared, allowed_private_hosts="").recall(link).reason == "private_address"


def test_the_cache_drops_its_oldest_entries_to_stay_within_its_bytes():
    cache = BoundedCache(max_bytes=100, max_age=60)
    for key, size in (("a", 40), ("b", 40), ("c", 40), ("huge", 90)):
        cache.put(key, key, size)
    assert [cache.get(key) for key in ("a", "b", "c", "huge")] == [None, "b", "c", None]


def test_no_user_can_flush_the_cache_of_another():
    cache = BoundedCache(max_bytes=100, max_age=60)
    cache.put("small", "kept", 10, "bystander")
    for key in range(20):
        cache.put(key, key, 40, "flooder")
    assert [cache.get(key) for key in ("small", 17, 18, 19)] == ["kept", None, 18, 19]


async def test_waiting_for_a_slot_takes_none_of_a_pages_time(site, monkeypatch):
    monkeypatch.setattr(slots, "MAX_READS_PER_HOST", 1)
    links = [site.serve(f"/{n}", article("Late"), delay=2) for n in range(3)]
    assert [page.title for page in await reader_for(site, page_timeout_seconds=5).read(links)] == ["Late"] * 3


async def test_simultaneous_reads_are_joined_and_survive_one_being_stopped(site):
    reader, link = reader_for(site), site.serve("/", article("Shared"), delay=0.3)
    first, second = (asyncio.create_task(reader.read([link])) for _ in range(2))
    await eventually(lambda: site.hits)
    first.cancel()
    assert (await second)[0].title == "Shared"
    assert len(site.hits) == 1


async def test_stopping_a_read_leaves_no_socket_or_thread(site):
    threads_before = set(threading.enumerate())

    def resources():
        sockets = [c for c in psutil.Process().net_connections() if c.raddr and c.raddr.port == site.port]
        # Those that serve the workers are shared, and leave when idle.
        return len(sockets) + sum(not thread.daemon for thread in set(threading.enumerate()) - threads_before)

    links = [site.serve("/good", article("Good")), site.raw("/hang", b"", hang=True)]
    reading = asyncio.create_task(reader_for(site, page_timeout_seconds=60).read(links))
    await eventually(lambda: len(site.hits) == 2)
    assert resources()
    reading.cancel()
    await eventually(lambda: not resources(), seconds=10)
    gc.collect()  # An unclosed session would warn, and warnings are errors.


async def test_reads_to_one_host_queue_and_too_many_are_refused(site, monkeypatch):
    monkeypatch.setattr(slots, "MAX_READS_PER_HOST", 2)
    monkeypatch.setattr(slots, "MAX_WAITING_READS", 4)
    at_once = [0]

    async def count(_request):
        at_once.append(at_once[-1] + 1)
        await asyncio.sleep(0.1)
        at_once.append(at_once[-1] - 1)
        return web.Response(text=article("Queued"), content_type="text/html")

    *pages, refused = await reader_for(site).read([site.route(f"/{n}", count) for n in range(5)])
    assert [page.title for page in pages] == ["Queued"] * 4
    assert (max(at_once), refused.reason) == (2, "over_limit")


async def test_every_read_is_traced_without_its_query_or_password(site, caplog, monkeypatch):
    spans, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(spans))
    monkeypatch.setattr(trace, "_read_tracer", provider.get_tracer("test"))
    site.serve("/page", article("Traced"))
    links = [f"http://ann:SECRET@{host}/page?key=SECRET" for host in ("intranet", site.authority)]
    with caplog.at_level(logging.INFO, "webpage_assistant"):
        results = await reader_for(site).read(links)
    lines = [json.loads(record.args[0]) for record in caplog.records]
    expected = [("intranet", "/page", "private_address"), (site.authority, "/page", "read")]
    assert [(line["host"], line["path"], line["outcome"]) for line in lines] == expected
    attributes = [dict(span.attributes) for span in spans.get_finished_spans()]
    assert [span["webpage_assistant.outcome"] for span in attributes] == ["private_address", "read"]
    assert "SECRET" not in f"{caplog.text}{attributes}"
    assert all("ann:" not in result.url for result in results)


@pytest.mark.parametrize(
    "valves",
    [
        {"max_links": 21},
        {"page_timeout_seconds": 4},
        {"blocked_hosts": "a..b"},
        {"browser_url": "http://x"},
        {"typo": 1},
    ],
)
def test_a_bad_setting_is_refused_by_name(valves):
    with pytest.raises(ValueError, match=next(iter(valves))):
        Settings(**valves)
