"""Compares the cleaner with its peers: `python -m benchmarks.cleaning FOLDER`.

Our scores are cross-validated by site: each page goes from bytes to Markdown through a scorer that
was trained, word weights included, without any page of its site.
"""

import argparse
import json
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from benchmarks.corpora import snippet_counts, snippet_scores, word_scores
from benchmarks.facts import print_answers, print_authorship
from benchmarks.tables import table
from training.corpora import SnippetPage, WcxbPage
from training.examples import load_examples
from training.train import fit_scorer, foreign
from webpage_assistant.cleaning.cleaner import Examined, clean, examine
from webpage_assistant.text.decoding import decode_text

FOLDS = 5
TIMING_ROUNDS = 3
CorpusPage = WcxbPage | SnippetPage
Cleaner = Callable[[str, str], str]

# readability-lxml needs an older chardet than the cleaner does, so it runs in another environment.
READABILITY_SCRIPT = """
import json, sys, lxml.html, readability
for line in sys.stdin:
    try:
        text = " ".join(lxml.html.fromstring(readability.Document(json.loads(line)).summary()).itertext())
    except (ValueError, lxml.etree.LxmlError):
        text = ""
    print(json.dumps(text))
"""


def cross_validate(folder: Path) -> tuple[list[CorpusPage], list[Examined], list[Examined]]:
    """The pages, their results, and their results as if the scorer knew no word of their language."""
    examples = load_examples(folder)
    pages, results, foreign_results = [], [], []
    for fold in range(FOLDS):
        scorer = fit_scorer([example for example in examples if example.fold(FOLDS) != fold])
        stranger = replace(scorer, lexicon=foreign(scorer.lexicon, 1))
        for page in (example.page for example in examples if example.fold(FOLDS) == fold):
            pages.append(page)
            results.append(examine(page.html, page.url, scorer=scorer))
            foreign_results.append(examine(page.html, page.url, scorer=stranger))
    return pages, results, foreign_results


def installed_peers() -> dict[str, Cleaner]:
    import trafilatura

    peers = {
        "trafilatura": lambda html, url: trafilatura.extract(html, url=url, output_format="markdown") or ""
    }
    if find_spec("rs_trafilatura"):  # It has wheels for Python 3.12 only.
        import rs_trafilatura

        peers["rs-trafilatura"] = lambda html, url: rs_trafilatura.extract(html, url=url).main_content or ""
    return peers


def readability_texts(python: Path, documents: list[str]) -> list[str]:
    lines = "\n".join(map(json.dumps, documents))
    command = [python, "-c", READABILITY_SCRIPT]
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    return list(map(json.loads, done.stdout.splitlines()))


def as_markdown(text: str) -> str:
    """Plain text in a code block, so that rendering loses none of it."""
    return f"{'~' * 200}\n{text}\n{'~' * 200}"


def print_accuracy(pages: list[CorpusPage], outputs: dict[str, list[str]]) -> None:
    types = sorted({page.page_type for page in pages if isinstance(page, WcxbPage)})
    rows: list[list[object]] = []
    for name, markdowns in outputs.items():
        scores, snippets = defaultdict(list), []
        for page, markdown in zip(pages, markdowns, strict=True):
            if isinstance(page, WcxbPage):
                scores[page.page_type].append(word_scores(markdown, page.main_content))
            else:
                snippets.append(snippet_counts(markdown, page))
        precision, recall, f1 = np.concatenate(list(scores.values())).mean(axis=0)
        by_type = [np.mean(scores[page_type], axis=0)[2] for page_type in types]
        rows.append([name, f1, precision, recall, *by_type, snippet_scores(snippets)[2]])
    table("Accuracy", ["Cleaner", "F1", "Precision", "Recall", *types, "Multilingual F"], rows)


def print_wrong_refusals(pages: list[CorpusPage], results: list[Examined]) -> None:
    pairs = zip(pages, results, strict=True)
    readable = [result for page, result in pairs if isinstance(page, WcxbPage) and page.main_content]
    wrong = [result for result in readable if result.barrier or not result.page.markdown]
    share = len(wrong) / len(readable)
    print(f"\nRefused, missing or empty: {len(wrong)} of {len(readable)} pages ({share:.2%})")
    for result in wrong:
        print("-", result.page.url, result.barrier.wording if result.barrier else "empty")


def cpu_milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def print_speed(documents: list[tuple[str, str]], peers: dict[str, Cleaner]) -> None:
    """The cleaners take turns page by page, so that they meet the same load on the machine."""
    cleaners = {"ours": clean, **peers}
    times = [
        [[cpu_milliseconds(partial(cleaner, *page)) for cleaner in cleaners.values()] for page in documents]
        for _ in range(TIMING_ROUNDS)
    ]
    means = np.median(np.mean(times, axis=1), axis=0)
    rows = [
        [name, f"{mean:.1f}", f"{means[0] / mean:.2f}"] for name, mean in zip(cleaners, means, strict=True)
    ]
    table("Speed", ["Cleaner", "Mean CPU ms a page", "Ours as a share"], rows)


def print_growth() -> None:
    section = '<section><h2>Part {0}</h2><p>Text of part {0}, with <a href="/{0}">a link</a>.</p></section>'
    row = "<tr><td>Item {0}</td><td>{0}.50</td><td>In stock</td><td><a href='/{0}'>More</a></td></tr>"
    shapes = {"sections": ("<main>", section, 3000), "table rows": ("<table>", row, 1000)}
    rows = []
    for name, (opening, unit, count) in shapes.items():
        sizes = (opening + "".join(map(unit.format, range(number))) for number in (count, 10 * count))
        small, large = (
            min(cpu_milliseconds(partial(clean, html, "https://example.org/")) for _ in range(TIMING_ROUNDS))
            for html in sizes
        )
        rows.append([f"{count:,} {name}", f"{small:.0f}", f"{large:.0f}", f"{large / small:.1f}"])
    table("Growth", ["Page", "CPU ms", "Ten times as many", "Ratio"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds wcxb/ and multilingual/")
    parser.add_argument("--readability-python", type=Path, help="a Python that has readability-lxml")
    options = parser.parse_args()
    pages, results, foreign_results = cross_validate(options.folder)
    documents = [(decode_text(page.html, None), page.url) for page in pages]
    peers = installed_peers()
    outputs = {
        "ours": [result.page.markdown for result in results],
        "ours, language unknown": [result.page.markdown for result in foreign_results],
    }
    for name, peer in peers.items():
        texts = [peer(*document) for document in documents]
        outputs[name] = texts if name == "trafilatura" else list(map(as_markdown, texts))
    if options.readability_python:
        texts = readability_texts(options.readability_python, [html for html, _ in documents])
        outputs["readability-lxml"] = list(map(as_markdown, texts))
    print_accuracy(pages, outputs)
    print_wrong_refusals(pages, results)
    cleaned = {page: result.page for page, result in zip(pages, results, strict=True)}
    print_answers(options.folder, cleaned.__getitem__)
    print_authorship(options.folder, cleaned.__getitem__)
    print_speed(
        [pair for pair, page in zip(documents, pages, strict=True) if isinstance(page, WcxbPage)], peers
    )
    print_growth()


if __name__ == "__main__":
    main()
