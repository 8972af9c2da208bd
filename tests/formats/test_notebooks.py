import json

import pytest

OUTPUTS = [
    {"output_type": "stream", "text": ["10%\r", "100%\n", "\x1b[1mdone\x1b[0m\n"]},
    {"output_type": "display_data", "data": {"image/png": "iVBORw0KGgo" * 99, "text/plain": ["<Figure>"]}},
    {"output_type": "error", "ename": "KeyError", "evalue": "'wind'", "traceback": ["long"]},
]
NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "source": ["# Delays\n", "![a](attachment:a.png)By wind."]},
        {"cell_type": "code", "source": 'print("```")', "outputs": OUTPUTS},
        {"cell_type": "code", "source": [], "outputs": []},
    ],
    "metadata": {"language_info": {"name": "python"}},
}


@pytest.mark.parametrize("label", ["text/plain", "application/json", "application/octet-stream"])
async def test_a_notebook_is_its_text_code_and_printed_output(fetch, label):
    page = await fetch(json.dumps(NOTEBOOK, indent=1), label)
    assert page.title == "Delays"
    assert page.markdown.split("\n\n") == [
        *("# Delays\nBy wind.", '````python\nprint("```")\n````'),
        *("Output:", "```\n100%\ndone\n<Figure>\nKeyError: 'wind'\n```"),
    ]


@pytest.mark.parametrize("text", ['{"cells": [1, 2]}', '{"cells": []}', '{"cells": [{"sour'])
def test_other_json_with_cells_passes_as_it_is(page_of, text):
    assert page_of("NOTEBOOK", text).markdown == text
