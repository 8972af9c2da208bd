"""The stages that choose blocks, each without the others."""

import zlib

import numpy as np
import pytest

from webpage_assistant.cleaning.blocks.splitting import split_blocks
from webpage_assistant.cleaning.cleaner import clean, shipped_scorer
from webpage_assistant.cleaning.parsing.metadata import read_metadata
from webpage_assistant.cleaning.parsing.parser import parse_document
from webpage_assistant.cleaning.scoring.evidence import gather_evidence
from webpage_assistant.cleaning.scoring.features import named_features
from webpage_assistant.cleaning.scoring.scorer import LEAF_UNIT, Forest
from webpage_assistant.cleaning.scoring.weights import FEATURE_NAMES_CRC
from webpage_assistant.cleaning.selection.rules import best_expected_set, select_blocks

SENTENCE = "The harbour was dredged, widened, and lit in the same year."
# Enough kinds of element that a page counts as built from a template, and the scorer decides.
MENU = "".join(f'<li class="item-{n}"><a class="link-{n}" href="/{n}">Menu {n}</a></li>' for n in range(60))


def evidence_of(html):
    document = parse_document(html)
    return gather_evidence(split_blocks(document), read_metadata(document))


def container_scores(html):
    evidence = evidence_of(html)
    return {name: evidence.readability.container[element] for element, name in evidence.blocks.document.ids}


def test_readability_gives_a_paragraph_points_for_commas_and_length():
    evidence = evidence_of(f"<p>Too short, this.</p><p>{SENTENCE}</p><p>{'word ' * 200}</p>")
    assert evidence.readability.paragraph.tolist() == [0, 3, 4]


def test_readability_passes_points_up_in_falling_shares():
    scores = container_scores(f'<section id="c"><section id="b"><section id="a"><p>{SENTENCE}</p>')
    assert scores == pytest.approx({"a": 3, "b": 1.5, "c": 0.5})


def test_readability_weighs_names_and_links():
    scores = container_scores(
        f'<div id="story"><p>{SENTENCE}</p></div><div id="sidebar"><p>{SENTENCE}</p></div>'
        f'<div id="half"><p>{SENTENCE}</p><p><a href="/">{SENTENCE}</a></p></div>'
    )
    assert scores == pytest.approx({"story": 33, "sidebar": -17, "half": 5.5})


def test_readability_chooses_the_best_container_and_its_worthy_siblings():
    paragraph = f"<p>{SENTENCE}</p>"
    evidence = evidence_of(
        f'<div class="post">{paragraph * 3}</div><div>{paragraph * 2}</div><div>Share</div>'
    )
    assert evidence.readability.chosen.tolist() == [True] * 5 + [False]


def test_a_forest_finds_the_leaf_that_its_tests_lead_to():
    # If feature 0 is at most 5, leaf 0. Otherwise leaf 1 if feature 1 is at most -3, and else leaf 2.
    forest = Forest(
        feature=np.array([[0], [1]], np.uint8),
        threshold=np.array([[5], [-3]], np.int8),
        struck_leaves=np.array([[0b001], [0b010]], np.uint16),
        leaves=np.array([[10, 20, 30] + [0] * 13], np.int16),
    )
    features = np.array([[5, 6, 6], [9, -3, -2]], np.int8)
    assert (forest.odds(features) / LEAF_UNIT).tolist() == [10, 20, 30]


def test_the_shipped_weights_were_trained_on_these_features():
    scorer, evidence = shipped_scorer(), evidence_of(f"<p>{SENTENCE}</p>")
    names = [name for name, _ in named_features(evidence, scorer.lexicon.score(evidence))]
    assert len(set(names)) == len(names)
    assert zlib.crc32(str(names).encode()) == FEATURE_NAMES_CRC


@pytest.mark.parametrize(
    ("chances", "kept"), [([0.9, 0.5, 0.1], [True, True, False]), ([0.2, 0.19, 0.0], [True, True, False])]
)
def test_the_best_set_is_relative_to_the_page(chances, kept):
    assert best_expected_set(np.array(chances), np.ones(3)).tolist() == kept


@pytest.mark.parametrize(
    "sentence",
    [
        SENTENCE,
        "Satama ruopattiin, levennettiin ja valaistiin samana vuonna.",
        "Гавань углубили, расширили и осветили в том же году.",
        "港口在同一年完成了疏浚、拓宽和照明工程。",
        "تم تعميق الميناء وتوسيعه وإنارته في العام نفسه.",
        "ท่าเรือได้รับการขุดลอก ขยาย และติดตั้งไฟในปีเดียวกัน",
    ],
)
def test_the_scorer_finds_an_article_among_unmarked_links_in_any_script(sentence):
    paragraphs = [f"{number} {sentence} {sentence}" for number in range(5)]
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    page = clean(f"<ul>{MENU}</ul><div><h1>1901</h1>{body}</div><ul>{MENU}</ul>", "https://site.example/")
    assert page.markdown.split("\n\n") == ["# 1901", *paragraphs]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<ul><li>+ A long first item</li><li>Second</li></ul><p>No</p>", ["+ A long first item", "Second"]),
        ("<p>No</p><h2>Sizes</h2><p>+ Text</p>", ["Sizes", "+ Text"]),
        ("<h1>Title</h1><p>No</p><p>No</p><p>+ Text</p>", ["Title", "+ Text"]),
        ("<div><p>+ Run:</p><pre>make</pre></div>", ["+ Run:", "make"]),
        (
            "<div><table><tr><th>A<td>1<tr><th>B<td>2<tr><th>C<td>3</table><p>+ Isle<p>+ Rock</div>",
            ["A1B2C3", "+ Isle", "+ Rock"],
        ),
        ("<p>$a$<p>+ So<p>$x^2$<p>(1)<p>\\[y\\]<p>No, not this", ["+ So", "$x^2$", "(1)", "\\[y\\]"]),
        ("<div><h3>Pro</h3><p>No</p><p>No</p><p>90 kr</p><p>+ All</p></div>", ["Pro", "90 kr", "+ All"]),
        (
            '<div><div class="author">ann</div><p>No</p><p>No</p><p>+ Why?</p></div>'
            '<div><div><a href="/u/bob">bob</a></div><p>No</p><p>No</p><p>+ Rust.</p></div>',
            ["ann", "+ Why?", "bob", "+ Rust."],
        ),
    ],
    ids=["list", "heading", "title", "listing", "infobox", "formulas", "price", "authors"],
)
def test_structure_survives_the_scorer(html, expected):
    """The scorer here likes only the blocks that start with a plus."""
    evidence = evidence_of(f"<ul>{MENU}</ul>{html}")
    texts = np.array(evidence.blocks.openings)
    assert texts[select_blocks(evidence, np.char.startswith(texts, "+") * 1.0)].tolist() == expected


@pytest.mark.parametrize(
    ("head", "paragraphs", "chance", "is_kept"),
    [
        ("", 8, 0.65, False),
        ("", 8, 0.95, True),
        ("", 2, 0.65, True),
        ('<i itemtype="https://schema.org/DiscussionForumPosting"></i>', 8, 0.65, True),
    ],
    ids=["article", "sure", "short question", "marked as a thread"],
)
def test_doubtful_comments_leave_an_article_and_stay_in_a_thread(head, paragraphs, chance, is_kept):
    text = "".join(f"<p>{number} {SENTENCE * 3}</p>" for number in range(paragraphs))
    comments = "".join(f"<div><p>+ {number} {SENTENCE * 3}</p></div>" for number in range(20))
    evidence = evidence_of(
        f'{head}<ul>{MENU}</ul><article>{text}</article><div id="comments">{comments}</div>'
    )
    is_comment = np.char.startswith(evidence.blocks.openings, "+")
    kept = select_blocks(evidence, np.where(is_comment, chance, evidence.blocks.link_size == 0))
    assert kept[is_comment].tolist() == [is_kept] * 20


def test_a_template_loses_second_copies_of_long_paragraphs_only():
    long = SENTENCE * 6
    texts = [f"{long} One.", "Short.", f"{long} Two.", "Short.", f"{long} One."]
    evidence = evidence_of(f"<ul>{MENU}</ul>" + "".join(f"<p>{text}</p>" for text in texts))
    kept = select_blocks(evidence, (evidence.blocks.link_size == 0) * 1.0)
    assert kept[-5:].tolist() == [True, True, True, True, False]


def test_a_template_loses_a_heading_that_echoes_the_one_before():
    evidence = evidence_of(f"<ul>{MENU}</ul><h3>Oar</h3><h3>Oar</h3><p>Yes</p><p>Yes</p><h3>Oar</h3>")
    kept = select_blocks(evidence, (evidence.blocks.link_size == 0) * 1.0)
    assert kept[-5:].tolist() == [True, False, True, True, True]
