"""Rewrites the valve table in setup.md from the valves themselves."""

import json
import re
from pathlib import Path

from webpage_assistant.host.valves.plugins import FilterValves, PipeValves

SETUP_PAGE = Path(__file__).with_name("setup.md")


def with_current_table(page: str) -> str:
    rows = ["| Valve | Default | Meaning |", "|---|---|---|"]
    for name, field in (PipeValves.model_fields | FilterValves.model_fields).items():
        only = " (Pipe)" * (name not in FilterValves.model_fields) + " (Filter)" * (
            name not in PipeValves.model_fields
        )
        default = json.dumps(field.default).strip('"')
        rows.append(f"| `{name}`{only} | {f'`{default}`' if default else 'empty'} | {field.description} |")
    return re.sub(r"(?s)(?<=<!-- valves -->\n).*(?=<!-- /valves -->)", lambda _: "\n".join(rows) + "\n", page)


if __name__ == "__main__":
    SETUP_PAGE.write_text(with_current_table(SETUP_PAGE.read_text()))
