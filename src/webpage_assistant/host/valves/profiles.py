"""The `profiles` valve: a JSON object that gives single profiles other settings."""

import json
import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from webpage_assistant.settings import GROUPED_NUMBER

Entries = dict[str, dict[str, Any]]
EXAMPLE = '{"article-summariser": {"max_links": 2}}'

_TOKEN = re.compile(
    r'(?P<string>"(?:[^"“”\\\n]|\\.)*")'
    r"""|["“”„«](?P<double_quoted>[^"“”„«»\n]*)["“”»]"""
    r"|['‘’‚](?P<single_quoted>[^'‘’\n]*)['‘’]"
    r"|(?P<trailing_comma>,(?=\s*(?:[}\]]|\Z)))"
    rf"|(?P<number>{GROUPED_NUMBER}(?![\w.]))"
    r"|(?P<word>[\w*.-]+)"
    r"|(?P<space>[^\S\n])"
)


def parse_entries(text: str) -> Entries:
    """Forgives what keyboards and habits do to JSON. Raises `ValueError` for the rest."""
    try:
        entries = json.loads(text)
    except ValueError:
        try:
            entries = json.loads(_TOKEN.sub(_as_json, text).strip() or "{}")
        except json.JSONDecodeError as error:
            near = error.doc[max(error.pos - 30, 0) : error.pos + 10]
            raise ValueError(f"not valid JSON: {error.msg}, near {near}") from None
    if not isinstance(entries, dict) or not all(isinstance(entry, dict) for entry in entries.values()):
        raise ValueError(f"must give each profile an object of valves, as in {EXAMPLE}")
    return entries


def _as_json(token: re.Match[str]) -> str:
    kind = token.lastgroup or ""
    text = token[kind]
    if kind == "string":
        return text
    if kind in ("trailing_comma", "space"):
        return " "
    if kind == "word" and (text.isdigit() or text.lower() in ("true", "false")):
        return text.lower()
    return json.dumps(text, ensure_ascii=False)


def same_name(key: str, name: str) -> bool:
    return key.strip().casefold() == name.strip().casefold()


def with_ids(entries: Entries, names: Mapping[str, str]) -> Entries:
    """Replaces each name that only one profile has by its id. `names` gives each id its name."""
    resolved: Entries = {}
    for key, entry in entries.items():
        named = [profile_id for profile_id, name in names.items() if same_name(key, name)]
        is_replaced = key not in names and len(named) == 1 and named[0] not in entries | resolved
        resolved[named[0] if is_replaced else key] = entry
    return resolved


def unmatched_keys(entries: Entries, names: Mapping[str, str]) -> list[str]:
    """A sentence for each entry that does not hold as written."""
    sentences = []
    for key, entry in entries.items():
        if key in names:
            continue
        named = [profile_id for profile_id, name in names.items() if same_name(key, name)]
        if not named:
            suggestion = did_you_mean(key, [*names, *names.values()])
            sentences.append(f"{key!r} is ignored: no active profile has this id or name.{suggestion}")
        elif any(profile_id in entries for profile_id in named):
            sentences.append(f"{key!r} is ignored for {named[0]!r}, which has an entry under its id.")
        elif "allowed_private_hosts" in entry:
            sentences.append(
                f"allowed_private_hosts is ignored under the name {key!r}. Use the id: {' or '.join(named)}."
            )
    return sentences


def did_you_mean(typed: str, choices: list[str]) -> str:
    return "".join(f" Did you mean {match!r}?" for match in get_close_matches(typed, choices, n=1))
