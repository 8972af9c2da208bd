"""The lines with which a page opens."""

from webpage_assistant.cleaning.facts.authorship import authorship
from webpage_assistant.cleaning.facts.bylines import Byline
from webpage_assistant.cleaning.facts.offers import offer_facts
from webpage_assistant.cleaning.parsing.document import Flags
from webpage_assistant.cleaning.scoring.evidence import Evidence
from webpage_assistant.cleaning.writing.escaping import escape_inline

_SEARCHED_CHARACTERS = 100_000


def opening_facts(evidence: Evidence, kept: Flags, title: int | None, markdown: str) -> list[str]:
    """Lines of Markdown, each `Label: value`."""
    facts = [{label: value} for label, value in authorship(Byline(evidence, kept, title)).items()]
    facts += offer_facts(evidence, markdown[:_SEARCHED_CHARACTERS])
    lines = ("; ".join(f"{label}: {value}" for label, value in group.items() if value) for group in facts)
    return [escape_inline(line) for line in dict.fromkeys(lines) if line]
