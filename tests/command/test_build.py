import ast
import re
import sys
from importlib import import_module
from pathlib import Path

import pytest

from docs.valve_table import SETUP_PAGE, with_current_table
from webpage_assistant.command.artifacts import PLUGINS, loadable
from webpage_assistant.command.errors import CommandError
from webpage_assistant.command.flattening import flatten
from webpage_assistant.command.main import main

ROOT = Path(__file__).parents[2]
SHIPPED_WITH_THE_HOST = {"aiohttp", "chardet", "lxml", "numpy", "pydantic", "yarl"}


def flattened(**modules):
    return flatten("webpage_assistant.a", lambda name: modules[name.rpartition(".")[2]])


def test_the_committed_files_are_up_to_date():
    assert main(["build", "--check", "--output", str(ROOT)]) == 0


def test_the_valve_table_is_up_to_date():
    assert SETUP_PAGE.read_text() == with_current_table(SETUP_PAGE.read_text())


def test_check_notices_an_edit(tmp_path, capsys):
    assert main(["build", "--output", str(tmp_path)]) == 0
    (tmp_path / PLUGINS[1].path).write_text("edited")
    assert main(["build", "--check", "--output", str(tmp_path)]) == 1
    assert PLUGINS[1].path in capsys.readouterr().err


@pytest.mark.parametrize("plugin", PLUGINS, ids=lambda plugin: plugin.kind)
def test_a_plugin_is_one_class_that_needs_only_what_the_host_ships(plugin):
    source = plugin.source()
    tree = ast.parse(source)
    assert source.startswith('"""\n')
    assert source.isascii()
    assert "requirements:" not in ast.get_docstring(tree)
    assert {node.name for node in tree.body if isinstance(node, ast.ClassDef)} & {"Pipe", "Filter"} == {
        plugin.kind.title()
    }
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    packages = {getattr(node, "module", node.names[0].name).partition(".")[0] for node in imports}
    assert packages - sys.stdlib_module_names == SHIPPED_WITH_THE_HOST


def test_escaping_changes_no_string_but_patterns():
    """An escape in a raw string stays six characters long, which only `re` reads as one."""
    for path in (ROOT / "src").rglob("*.py"):
        source = path.read_text()
        module = import_module(".".join(path.relative_to(ROOT / "src").with_suffix("").parts))
        escaped = source.encode("ascii", "backslashreplace").decode()
        for before, after in zip(ast.parse(source).body, ast.parse(escaped).body, strict=True):
            if ast.dump(before) != ast.dump(after):
                value = getattr(module, before.targets[0].id)
                assert set(map(type, value if isinstance(value, tuple) else [value])) == {re.Pattern}, path


def test_flattening_keeps_meaning_comments_and_strings():
    source = flattened(
        a="from webpage_assistant.b import text\nresult = text()",
        b='"""About b."""\ndef text():\n    # A reason.\n    return """\n    kept"""',
    )
    scope = {}
    exec(source, scope)
    assert (scope["result"], "# A reason." in source, "# About b." in source) == ("\n    kept", True, True)


@pytest.mark.parametrize(
    ("a", "b", "complaint"),
    [
        ("from webpage_assistant.b import x\n_y = 1", "x = _y = 2", "the name _y"),
        (
            "from webpage_assistant.b import x\nfrom html import escape",
            "from re import escape",
            "the name escape",
        ),
        ("from webpage_assistant.b import x as y", "x = 1", "renames"),
        ("def f():\n    from webpage_assistant.b import x", "x = 1", "below its top level"),
        ("from webpage_assistant.b import x", "from webpage_assistant.a import y", "circular"),
    ],
)
def test_what_would_change_meaning_fails_the_build(a, b, complaint):
    with pytest.raises(CommandError, match=complaint):
        flattened(a=a, b=b)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [("# apart from main text", "rewrite"), ("#" * 400_001, "limit")],
    ids=["phrase", "size"],
)
def test_what_the_host_could_not_load_fails_the_build(source, complaint):
    with pytest.raises(CommandError, match=complaint):
        loadable(source)
