"""Which blocks of a corpus page are main content, worked out from the corpus's own labels."""

from collections import defaultdict

import numpy as np

from training.corpora import SnippetPage, words_of

SHINGLE = 3
MAX_SHINGLE_PLACES = 30


def matched_shares(texts: list[str], main_content: str) -> np.ndarray:
    """By block: the share of its words that line up with the main content.

    The longest common runs are taken first and each word is used once, so a heading is matched
    and its copy in a table of contents is not.
    """
    by_block = [words_of(text) for text in texts]
    page = [word for words in by_block for word in words]
    bounds = np.cumsum([0, *map(len, by_block)])
    wanted = words_of(main_content)
    matched, used = np.zeros(len(page), bool), np.zeros(len(wanted), bool)
    for length, here, there in sorted(_common_runs(page, wanted), key=lambda run: -run[0]):
        free = ~matched[here : here + length] & ~used[there : there + length]
        if free.sum() >= min(SHINGLE, length - 1):
            matched[here : here + length] |= free
            used[there : there + length] |= free

    # Blocks shorter than a shingle can still be a whole line of the main content.
    lines, start = defaultdict(list), 0
    for line in map(words_of, main_content.splitlines()):
        if line and not used[start : start + len(line)].any():
            lines[tuple(line)].append(start)
        start += len(line)
    totals = np.concatenate(([0], np.cumsum(matched)))
    shares = np.diff(totals[bounds]) / np.maximum(np.diff(bounds), 1)
    nearby = np.convolve(shares, np.ones(7))[3:-3]
    for block in np.argsort(-nearby, kind="stable"):
        if shares[block] == 0 and nearby[block] > 0 and lines.get(tuple(by_block[block])):
            lines[tuple(by_block[block])].pop()
            shares[block] = 1
    return shares


def snippet_labels(texts: list[str], page: SnippetPage) -> np.ndarray:
    """By block: 1 or 0 where a snippet settles it, otherwise NaN."""
    labels = np.full(len(texts), np.nan)
    squeezed = ["".join(text.split()) for text in texts]
    for label, snippets in ((0, page.unwanted), (1, page.wanted)):
        for snippet in snippets:
            needle = "".join(snippet.split())
            holders = [block for block, text in enumerate(squeezed) if needle in text]
            if label == 0 or len(holders) == 1:
                labels[holders] = label
    return labels


def _common_runs(page: list[str], wanted: list[str]) -> list[tuple[int, int, int]]:
    """The length and both starts of every maximal run of words in common."""
    places = defaultdict(list)
    for there in range(len(wanted) - SHINGLE + 1):
        places[tuple(wanted[there : there + SHINGLE])].append(there)
    runs = []
    for here in range(len(page) - SHINGLE + 1):
        for there in places.get(tuple(page[here : here + SHINGLE]), ())[:MAX_SHINGLE_PLACES]:
            if here and there and page[here - 1] == wanted[there - 1]:
                continue
            length = SHINGLE
            while (
                page[here + length : here + length + 1] == wanted[there + length : there + length + 1] != []
            ):
                length += 1
            runs.append((length, here, there))
    return runs
