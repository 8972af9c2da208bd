"""Imports run one way, along a link's path."""

import re
from pathlib import Path

import webpage_assistant

PACKAGE = Path(webpage_assistant.__file__).parent
LAYERS = [
    "links",
    "fetching",
    "cleaning",
    "rendering",
    "reading",
    "excerpting",
    "composing",
    "host",
    "command",
]


def test_no_folder_imports_from_a_later_one():
    assert sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py")) == sorted(LAYERS)
    for position, layer in enumerate(LAYERS):
        for path in (PACKAGE / layer).glob("*.py"):
            assert not set(re.findall(r"from webpage_assistant\.(\w+)", path.read_text())) & set(
                LAYERS[position + 1 :]
            ), path


def test_one_file_holds_every_import_of_the_host():
    assert [
        path.name
        for path in PACKAGE.rglob("*.py")
        if re.search(r"(from|import) open_webui", path.read_text())
    ] == ["openwebui.py"]
