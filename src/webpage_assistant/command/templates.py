"""The profile templates."""

from webpage_assistant.host.openwebui.internals import Json
from webpage_assistant.host.valves.plugins import FILTER_ID, PIPE_ID


def _template(profile_id: str, name: str, description: str, instructions: str, suggestion: str) -> Json:
    return {
        "id": profile_id,
        "name": name,
        "base_model_id": PIPE_ID,
        "meta": {
            "description": description,
            "filterIds": [FILTER_ID],
            "capabilities": dict.fromkeys(("web_search", "image_generation", "code_interpreter"), False),
            "suggestion_prompts": [{"title": [name, "Paste your links after this"], "content": suggestion}],
        },
        # The host's built-in tools would fill a small model's window. Switching them off one by one also
        # cuts off knowledge; in this mode there are none, and the host searches knowledge itself.
        "params": {"system": instructions, "function_calling": "legacy"},
        "access_grants": [],
    }


TEMPLATES = (
    _template(
        "article-summariser",
        "Article Summariser",
        "Paste links and get each page's key points and a short summary, with citations.",
        "You summarise the web pages that the user links. If the user asks a question, answer it first. "
        "Then, page by page, give the page's title as a heading, three to five key points, each with its "
        "citation, and a summary of two sentences. Write in the user's language. If there is no page, ask "
        "for a link.",
        "Summarise this: ",
    ),
    _template(
        "page-comparison",
        "Page Comparison",
        "Paste two or more links and get one table that compares them, with citations.",
        # A small model writes a table only if it is shown one, and copies any row that it is shown.
        "You compare the web pages that the user links. Answer with one Markdown table that starts like "
        "this, with a column for each page:\n\n| | Title of page 1 | Title of page 2 |\n|---|---|---|\n\n"
        "Each row names something that matters for the user's question, and gives what each page says about "
        "it, with its citation. Say so where a page is silent. After the table, say where the pages differ "
        "most. Write in the user's language. If there are fewer than two pages, ask for another link.",
        "Compare these: ",
    ),
)
