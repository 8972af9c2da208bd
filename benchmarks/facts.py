"""How many answers to visitors' questions reach the model, and in how many tokens.

The questions are model-written and model-labelled, on pages of WCXB.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from statistics import mean

from bs4 import BeautifulSoup

from benchmarks.corpora import rendered_text
from benchmarks.tables import table
from training.corpora import WcxbPage, wcxb_pages, words_of
from webpage_assistant import Page, clean, excerpt
from webpage_assistant.excerpting.tokens import estimate_tokens
from webpage_assistant.text.decoding import decode_text

QUESTIONS = Path(__file__).with_name("questions")
# From a page and a question to what the model gets.
Source = Callable[[WcxbPage, str], str]


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def holds_answer(text: str, question: dict[str, str]) -> bool:
    """Link addresses are no part of the text as a reader sees it, so it is also compared without them."""
    answers = [letters(question[key]) for key in ("evidence", "iso") if key in question]
    return any(answer in form for form in (letters(text), letters(rendered_text(text))) for answer in answers)


@cache
def all_text(page: WcxbPage) -> str:
    """As Open WebUI's own loader takes it, with its whitespace collapsed."""
    return " ".join(BeautifulSoup(decode_text(page.html, None), "html.parser").get_text(" ").split())


@cache
def trafilatura_text(page: WcxbPage) -> str:
    import trafilatura

    html = decode_text(page.html, None)
    return trafilatura.extract(html, url=page.url, output_format="markdown", with_metadata=True) or ""


def print_answers(folder: Path, cleaned: Callable[[WcxbPage], Page]) -> None:
    for name in ("facts.jsonl", "more_facts.jsonl"):
        _print_answers(folder, cleaned, name)


def _print_answers(folder: Path, cleaned: Callable[[WcxbPage], Page], file_name: str) -> None:
    questions = list(map(json.loads, (QUESTIONS / file_name).read_text("utf-8").splitlines()))
    names = {question["page"] for question in questions}
    pages = {page.name: page for page in wcxb_pages(folder) if page.name in names}
    cleaned = cache(cleaned)
    sources: dict[str, Source] = {"All the page's text": lambda page, _: all_text(page)}
    if find_spec("trafilatura"):
        sources["trafilatura with metadata"] = lambda page, _: trafilatura_text(page)
    sources["Our main text"] = lambda page, _: excerpt(cleaned(page)).text
    sources["Ours, with side text"] = lambda page, question: excerpt(cleaned(page), focus=question).text
    kinds = Counter(question["kind"] for question in questions).most_common()
    header = ["What the model gets", "Answers in it", "Mean tokens", "Of all text"]
    header += (f"{kind} ({count})" for kind, count in kinds)
    rows = []
    whole = mean(estimate_tokens(all_text(pages[question["page"]])) for question in questions)
    for name, source in sources.items():
        found, tokens = defaultdict(list), []
        for question in questions:
            text = source(pages[question["page"]], question["question"])
            found[question["kind"]].append(holds_answer(text, question))
            tokens.append(estimate_tokens(text))
        share = sum(map(sum, found.values())) / len(questions)
        by_kind = (f"{mean(found[kind]):.0%}" for kind, _ in kinds)
        rows.append([name, f"{share:.1%}", f"{mean(tokens):,.0f}", f"{mean(tokens) / whole:.0%}", *by_kind])
    table(f"Questions in {file_name}", header, rows)


def print_authorship(folder: Path, cleaned: Callable[[WcxbPage], Page]) -> None:
    """Our opening lines against WCXB's labels. An author agrees if the names share a word."""
    counts: Counter[tuple[str, str]] = Counter()
    for page in wcxb_pages(folder):
        opening = "\n".join(cleaned(page).markdown.split("\n\n")[:2])
        author = words_of(" ".join(re.findall(r"^Author: (.*)", opening, re.M)))
        dates = re.findall(r"^(?:Published|Updated): (.*)", opening, re.M)
        for fact, ours, theirs in (
            ("Author", author, words_of(page.author)),
            ("Date", dates, page.published[:10].split()),
        ):
            if ours and theirs:
                counts[fact, "Agrees" if set(ours) & set(theirs) else "Differs"] += 1
            elif ours or theirs:
                counts[fact, "Only ours" if ours else "Only the label"] += 1
    verdicts = ("Agrees", "Differs", "Only the label", "Only ours")
    rows = ([fact, *(counts[fact, verdict] for verdict in verdicts)] for fact in ("Author", "Date"))
    table("Opening facts against WCXB's labels", ["Pages", *verdicts], rows)


def main(folder: Path) -> None:
    """The shipped scorer was trained on these pages. benchmarks.cleaning prints the same, cross-validated."""
    for report in (print_answers, print_authorship):
        report(folder, lambda page: clean(page.html, page.url))
