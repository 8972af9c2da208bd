"""The cautious token estimate, divided by the counts of the real tokenizers in FOLDER/tokenizers."""

import gettext
import json
import random
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from statistics import median

from tokenizers import Tokenizer

from benchmarks.tables import table
from training.corpora import multilingual_pages, wcxb_pages
from webpage_assistant import clean
from webpage_assistant.excerpting.tokens import cautious_tokens

SAMPLE_CHARACTERS, PAGES = 1500, 300


def main_texts(pages: Iterable) -> Iterator[str]:
    return (clean(page.html, page.url).markdown for page in islice(pages, PAGES))


def chinese_articles(folder: Path) -> Iterator[str]:
    for article in json.loads((folder / "xquad" / "xquad.zh.json").read_bytes())["data"]:
        yield "\n\n".join(paragraph["context"] for paragraph in article["paragraphs"])


def programs_messages() -> Iterator[str]:
    """GTK's, in each language that this machine has them in."""
    for path in sorted(Path("/usr/share/locale").glob("*/LC_MESSAGES/gtk30.mo")):
        with path.open("rb") as file:
            yield "\n".join(text for key, text in gettext.GNUTranslations(file)._catalog.items() if key)


def tables_of_numbers() -> Iterator[str]:
    chance = random.Random(1)
    for _ in range(20):
        yield "\n".join(f"| {chance.getrandbits(48):x} | {chance.uniform(0, 1e5):,.2f} |" for _ in range(99))


def main(folder: Path) -> None:
    paths = sorted(folder.glob("tokenizers/*.json"))
    tokenizers = {path.stem: Tokenizer.from_file(str(path)).compile() for path in paths}
    kinds = {
        "English pages": main_texts(wcxb_pages(folder)),
        "Mostly German pages": main_texts(multilingual_pages(folder)),
        "Chinese articles": chinese_articles(folder),
        "A program's messages, one sample a language": programs_messages(),
        "Tables of numbers and identifiers": tables_of_numbers(),
        "Source code": (path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))),
    }
    rows: list[list[object]] = []
    for kind, texts in kinds.items():
        if samples := [text[:SAMPLE_CHARACTERS] for text in texts if len(text) >= SAMPLE_CHARACTERS]:
            ratios = (
                [cautious_tokens(sample) / len(tokenizer.encode(sample).ids) for sample in samples]
                for tokenizer in tokenizers.values()
            )
            rows.append([kind, len(samples), *(f"{median(each):.2f}, {min(each):.2f}" for each in ratios)])
    table("Estimate over real count: median, lowest", ["Text", "Samples", *tokenizers], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
