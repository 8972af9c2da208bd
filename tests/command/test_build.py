import ast
import gc
import re
import sys
from pathlib import Path
from types import ModuleType

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docs.valve_table import SETUP_PAGE, with_current_table
from webpage_assistant.command.bundling.modules import as_literal, package_sources, sources_in
from webpage_assistant.command.bundling.plugins import PLUGINS, fingerprint_of, loadable
from webpage_assistant.command.errors import CommandError
from webpage_assistant.command.main import main

ROOT = Path(__file__).parents[2]
SHIPPED_WITH_THE_HOST = {
    *("aiohttp", "bs4", "chardet", "lxml", "numpy", "pydantic", "pypdf", "regex", "tiktoken", "yarl"),
    *("open_webui", "opentelemetry", "playwright", "starlette"),
}


def loaded(plugin, source):
    """As the host loads it."""
    module = sys.modules["function"] = ModuleType("function")
    try:
        exec(source, vars(module))
        return getattr(module, plugin.kind.title())()
    finally:
        del sys.modules["function"]


def copies():
    gc.collect()
    return {name for name in sys.modules if re.fullmatch(r"webpage_assistant_\w+", name)}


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
    nodes = [node for text in sources_in(source).values() for node in ast.walk(ast.parse(text))]
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    packages = {getattr(node, "module", node.names[0].name).partition(".")[0] for node in imports}
    assert packages - sys.stdlib_module_names - SHIPPED_WITH_THE_HOST == {"_"}
    assert sources_in(source) == package_sources()


def test_compacting_changes_no_code_and_no_line_number():
    def code_of(source):
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and ast.get_docstring(node):
                del node.body[0]
        return ast.dump(tree), [node.lineno for node in ast.walk(tree) if isinstance(node, ast.stmt)]

    for path, text in package_sources().items():
        restored = re.sub(r"(?m)^( *from )_\.", r"\1webpage_assistant.", text.expandtabs(4))
        assert code_of(restored) == code_of((ROOT / "src/webpage_assistant" / path).read_text()), path


@given(st.text(st.sampled_from("'\"\\\n\tNux{é中😀")))
def test_any_module_text_survives_its_quoting(text):
    sources = {"a.py": f"{text}\n"}
    assert sources_in(as_literal(sources)) == sources


def test_both_plugins_share_one_copy_which_goes_when_the_last_of_them_is_replaced():
    instances = [loaded(plugin, plugin.source()) for plugin in PLUGINS]
    (first,) = copies()
    for position, plugin in enumerate(PLUGINS):
        assert first in copies()
        instances[position] = loaded(plugin, plugin.source().replace("Read web pages", "Read pages"))
    assert len(copies() - {first}) == len(copies()) == 1
    instances.clear()
    assert not copies()


def test_the_fingerprint_notices_any_code_but_no_formatting():
    source = PLUGINS[0].source()
    reformatted = source.replace("import sys\n\nMODULES = {", "import  sys  # Note.\nMODULES={").replace(
        "\n", "\r\n"
    )
    assert fingerprint_of(reformatted) == PLUGINS[0].fingerprint
    others = (f"{source}print()", source.replace("Read web pages", "Read pages"), "x = (")
    assert PLUGINS[0].fingerprint not in map(fingerprint_of, others)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [("# apart from main text", "rewrite"), ("#" * 800_001, "limit")],
    ids=["phrase", "size"],
)
def test_what_the_host_could_not_load_fails_the_build(source, complaint):
    with pytest.raises(CommandError, match=complaint):
        loadable(source)
