"""The author, dates and offer with which a page opens."""

import json

import pytest

from webpage_assistant.cleaning.cleaner import clean
from webpage_assistant.cleaning.parsing.dates import iso_date

TITLE = "<h1>Fares frozen</h1>"
BODY = "<p>The trust met on Tuesday, and agreed that fares will stay as they are until the spring.</p>" * 6
LABELS = ("Author: ", "Published: ", "Updated: ", "Product: ", "Price: ", "Availability: ", "Rating: ")


def facts(html):
    opening = clean(html + BODY, "https://site.example/a").markdown.split("\n\n")[:2]
    return [line for part in opening for line in part.split("\n") if line.startswith(LABELS)]


def json_ld(*entities):
    return f'<script type="application/ld+json">{json.dumps({"@graph": entities})}</script>'


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        (
            '<meta name=citation_author content="Kov, Ines"><meta name=citation_author content="Osei, Lu">'
            f'<meta name=citation_date content="2021/3/4">{TITLE}',
            ["Author: Kov, Ines; Osei, Lu", "Published: 2021-03-04"],
        ),
        (
            json_ld(
                {"@type": "BlogPosting", "author": {"@id": "#a"}, "datePublished": "2021-03-04T23:30-08:00",
                 "dateModified": "2022-01-02"},
                {"@id": "#a", "name": "Ines Kov"},
            ) + TITLE,
            ["Author: Ines Kov", "Published: 2021-03-04", "Updated: 2022-01-02"],
        ),
        (
            f'<div itemscope itemtype="https://schema.org/Article">{TITLE}<p itemprop=author>Ines Kov</p>'
            '<div itemprop=comment itemscope itemtype="https://schema.org/Comment">'
            '<meta itemprop=datePublished content="2024-01-01"></div></div>',
            ["Author: Ines Kov"],
        ),
        (f'<meta name=author content="Ines Kov"><article>{TITLE}', ["Author: Ines Kov"]),
        (f'{TITLE}<p><time datetime="2021-03-04">Thursday</time></p>', ["Published: 2021-03-04"]),
        (
            f"{TITLE}<p>By Ines Kov, Senior Editor | Published May 3, 2021 | Updated June 5, 2021</p>",
            ["Author: Ines Kov", "Published: 2021-05-03", "Updated: 2021-06-05"],
        ),
        (f"{TITLE}<p class=meta>4. März 2021 von Jo Kov</p>", ["Author: Jo Kov", "Published: 2021-03-04"]),
        (f"{TITLE}<p>作者：王明</p><p>发布时间：2021年3月4日</p>", ["Author: 王明", "Published: 2021-03-04"]),
        (
            json_ld({"@type": "Article", "author": "cms-user"}) + f"{TITLE}<p>Written by Ines Kov</p>",
            ["Author: Ines Kov"],
        ),
        (
            f'{TITLE}<div itemscope itemtype=Product><meta itemprop=name content="Fares frozen">'
            '<p itemprop=offers itemscope itemtype=Offer><meta itemprop=price content="4.50">'
            '<link itemprop=availability href="https://schema.org/SoldOut"></p></div>',
            ["Price: 4.50", "Availability: sold out"],
        ),
    ],
)  # fmt: skip
def test_the_page_s_own_facts(html, lines):
    assert facts(html) == lines


@pytest.mark.parametrize(
    "html",
    [
        f'<meta name=author content="Pixel Webdesign GmbH"><article>{TITLE}',
        f'<meta property="article:author" content="https://social.example/ines"><article>{TITLE}',
        f"{TITLE}<figure><figcaption>By Ines Kov, 3 May 2021</figcaption></figure>",
        f"{TITLE}<p>Reviewed by</p><p><a href=/author/ines>Ines Kov</a></p>",
        f"{TITLE}<p>By train or by ferry</p><p>Von Hamburg nach Kiel</p>",
        f"{TITLE}<p>Saturday 3 May 2031</p>",
        f'{TITLE}<p class="event-date"><time datetime="2031-05-03">3 May</time></p>',
        f'{TITLE}<h2><a href=/b>Other news</a></h2><p>By Jo Kov, <time datetime="2021-03-04">4 March</time>',
        f'{TITLE}{BODY}<div class=comment><p class=author>Tam Reed</p><time datetime="2021-03-04">',
        json_ld(*({"@type": "Article", "headline": f"Story {n}", "author": "Ines Kov"} for n in (1, 2)))
        + TITLE,
        json_ld({"@type": "Article", "author": "admin", "datePublished": "1970-01-01"}) + TITLE,
        json_ld({"@type": "Organization", "aggregateRating": {"ratingValue": 5}}) + TITLE,
    ],
)
def test_none_is_better_than_another_s(html):
    assert facts(html) == []


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Tue, 3rd Feb 2015", "2015-02-03"),
        ("14 juillet 2020", "2020-07-14"),
        ("2 de enero de 2020", "2020-01-02"),
        ("9 мая 2020 г.", "2020-05-09"),
        ("03.02.2020", "2020-02-03"),
        ("12/31/2020", "2020-12-31"),
        ("03/02/2020", ""),
        ("30 February 2020", ""),
    ],
)
def test_dates(text, day):
    assert iso_date(text) == day
