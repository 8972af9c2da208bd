import pytest

from webpage_assistant.results import Gap, Layout

RSS = """
<?xml version="1.0" encoding="ISO-8859-1"?>
<rss xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel><title>Quay & Café&nbsp;notes</title>
<item><title>Fares &lt; 5 [new]</title><link>/fares?utm_source=rss</link><dc:creator>Ann</dc:creator>
<pubDate>Fri, 16 Jan 2026 09:00:00 GMT</pubDate><description>Only a teaser.</description>
<content:encoded><![CDATA[<img src="a.jpg"><p>Fares &amp; tolls are frozen.</p><p hidden>UNSEEN</p>]]>
</content:encoded></item>
<item><title>Dredging</title><description>It starts in April.</description></item>
</channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Releases</title>
<entry><title type="html">Version &lt;b>2&lt;/b></title><updated>2026-02-01T10:00:00Z</updated>
<link rel="edit" href="/edit"/><link href="https://example.org/2"/><author><name>Bo</name></author>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Boats are faster.</p></div></content>
</entry></feed>"""
RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
<channel><title>Papers</title></channel><item><title>Tides</title><link>https://example.org/t</link></item>
</rdf:RDF>"""


def test_rss_lists_every_title_before_any_body(page_of):
    page = page_of("FEED", RSS.encode("latin-1"))
    assert page.title == "Quay & Café notes"
    assert page.markdown.split("\n\n")[1:] == [
        "## Entries (2)",
        "- [Fares < 5 \\[new\\]](https://example.org/fares) (2026-01-16, Ann)\n- Dredging",
        *("## Fares < 5 [new]", "2026-01-16, Ann", "Fares & tolls are frozen."),
        *("## Dredging", "It starts in April."),
    ]


@pytest.mark.parametrize("label", ["application/atom+xml", "text/xml", "text/html", "text/plain"])
async def test_atom_is_read_however_labelled(fetch, label):
    markdown = (await fetch(ATOM, label)).markdown
    assert "- [Version 2](https://example.org/2) (2026-02-01, Bo)" in markdown
    assert markdown.endswith("\n\nBoats are faster.")


def test_rss_1_is_read(page_of):
    assert page_of("FEED", RDF).markdown == "# Papers\n\n## Entries (1)\n\n- [Tides](https://example.org/t)"


@pytest.mark.parametrize("text", [ATOM.replace("</title>", "", 1), "<rss><channel/></rss>"])
def test_a_broken_or_empty_feed_passes_as_text(page_of, text):
    page = page_of("FEED", text)
    assert (page.markdown, page.layout) == (text, Layout.LINES)


def test_entities_are_never_expanded(page_of, tmp_path):
    (tmp_path / "note").write_text("LOCAL")
    doctype = f'<!DOCTYPE feed [<!ENTITY file SYSTEM "{(tmp_path / "note").as_uri()}"><!ENTITY a "SWELLS">]>'
    assert page_of("FEED", doctype + ATOM.replace("Releases", "&file; &a;")).title == "&file; &a;"


def test_without_time_for_the_bodies_the_list_is_given(page_of):
    page = page_of("FEED", RSS.encode("latin-1"), seconds=-1)
    assert ("- Dredging" in page.markdown, "April" in page.markdown) == (True, False)
    assert ("Incomplete:" in page.markdown, page.gaps) == (True, {Gap.UNFINISHED})
