"""What a page costs in the prompt, and how much of its main text gets there, beside stock `#`."""

from pathlib import Path
from statistics import mean, median

from benchmarks.corpora import word_scores
from benchmarks.rig import CorpusSite, workbench_for
from benchmarks.tables import table
from training.corpora import wcxb_pages
from webpage_assistant import clean, excerpt
from webpage_assistant.command.errors import CommandError
from webpage_assistant.excerpting.tokens import estimate_tokens


def main(folder: Path) -> None:
    pages = [page for page in wcxb_pages(folder) if page.main_content]
    results: dict[str, list[tuple[int, float, float]]] = {}
    with CorpusSite([page.html for page in pages]) as site, workbench_for("") as host:
        for number, page in enumerate(pages):
            try:
                stock = host.admin.call(
                    "/api/v1/retrieval/process/url?process=false", {"url": site.link(number)}
                )
            except CommandError:
                continue
            ours = clean(page.html, page.url)
            # Without its indentation, which would make the scorer read it as Markdown code.
            stock_words = " ".join(stock["content"].replace("<", " ").split())
            for name, sent, scored in (
                ("Stock `#`", stock["content"], stock_words),
                ("Ours, whole page", ours.markdown, ours.markdown),
                ("Ours, at the default limit", excerpt(ours).text, excerpt(ours).text),
            ):
                precision, recall, _ = word_scores(scored, page.main_content)
                results.setdefault(name, []).append((estimate_tokens(sent), recall, precision))
    rows = []
    for name, measured in results.items():
        tokens, recalls, precisions = zip(*measured, strict=True)
        rows.append(
            [
                name,
                f"{mean(tokens):,.0f}",
                f"{median(tokens):,.0f}",
                f"{mean(recalls):.3f}",
                f"{mean(precisions):.3f}",
            ]
        )
    table(
        f"Prompt tokens, {len(tokens):,} pages",
        ["Text", "Mean tokens", "Median tokens", "Recall", "Precision"],
        rows,
    )
