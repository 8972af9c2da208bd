"""Corpus pages as training examples."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from training.corpora import SnippetPage, WcxbPage, multilingual_pages, wcxb_pages, words_of
from training.labels import matched_shares, snippet_labels
from webpage_assistant.cleaning.blocks.splitting import split_blocks
from webpage_assistant.cleaning.parsing.metadata import read_metadata
from webpage_assistant.cleaning.parsing.parser import parse_document
from webpage_assistant.cleaning.scoring.evidence import Evidence, gather_evidence
from webpage_assistant.text.decoding import decode_text

SNIPPET_WEIGHT = 0.12
# A page whose labelled text is mostly not in its HTML would teach that content is furniture.
MIN_MATCHED_SHARE = 0.4


@dataclass(frozen=True)
class Example:
    page: WcxbPage | SnippetPage
    evidence: Evidence
    label: np.ndarray
    weight: np.ndarray  # 0 for blocks that teach nothing.

    @property
    def site(self) -> str:
        return site_of(self.page.url)

    def fold(self, folds: int, salt: str = "") -> int:
        return int.from_bytes(hashlib.sha256((salt + self.site).encode()).digest()[:4]) % folds


def site_of(url: str) -> str:
    """The registered name, so that a site's subdomains and country domains fall in one fold."""
    *labels, _ = (urlsplit(url).hostname or url).split(".")
    if len(labels) > 1 and labels[-1] in ("ac", "co", "com", "edu", "gov", "net", "org"):
        labels.pop()
    return labels[-1] if labels else url


def load_examples(folder: Path) -> list[Example]:
    return [make_example(page) for page in (*wcxb_pages(folder), *multilingual_pages(folder))]


def make_example(page: WcxbPage | SnippetPage) -> Example:
    document = parse_document(decode_text(page.html, None))
    blocks = split_blocks(document)
    evidence = gather_evidence(blocks, read_metadata(document))
    texts = [" ".join(blocks.pieces[start:end]) for start, end in zip(blocks.start, blocks.end, strict=True)]
    if not texts:
        label = weight = np.zeros(0)
    elif isinstance(page, SnippetPage):
        label = snippet_labels(texts, page)
        weight = SNIPPET_WEIGHT * ~np.isnan(label)
    else:
        label = matched_shares(texts, page.main_content)
        words = np.array([len(words_of(text)) for text in texts])
        # Words count as they do in the score, but short facts get more than their share.
        weight = (words + 1.0) ** 0.8
        weight /= weight @ label + 0.15 * weight.sum()
        weight = np.minimum(weight, 0.2) * (
            words @ label > MIN_MATCHED_SHARE * len(words_of(page.main_content))
        )
    return Example(page, evidence, np.nan_to_num(label), weight * ~evidence.furniture)
