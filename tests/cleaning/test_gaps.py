"""Pages that are only a part of themselves, or whose text is somewhere else."""

import json

import pytest

from webpage_assistant.cleaning.cleaner import clean, examine
from webpage_assistant.results import Gap

SITE = "https://site.example"
PARAGRAPH = "<p>" + "The trust met on Tuesday, and talked about fares until late in the night. " * 3 + "</p>"
PAID = '<script type="application/ld+json">{"isAccessibleForFree": "False"}</script>'
STORY = (
    "The lease was signed in March, after a long winter of talks with the yard. " * 5 + "It runs five years."
)


@pytest.mark.parametrize(
    ("html", "is_teaser"),
    [
        (PAID + PARAGRAPH * 6, True),
        (PARAGRAPH * 30 + "<h2>This post is for paid subscribers</h2>", True),
        (PARAGRAPH * 6 + "<div role=dialog>Cet article est réservé aux abonnés</div>", True),
        (PAID + PARAGRAPH * 30, False),
        (PARAGRAPH * 30 + "<p>Already a subscriber? Sign in.</p>", False),
        (PARAGRAPH * 6 + "<p>Nobody likes “Subscribe to continue reading”.</p>", False),
    ],
)
def test_teasers(html, is_teaser):
    examined = examine(f"<h1>Fares</h1>{html}", SITE)
    assert examined.barrier is None
    assert examined.page.markdown.startswith("# Fares\n\nPaywall: ") == is_teaser
    assert (Gap.PAYWALL in examined.page.gaps) == is_teaser


@pytest.mark.parametrize(
    ("path", "html", "following"),
    [
        ("/t", '<link rel=next href="/t?page=2">', "/t?page=2"),
        ("/t/page-2", '<a href="/t">1</a><a href="/t/page-9">9</a><a href="/t/page-3">3</a>', "/t/page-3"),
        ("/view?t=7", '<a href="/view?t=7&start=25">Weiter</a>', "/view?t=7&start=25"),
        ("/story/", '<a href="/story/2/">2</a>', "/story/2/"),
        ("/t?page=3", '<a href="/t?page=2">2</a>', None),
        ("/story", '<link rel=next href="/another-story">', None),
        ("/?p=7", '<link rel=next href="/?p=8">', None),
        ("/issues/7", '<a rel=next href="/issues/8">Next</a>', None),
        ("/story", '<a href="/other?page=2">2</a>', None),
    ],
)
def test_next_page(path, html, following):
    page = clean(f"{PARAGRAPH}<nav>{html}</nav>", SITE + path)
    lines = [line.split()[2] for line in page.markdown.split("\n") if line.startswith("Next page: ")]
    assert (lines, page.gaps) == (([SITE + following], {Gap.NEXT_PAGE}) if following else ([], set()))


def with_data(data, opening='<script type="application/json">'):
    source = json.dumps(data).replace("<", "\\u003c")
    return (
        f"<title>A second ferry</title><h1>A second ferry</h1><div id=root></div>{opening}{source}</script>"
    )


@pytest.mark.parametrize(
    "html",
    [
        with_data({"post": {"title": "A second ferry", "html": f"<p>{STORY}</p><p hidden>Unseen.</p>"}}),
        with_data({"articleBody": STORY}, '<script type="application/ld+json">'),
        with_data({"title": "A second ferry", "body": STORY}, "<script>window.__STATE__ = "),
        with_data({"title": "A second ferry", "body": {"content": [{"content": [{"value": STORY}]}]}}),
    ],
)
def test_a_body_that_is_only_in_the_page_s_data(html):
    examined = examine(html, SITE)
    assert (examined.page.markdown, examined.needs_script) == (f"# A second ferry\n\n{STORY}", False)


@pytest.mark.parametrize(
    "html",
    [
        with_data({"related": [{"title": "Dredging starts", "body": STORY}]}),
        with_data({"title": "A second ferry", "body": STORY}) + PAID,
    ],
)
def test_other_and_withheld_bodies_are_left_there(html):
    assert "lease" not in clean(html, SITE).markdown


def test_a_body_that_is_shown_is_not_taken_twice():
    html = (
        with_data({"title": "A second ferry", "body": STORY}) + f"<p>{STORY}</p><p>Updated by the desk.</p>"
    )
    assert clean(html, SITE).markdown == f"# A second ferry\n\n{STORY}\n\nUpdated by the desk."


@pytest.mark.parametrize(
    ("html", "frame"),
    [
        ('<h1>Blog</h1><iframe src="/post"></iframe>', "/post"),
        ('<frameset><frame name=menu src="/m"><frame name=main src="/post"></frameset>', "/post"),
        ('<iframe src="/post"></iframe><iframe src="/count" width=0></iframe><script></script>', "/post"),
        ('<iframe src="/a"></iframe><iframe src="/b"></iframe>', None),
        ('<p>Closed today.</p><iframe src="/map"></iframe>', None),
    ],
)
def test_frames(html, frame):
    assert examine(html, SITE).frame == frame
