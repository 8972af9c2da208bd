import pytest
from hypothesis import given
from hypothesis import strategies as st

from webpage_assistant import UnreadableError, find_links
from webpage_assistant.links.address import page_key, parse_address, shown_address
from webpage_assistant.links.finder import TypedLink, scan_links, schemeless_addresses, without_links

W = "https://example.org/wiki"
A, B = "https://example.org/a", "http://example.net/b?x=1&y=2"


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (f"See {A}.", [A]),
        (f"{B} then {A} and {B} again", [B, A]),
        (f"请看{A}，然后看{B}。", [A, B]),
        (f"看看{A}这个页面", [A]),
        (f"（{A}）「{B}」", [A, B]),
        (f"{A}를 요약해줘", [A]),
        ("https://zh.example.org/wiki/C语言 是什么", ["https://zh.example.org/wiki/C语言"]),
        (f"{A}/Bose–Einstein – or {A}/2024年报告.html", [f"{A}/Bose–Einstein", f"{A}/2024年报告.html"]),
        ("https://example.org/北京2008年", ["https://example.org/北京2008年"]),
        ("https://example.org/статья, да", ["https://example.org/статья"]),
        (f"**{A}**, *{B}*", [A, B]),
        (f"_{A}_ ~~{B}~~", [A, B]),
        (f"{A}_ is odd", [f"{A}_"]),
        (f"({A}_(film))", [f"{A}_(film)"]),
        (f"{A}?tags[]=1", [f"{A}?tags[]=1"]),
        (f"{A},{B};www.example.com", [A, B, "www.example.com"]),
        (f"{A}/1,2,3", [f"{A}/1,2,3"]),
        (f"[text]({A}) [{B}]({B} 'title')", [A, B]),
        (f'<{A}> "{B}"', [A, B]),
        (f"'{A}', or {A}/Moore's_law", [A, f"{A}/Moore's_law"]),
        (f"|{A}|{B}|", [A, B]),
        (f"`{A}`", [A]),
        (f"{A}\u200b\r\n{B}\u00a0next", [A, B]),
        (f"{A}👍 {B}…", [A, B]),
        (f"see:{A} and{B}", [A, B]),
        (f"https://archive.example/web/2020/{A}", [f"https://archive.example/web/2020/{A}"]),
        ("HTTPS://EXAMPLE.ORG/A!", ["HTTPS://EXAMPLE.ORG/A"]),
        ("http://[::1]:8080/x.", ["http://[::1]:8080/x"]),
        ("ftp://example.org/f file:///etc/hosts", ["ftp://example.org/f", "file:///etc/hosts"]),
        ("http://exa%mple http://example.org:99999/", ["http://exa%mple", "http://example.org:99999/"]),
        ("main.py, example.org, me@www.example.org, awww.nice.one, www.", []),
        ("Addresses start with https:// or http://.", []),
        (f"```\n{A}\n```\n{B}", [B]),
        (f"````md\r\n```\r\n{A}\r\n```\r\n````\r\n{B}", [B]),
        (f"{B}\n~~~\n{A}", [B]),
        (f"```{A}``` is inline", [A]),
    ],
)
def test_links_are_found_as_meant(text, links):
    assert find_links(text) == links


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        (f"{A} is it", [A]),
        (f"Read {A}. Then answer", [A, f"{A}."]),
        (f"{W}/Paris. How big is it?", [f"{W}/Paris", f"{W}/Paris."]),
        (f"{W}/Apple_Inc. Who founded it?", [f"{W}/Apple_Inc.", f"{W}/Apple_Inc"]),
        (f"{W}/Yahoo! and more", [f"{W}/Yahoo!", f"{W}/Yahoo"]),
        (f"{W}/A* in short", [f"{W}/A*", f"{W}/A"]),
        (f"*see {W}/A* in short", [f"{W}/A"]),
        (f"[it]({A}!) is", [f"{A}!", A]),
        (f"{A}'s price", [f"{A}'s", A]),
        (f"<{A}|the label>", [A]),
        (f"{A}?f=a|b", [f"{A}?f=a|b"]),
        (f"{A}#top.", [f"{A}#top"]),
        ("https://example.org. Or", ["https://example.org"]),
        ("https://example.org/a/. Or", ["https://example.org/a/"]),
    ],
)
def test_a_doubtful_last_mark_gives_both_spellings(text, spellings):
    assert scan_links(text) == [TypedLink(spellings[0], tuple(spellings[1:]))]


def test_a_link_that_starts_another_leaves_no_words_behind():
    assert without_links(f"Compare {A} with {A}/winter-fares.").split() == ["Compare", "with", "."]


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        ("What does example.org/prices say?", ["example.org/prices"]),
        (
            "(docs.rs/serde), shop.example.co.uk:8443/a?b=1.",
            ["docs.rs/serde", "shop.example.co.uk:8443/a?b=1"],
        ),
        ("看看example.org/prices这个页面", ["example.org/prices"]),
        (f"{A}/example.net/b and www.example.org/c", []),
        ("src/main.py, ./a.io/b, /etc/site.com/conf, main.py/util.py, node.js/react, ASP.NET/Core", []),
        ("example.org, and/or 3.5/10, e.g./i.e., ann@example.org/bob, package.json/yarn.lock", []),
        ("```\nexample.org/prices\n```", []),
    ],
)
def test_an_address_without_its_scheme_is_noticed(text, addresses):
    assert schemeless_addresses(text) == addresses


@pytest.mark.parametrize(
    ("link", "address"),
    [
        ("www.Example.org", "https://www.example.org/"),
        ("HTTP://Example.ORG.:80/A", "http://example.org/A"),
        ("https://bücher.example/größe?q=ü", "https://xn--bcher-kva.example/gr%C3%B6%C3%9Fe?q=%C3%BC"),
        ("https://faß.example", "https://xn--fa-hia.example/"),
        ("https://example.org/a%2Fb?s=%27%2f+", "https://example.org/a%2Fb?s=%27%2f+"),
        ("https://example.org/a/./b/../c", "https://example.org/a/c"),
        ("https://user:secret@example.org/", "https://example.org/"),
        ("https://example.org\\@10.0.0.1/", "https://example.org/@10.0.0.1/"),
        ("http://[2001:DB8:0::1]:81", "http://[2001:db8::1]:81/"),
    ],
)
def test_addresses_are_what_a_browser_would_open(link, address):
    assert str(parse_address(link)) == address


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        *[(link, "not_http") for link in ("ftp://example.org", "file:///etc/hosts", "javascript:alert(1)")],
        *[
            (link, "invalid_address")
            for link in (
                *("", "example.org", "http://", "http:///path", "http://a..b/", "http://exa mple.org"),
                *("http://example.org:99999", "http://example.org:x", "http://[::1", "http://1.2.3.4.5"),
                *("http://999.1.1.1", "http://[fe80::1%25eth0]/", "https://example.org/" + "a" * 8000),
            )
        ],
    ],
)
def test_bad_links_get_their_reason(link, reason):
    with pytest.raises(UnreadableError) as refusal:
        parse_address(link)
    assert refusal.value.reason == reason


@pytest.mark.parametrize("password", ["secret", "sec@ret", "sec/ret", "sec#ret", "sec?ret"])
@pytest.mark.parametrize("scheme", ["https", "ftp"])
def test_passwords_are_never_shown(scheme, password):
    assert shown_address(f"{scheme}://ann:{password}@example.org/p") == f"{scheme}://example.org/p"


def test_a_later_at_sign_does_not_hide_the_host():
    assert shown_address("https://ann:secret@example.org/@bob") == "https://example.org/@bob"


@pytest.mark.parametrize(
    "link",
    [
        "https://example.org:8443/@ann/1",
        "www.example.org/?to=ftp://a@b",
        "https://example.org?at=12:30&to=a@b.example",
    ],
)
def test_an_at_sign_after_the_host_is_not_a_password(link):
    assert shown_address(link) == link


def test_a_fragment_names_the_same_page_unless_it_is_a_route():
    assert page_key(f"{A}#top") == page_key(A) != page_key(f"{A}#/settings")


pieces = st.sampled_from(
    ["http://", "https://", "www.", "a.org", "/", *"()[]<>*_`'\",.:@#?% \n\\", "```", "中", "é"]
)


@given(st.lists(pieces | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_gives_links_that_stand_in_it_and_parse_or_are_refused(text):
    links = find_links(text)
    assert len(set(links)) == len(links)
    for link in links:
        assert link in text
        assert not set(shown_address(link)) & set("`<> \n\0")
        try:
            address = parse_address(link)
        except UnreadableError:
            continue
        assert parse_address(str(address)) == address
        assert address.user is None
