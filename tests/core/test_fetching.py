import asyncio
import gzip
import random
import ssl
import tracemalloc
import zlib
from datetime import UTC, datetime

import pytest
import trustme
from aiohttp import web

from tests.support.resolvers import FakeResolver
from tests.support.site import Site, article
from webpage_assistant import Network, Page, Reader, Settings, find_links
from webpage_assistant.fetching import guard
from webpage_assistant.fetching.body import MAX_PAGE_BYTES
from webpage_assistant.fetching.verdict import AddressVerdict
from webpage_assistant.links.hosts import parse_hosts

FACT = "The ferry leaves at nine."
PAGE = article("Ferry", FACT)
PDF = b"%PDF-1.7\n1 0 obj\n" + bytes(range(256)) * 20


async def test_a_page_is_read_with_an_honest_agent_and_no_credentials(site, read):
    site.serve("/page", PAGE)
    site.redirect("/start", "/page")
    page = await read(f"http://ann:secret@{site.authority}/start#top")
    assert (page.url, page.title) == (f"{site.url}/page#top", "Ferry")
    assert FACT in page.markdown
    assert "FURNITURE" not in page.markdown
    assert site.targets == ["/start", "/page"]
    for hit in site.hits:
        assert hit.headers["User-Agent"].startswith("Mozilla/5.0")
        assert "WebPageAssistant" in hit.headers["User-Agent"]
        assert "*/*" in hit.headers["Accept"]
        assert "Authorization" not in hit.headers


@pytest.mark.parametrize(
    ("status", "reason"),
    [
        *[(status, "not_found") for status in (404, 410)],
        *[(status, "refused") for status in (401, 403, 429, 451)],
        *[(status, "site_error") for status in (302, 400, 500, 503, 599)],
        (204, "no_text"),
    ],
)
async def test_statuses_have_their_reasons_and_no_retry(site, read, status, reason):
    assert (await read(site.serve("/", PAGE, status=status))).reason == reason
    assert len(site.hits) == 1


@pytest.mark.parametrize("status", [200, 503])
async def test_a_bot_check_is_a_refusal_under_any_status(site, read, status):
    check = "<title>Just a moment...</title><h1>Verify you are human</h1><p>Checking your browser.</p>"
    assert (await read(site.serve("/", check, status=status))).reason == "refused"


async def test_a_redirect_to_a_login_page_is_a_refusal(site, read):
    site.serve(
        "/login", "<title>Sign in</title><h1>Sign in</h1><form><input name=u><input type=password></form>"
    )
    assert (await read(site.redirect("/report", "/login?next=/report"))).reason == "refused"


async def test_a_soft_404_does_not_exist(site, read):
    page = "<title>Page not found</title><h1>Page not found</h1><p>Sorry, we could not find that page.</p>"
    assert (await read(site.serve("/", page))).reason == "not_found"


async def test_a_script_shell_says_that_it_needs_javascript(site, read):
    failure = await read(site.serve("/", "<title>App</title><div id=root></div><script src=/a.js></script>"))
    assert (failure.reason, failure.detail) == ("no_text", "the page is blank without JavaScript")


@pytest.mark.parametrize(
    ("retry_after", "requests"), [("0", 2), ("Thu, 01 Jan 2015 00:00:00 GMT", 2), ("6", 1), ("soon", 1)]
)
async def test_only_a_short_retry_after_is_waited_for_and_only_once(site, read, retry_after, requests):
    assert (await read(site.serve("/", status=429, headers={"Retry-After": retry_after}))).reason == "refused"
    assert len(site.hits) == requests


async def test_a_server_that_hangs_up_is_not_asked_again(site, read):
    assert (await read(site.raw("/", b""))).reason == "site_error"
    assert len(site.hits) == 1


async def test_a_connection_that_the_server_closes_after_a_redirect_is_replaced(site, read):
    async def redirect(request):
        first.append(request.transport)
        return web.Response(status=302, headers={"Location": "/page"})

    async def page(request):
        if request.transport in first:
            request.transport.close()
        return web.Response(text=PAGE, content_type="text/html")

    first = []
    site.route("/page", page)
    assert FACT in (await read(site.route("/", redirect))).markdown
    assert site.connections == 2


async def test_many_headers_and_a_backslash_in_the_location_are_no_obstacle(site, read):
    site.serve("/b/page", PAGE, headers={f"X-Note-{number}": "1" for number in range(150)})
    assert FACT in (await read(site.redirect("/a/start", "\\b\\page"))).markdown


@pytest.mark.parametrize(
    ("path", "typed"),
    [
        *[(path, path) for path in ("/wiki/Apple_Inc.", "/wiki/Yahoo!", "/wiki/A*", "/wiki/Moore's")],
        ("/wiki/Paris", "/wiki/Paris!"),
        ("/x", "/x's"),
    ],
)
async def test_a_link_that_ends_in_a_mark_reaches_the_page_that_was_meant(site, read, path, typed):
    address = site.serve(path, PAGE)
    (link,) = find_links(f"{site.url}{typed} What is that?")
    assert (await read(link)).url == address


async def test_other_spellings_are_tried_only_for_a_missing_page_and_are_guarded(site, other_site):
    reader = Reader(Settings(allowed_private_hosts=site.authority), network=Network())
    meant = site.serve("/notes.", PAGE)
    assert (await reader.read_one(meant[:-1], (meant,))).url == reader.recall(meant[:-1]).url == meant
    assert (await reader.read_one(site.serve("/shut", status=403), (meant,))).reason == "refused"
    assert (await reader.read_one(f"{site.url}/gone", (other_site.serve("/", PAGE),))).reason == "not_found"
    assert (site.targets, other_site.connections) == (["/notes", "/notes.", "/shut", "/gone"], 0)


async def test_cookies_last_for_one_read(site):
    async def gate(request):
        if "pass" in request.cookies:
            return web.Response(text=PAGE, content_type="text/html", headers={"Cache-Control": "no-store"})
        return web.Response(status=302, headers={"Location": "/b"})

    site.serve("/b", status=302, headers={"Location": "/a", "Set-Cookie": "pass=1"})
    reader = Reader(Settings(allowed_private_hosts=site.authority))
    for _ in range(2):
        assert FACT in (await reader.read([site.route("/a", gate)]))[0].markdown
    assert site.targets == ["/a", "/b", "/a"] * 2


async def test_escapes_reach_the_server_unchanged(site, read):
    site.serve("/page", PAGE)
    await read(site.redirect("/go", "/page?sig=a%2Fb%27c%7e") + "?k=%2F%27&utm_source=x")
    assert site.targets == ["/go?k=%2F%27&utm_source=x", "/page?sig=a%2Fb%27c%7e"]


async def test_a_location_with_raw_utf8_is_followed(site, read):
    site.serve("/größe", PAGE)
    answer = "HTTP/1.1 302 Found\r\nLocation: /größe\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
    assert FACT in (await read(site.raw("/", answer.encode()))).markdown


async def test_a_huge_header_is_no_obstacle(site, read):
    assert (
        FACT
        in (await read(site.serve("/", PAGE, headers={"Content-Security-Policy": "a" * 40_000}))).markdown
    )


ENCODERS = {"gzip": gzip.compress, "deflate": zlib.compress}


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        *[(name, encode(PAGE.encode())) for name, encode in ENCODERS.items()],
        ("deflate", zlib.compress(PAGE.encode(), wbits=-15)),
        ("gzip", gzip.compress(PAGE[:50].encode()) + gzip.compress(PAGE[50:].encode())),
        ("gzip", gzip.compress(PAGE.encode()) + b"\0\0"),
        ("gzip", gzip.compress(PAGE.replace("<body>", "<body>" + " " * 900_000).encode())),
        ("UTF-8", PAGE.encode()),
        ("gzip, gzip", gzip.compress(gzip.compress(PAGE.encode()))),
    ],
    ids=[
        "gzip",
        "deflate",
        "bare deflate",
        "two members",
        "padding",
        "many steps",
        "not an encoding",
        "twice",
    ],
)
async def test_every_offered_encoding_is_decoded(site, read, encoding, body):
    assert FACT in (await read(site.serve("/", body, headers={"Content-Encoding": encoding}))).markdown
    assert set(site.hits[0].headers["Accept-Encoding"].split(", ")) == set(ENCODERS)


async def test_a_gzip_bomb_is_too_large_and_never_inflated_whole(site, read):
    packer = zlib.compressobj(wbits=31)
    bomb = b"".join(packer.compress(b" " * (1 << 20)) for _ in range(100)) + packer.flush()
    url = site.serve("/", bomb, headers={"Content-Encoding": "gzip"})
    tracemalloc.start()
    failure = await read(url)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert failure.reason == "too_large"
    assert peak < 2 * MAX_PAGE_BYTES


@pytest.mark.parametrize(
    "answer",
    [
        b"Content-Length: 9999\r\n\r\n" + PAGE.encode(),
        b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n" % (len(PAGE), PAGE.encode()),
        b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(PAGE.encode())[:-30],
    ],
    ids=["length", "chunked", "gzip"],
)
async def test_a_body_cut_short_is_never_passed_off_as_whole(site, read, answer):
    failure = await read(site.raw("/", b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n" + answer))
    assert (failure.reason, failure.detail) == ("site_error", "the download was cut short")


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        *[(PDF, label) for label in ("application/pdf", "application/octet-stream", "text/html")],
        (PDF + b" " * MAX_PAGE_BYTES, "application/pdf"),
        (b"\x89PNG\r\n\x1a\n", "text/plain"),
        (b"<svg></svg>", "image/svg+xml"),
        (random.Random(1).randbytes(5000), "text/html"),
    ],
    ids=["pdf", "pdf as bytes", "pdf as html", "huge pdf", "png as text", "svg", "noise as html"],
)
async def test_files_are_not_pages_however_labelled(site, read, body, content_type):
    failure = await read(site.serve("/file", body, content_type=content_type))
    assert failure.reason == "not_a_page"
    assert "attach" in failure.detail


@pytest.mark.parametrize(
    "label", [b"", b"Content-Type: text/plain\r\n", b"Content-Type: application/octet-stream\r\n"]
)
async def test_html_is_cleaned_however_labelled(site, read, label):
    page = await read(site.raw("/", b"HTTP/1.1 200 OK\r\n" + label + b"\r\n" + PAGE.encode()))
    assert (page.title, "<" in page.markdown) == ("Ferry", False)


@pytest.mark.parametrize(
    ("text", "content_type"),
    [
        ('{"a": "<b>1</b>"}', "application/json"),
        ('{"a": "<b>1</b>"}', "text/html"),
        ("  a < b\n\n\n# c", "text/plain"),
    ],
)
async def test_other_text_passes_as_it_is(site, read, text, content_type):
    assert (await read(site.serve("/", text, content_type=content_type))).markdown == text


async def test_plain_text_keeps_its_lines_and_loses_terminal_colours(site, read):
    link = site.serve("/", "one\r\x1b[32mtwo\x1b[0m\r\nthree", content_type="text/plain")
    assert (await read(link)).markdown == "one\ntwo\nthree"


async def test_a_sites_own_markdown_loses_only_what_a_reader_would_not_see(site, read):
    code = "```\n![kept](a.png) <!-- kept -->\n```"
    text = f"# Gu\0ide\n\n![logo](x.png)See [more](../more).<!-- hidden -->\n\n{code}"
    page = await read(site.serve("/docs/a/", text, content_type="text/markdown"))
    assert (page.title, page.markdown) == ("Guide", f"# Guide\n\nSee [more]({site.url}/docs/more).\n\n{code}")


async def test_odd_markdown_is_kept_and_endless_markdown_is_refused(site, read):
    odd = "[a](http://example.org：80/x)"
    assert (await read(site.serve("/", odd, content_type="text/markdown"))).markdown == odd
    assert (
        await read(site.serve("/", "# a\n" * 300_000, content_type="text/markdown"))
    ).reason == "too_large"


async def test_a_charset_given_only_in_the_header_is_used(site, read):
    body = article("Паром", "Паром отходит в девять.").encode("koi8-r")
    assert (
        "Паром отходит"
        in (await read(site.serve("/", body, content_type="text/html; charset=KOI8-R"))).markdown
    )


async def test_a_trickling_page_times_out_and_costs_the_others_nothing(site):
    links = [
        site.serve("/good", PAGE),
        site.raw("/slow", b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Once", hang=True),
        site.serve("/styled", PAGE.replace("</head>", f"<style>{'.a{color:red}' * 80_000}</style></head>")),
    ]
    settings = Settings(allowed_private_hosts=site.authority, page_timeout_seconds=5)
    good, slow, styled = await Reader(settings).read(links)
    assert (FACT in good.markdown, slow.reason, FACT in styled.markdown) == (True, "timeout", True)


def redirects_to(site, target):
    return [
        site.redirect("/http", target),
        site.serve("/header", headers={"Refresh": f"0; url={target}"}),
        site.serve("/meta", f"<meta http-equiv=refresh content=\"1;URL='{target}'\"><p>Redirecting…"),
    ]


async def test_every_kind_of_redirect_is_followed(site, read):
    for link in redirects_to(site, site.serve("/page", PAGE)):
        assert (await read(link)).url == f"{site.url}/page"
    target = site.serve("/Moore's_law", PAGE)
    assert (await read(site.serve("/", headers={"Refresh": f"0;{target}"}))).url == target


async def test_every_kind_of_redirect_is_guarded(site, other_site, read):
    for link in redirects_to(site, other_site.serve("/", PAGE)):
        assert (await read(link)).reason == "private_address"
    assert other_site.connections == 0


async def test_a_refresh_is_relative_to_the_base(site, read):
    target = site.serve("/new/page", PAGE)
    assert (
        await read(site.serve("/", "<base href=/new/><meta http-equiv=refresh content=0;page>"))
    ).url == target


@pytest.mark.parametrize(
    "notice",
    [
        "",
        "One moment.",
        "Our pages have a new home since the spring, with all the timetables that you know. " * 2
        + "<a href=/page>Go there</a>.",
    ],
)
async def test_a_late_refresh_is_followed_from_a_mere_notice(site, read, notice):
    target = site.serve("/page", PAGE)
    assert (
        await read(site.serve("/", f"<meta http-equiv=refresh content='5;/page'><p>{notice}"))
    ).url == target


async def test_a_late_refresh_in_a_header_leaves_a_page_with_text(site, read):
    assert FACT in (await read(site.serve("/", PAGE, headers={"Refresh": "10; url=/next"}))).markdown


async def test_the_one_frame_of_a_page_is_read_within_its_site_for_one_hop(site, other_site, read):
    def framing(path, source):
        return site.serve(
            path, f"<title>Diary</title><iframe src='{source}' width=100% height=100%></iframe>"
        )

    site.serve("/post", PAGE)
    page = await read(framing("/a", "post"))
    assert (page.url, page.title, FACT in page.markdown) == (f"{site.url}/a", "Diary", True)
    assert (await read(framing("/b", "/a"))).reason == "no_text"
    assert (await read(framing("/c", f"http://localhost:{site.port}/post"))).reason == "no_text"
    assert (await read(framing("/d", other_site.serve("/", PAGE)))).reason == "private_address"
    assert (site.targets.count("/post"), other_site.connections) == (1, 0)


@pytest.mark.parametrize(
    "content", ["300", "5; url=/", "5; url=/next", "900; url=/logout", "0; url=app://open"]
)
async def test_a_refresh_that_is_no_redirect_leaves_the_page(site, read, content):
    page = PAGE.replace("<head>", f'<head><meta http-equiv=refresh content="{content}">')
    assert FACT in (await read(site.serve("/", page))).markdown
    assert site.targets == ["/"]


async def test_bad_redirects_have_their_reasons(site, read):
    assert "loop" in (await read(site.redirect("/loop", "/loop"))).detail
    assert (await read(site.redirect("/file", "file:///etc/hosts"))).reason == "not_http"
    assert (await read(site.redirect("/broken", "http://[bad"))).reason == "site_error"
    refusal = await read(site.redirect("/away", "http://elsewhere.example/"), redirect_hosts="")
    assert (refusal.reason, "elsewhere.example" in refusal.detail) == ("not_allowed", True)


async def test_a_public_page_cannot_redirect_to_an_allowed_private_host(site, read, monkeypatch):
    """::1 plays the public server."""
    judge = guard.judge_address
    monkeypatch.setattr(
        guard, "judge_address", lambda ip: AddressVerdict.PUBLIC if ip.version == 6 else judge(ip)
    )
    with Site("::1") as public:
        assert FACT in (await read(public.serve("/page", PAGE))).markdown
        for link in redirects_to(public, site.serve("/", PAGE)):
            assert (await read(link)).reason == "private_address"
    assert site.connections == 0


async def test_only_the_judged_address_is_dialled(site, read):
    resolver = FakeResolver({"xn--bcher-kva.example": ["127.0.0.1", "::1"]})
    site.serve("/page", PAGE)
    site.serve("/", status=302, headers={"Location": "/page", "Connection": "close"})
    page = await read(f"http://bücher.example:{site.port}/", Network(look_up=resolver))
    assert FACT in page.markdown
    assert resolver.lookups == ["xn--bcher-kva.example"]
    assert site.hits[1].headers["Host"] == f"xn--bcher-kva.example:{site.port}"


async def test_a_name_that_only_the_proxy_knows_is_read_through_it(site, other_site, read):
    proxy, resolver = other_site, FakeResolver({"127.0.0.1": ["127.0.0.1"], "direct.example": ["127.0.0.1"]})
    proxy.serve("/page", PAGE)
    site.serve("/page", PAGE)
    network = Network(
        proxies={"http": f"http://me:key@{proxy.authority}"},
        no_proxy=parse_hosts("direct.example", subdomains=True),
        look_up=resolver,
    )
    for link in ("http://far.example/page", f"http://direct.example:{site.port}/page"):
        assert FACT in (await read(link, network)).markdown
    assert [hit.headers["Host"] for hit in proxy.hits] == ["far.example"]
    assert "Proxy-Authorization" in proxy.hits[0].headers
    assert "Proxy-Authorization" not in site.hits[0].headers


@pytest.mark.parametrize("fault", [None, "expired", "another address", "incomplete"])
async def test_certificate_faults_are_named_and_never_bypassed(read, tmp_path, fault):
    root = trustme.CA()
    issuer = root.create_child_ca()
    expiry = {"not_before": datetime(2020, 1, 1, tzinfo=UTC), "not_after": datetime(2021, 1, 1, tzinfo=UTC)}
    name = "example.org" if fault == "another address" else "127.0.0.1"
    certificate = issuer.issue_cert(name, **(expiry if fault == "expired" else {}))
    chain = certificate.cert_chain_pems[: 1 if fault == "incomplete" else None]
    (tmp_path / "chain.pem").write_bytes(
        b"".join(pem.bytes() for pem in [certificate.private_key_pem, *chain])
    )
    root.cert_pem.write_to_path(tmp_path / "root.pem")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "chain.pem")
    with Site(tls=tls) as secure:
        network = Network(ca_file=str(tmp_path / "root.pem"))
        result = await read(secure.serve("/", PAGE), network, allowed_private_hosts=secure.authority)
        await asyncio.sleep(0.05)  # Lets both ends finish closing their TLS streams.
    if fault:
        assert (result.reason, secure.hits, secure.connections) == ("site_error", [], 1)
        assert "certificate" in result.detail
        assert fault in result.detail
    else:
        assert isinstance(result, Page)
