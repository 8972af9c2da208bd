"""The package's modules as text, and as the literal that a plugin file holds."""

import ast
import re
import tokenize
from pathlib import Path

from webpage_assistant.importer import OWN_IMPORT, PACKAGE

_PACKAGE_FOLDER = Path(__file__).parents[2]
_LEFT_OUT = "command/"
# An admin who reads the file meets first what loads code, starts processes, connects or touches the host.
_FIRST = ("importer.py", "reading/", "fetching/", "rendering/", "host/")
_LAST = "weights.py"
_INDENTATION = re.compile(r"^(?:    )+", re.M)


def package_sources() -> dict[str, str]:
    """By path. Both plugins hold them all, which lets them share one copy."""
    paths = sorted(path.relative_to(_PACKAGE_FOLDER).as_posix() for path in _PACKAGE_FOLDER.rglob("*.py"))
    paths.sort(key=lambda path: [path.endswith(_LAST), *(not path.startswith(start) for start in _FIRST)])
    return {
        path: compacted((_PACKAGE_FOLDER / path).read_text("utf-8"))
        for path in paths
        if not path.startswith(_LEFT_OUT)
    }


def compacted(source: str) -> str:
    """The same code on the same lines, indented with tabs, and without comments and functions' docstrings.

    The host copies a plugin several times for each chat, so every byte costs time.
    """
    lines = source.replace(f"from {PACKAGE}.", OWN_IMPORT).split("\n")
    for token in tokenize.generate_tokens((f"{line}\n" for line in tuple(lines)).__next__):
        if token.type == tokenize.COMMENT:
            number, column = token.start
            lines[number - 1] = lines[number - 1][:column].rstrip()
    for node in ast.walk(ast.parse(source)):
        if (
            isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            and ast.get_docstring(node)
            and node.body[1:]
        ):
            numbers = range(node.body[0].lineno - 1, node.body[0].end_lineno or 0)
            lines[numbers.start : numbers.stop] = [""] * len(numbers)
    return _INDENTATION.sub(lambda spaces: "\t" * (len(spaces[0]) // 4), "\n".join(lines))


def as_literal(sources: dict[str, str]) -> str:
    """In ASCII: the host decodes a plugin several times a chat, and anything else fragments its heap."""
    entries = (f"{path!r}: '''\\\n{_escaped(text)}''',\n\n" for path, text in sources.items())
    return f"MODULES = {{\n\n{''.join(entries)}}}\n"


def sources_in(plugin: str) -> dict[str, str]:
    """What a plugin file holds, without running it. Empty for any other text."""
    try:
        for statement in ast.parse(plugin).body:
            match statement:
                case ast.Assign(targets=[ast.Name(id="MODULES")], value=ast.Dict() as literal):
                    return {str(path): str(text) for path, text in ast.literal_eval(literal).items()}
    except (SyntaxError, ValueError):
        pass
    return {}


def _escaped(text: str) -> str:
    quoted = text.replace("\\", "\\\\").replace("''", "'\\'")
    return quoted.encode("ascii", "backslashreplace").decode()
