"""Imports run one way, along a link's path, and likewise between the rooms of a folder."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import webpage_assistant

PACKAGE = Path(webpage_assistant.__file__).parent
LAYERS = [
    *("catalogue", "text", "links", "fetching", "cleaning", "formats", "rendering", "reading"),
    *("excerpting", "defusing", "composing", "host", "command"),
]


def imported_folders(path):
    modules = re.findall(r"from webpage_assistant\.([\w.]+) import", path.read_text())
    return {PACKAGE.joinpath(*module.split(".")).parent for module in modules}


def test_no_folder_imports_from_a_later_one():
    assert sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py")) == sorted(LAYERS)
    for position, layer in enumerate(LAYERS):
        for path in (PACKAGE / layer).rglob("*.py"):
            imported = {
                name for folder in imported_folders(path) for name in folder.relative_to(PACKAGE).parts[:1]
            }
            assert not imported & set(LAYERS[position + 1 :]), path


def test_the_rooms_of_a_folder_import_each_other_one_way():
    imports = {}
    for path in PACKAGE.glob("*/**/*.py"):
        imports.setdefault(path.parent, set()).update(imported_folders(path) - set(path.parents))
    # Sorting raises on a cycle.
    assert set(TopologicalSorter(imports).static_order()) >= set(imports)


def test_one_file_holds_every_import_of_the_host():
    importing = re.compile(r"\bopen_webui\b")
    assert len([path for path in PACKAGE.rglob("*.py") if importing.search(path.read_text())]) == 1
