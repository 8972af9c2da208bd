"""How often the paragraph that answers an XQuAD question is in the excerpt, and how long choosing takes."""

import json
import time
from pathlib import Path
from statistics import median

from benchmarks.tables import table
from webpage_assistant import Page, excerpt
from webpage_assistant.excerpting.excerpts import Onward, cut_page, part_characters
from webpage_assistant.excerpting.wishes import Wish


def xquad_page(path: Path, *, with_headings: bool) -> tuple[Page, list[tuple[str, str]]]:
    """One language as a single page, and each question with the paragraph that answers it."""
    blocks, questions = [], []
    for article in json.loads(path.read_text())["data"]:
        if with_headings:
            blocks.append(f"## {article['title'].replace('_', ' ')}")
        for paragraph in article["paragraphs"]:
            text = " ".join(paragraph["context"].split())
            blocks.append(text)
            questions += [(question["question"], text) for question in paragraph["qas"]]
    return Page("https://example.org/xquad", "XQuAD", "\n\n".join(blocks)), questions


def recall(page: Page, questions: list[tuple[str, str]]) -> tuple[float, float]:
    size = part_characters(page, 2000)
    in_prompt = sum(answer in excerpt(page, focus=question).text for question, answer in questions)
    in_reply = sum(
        answer in cut_page(page, size, Wish(question), onward=Onward(size), with_opening=False).text
        for question, answer in questions
    )
    return in_prompt / len(questions), in_reply / len(questions)


def milliseconds(page: Page, question: str) -> float:
    started = time.perf_counter()
    excerpt(page, focus=question)
    return (time.perf_counter() - started) * 1000


def main(folder: Path) -> None:
    rows = []
    for path in sorted((folder / "xquad").glob("xquad.*.json")):
        for with_headings in (True, False):
            page, questions = xquad_page(path, with_headings=with_headings)
            in_prompt, in_reply = recall(page, questions)
            text = "\n\n".join([page.markdown] * 4)[:200_000]
            pages = [Page(page.url, page.title, f"{number} {text}") for number in range(9)]
            first = median(milliseconds(page, questions[0][0]) for page in pages)
            further = median(milliseconds(pages[-1], question) for question, _ in questions[::10])
            figures = f"{in_prompt:.1%}", f"{in_reply:.1%}", f"{first:.1f} ms", f"{further:.1f} ms"
            rows.append([path.suffixes[0][1:], "yes" if with_headings else "no", *figures])
    header = [
        "Language",
        "Headings",
        "In the prompt",
        "In one tool reply",
        "First question",
        "Further question",
    ]
    table("Answers found in a long page", header, rows)
