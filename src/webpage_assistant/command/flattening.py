"""Joins a module and everything that it imports from this package into one file of readable source."""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from importlib.resources import files

from webpage_assistant.command.errors import CommandError

_PACKAGE = "webpage_assistant"
_INDENTATION = re.compile(r"^(?:    )+")


def package_source(module: str) -> str:
    return (
        files(_PACKAGE)
        .joinpath(*f"{module.partition('.')[2].replace('.', '/')}.py".split("/"))
        .read_text("utf-8")
    )


def flatten(entry: str, source_of: Callable[[str], str] = package_source) -> str:
    sections: dict[str, str] = {}
    imports: dict[str, set[str]] = defaultdict(set)
    owners: dict[str, str] = {}

    def claim(name: str, owner: str) -> None:
        if owners.setdefault(name, owner) != owner:
            raise CommandError(f"the name {name} means one thing in {owners[name]} and another in {owner}")

    def add(module: str, importers: tuple[str, ...]) -> None:
        if module in importers:
            raise CommandError(f"circular import: {' -> '.join((*importers, module))}")
        if module in sections:
            return
        source = source_of(module)
        tree = ast.parse(source)
        docstring = ast.get_docstring(tree) or ""
        lines: list[str | None] = list(source.split("\n"))
        for node in tree.body:
            if isinstance(node, ast.ImportFrom) and _is_ours(node):
                if any(alias.asname for alias in node.names):
                    raise CommandError(f"{module} renames an import from this package")
                add(node.module or "", (*importers, module))
            elif isinstance(node, ast.Import | ast.ImportFrom):
                origin = node.module or "" if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    claim(alias.asname or alias.name, f"{origin}.{alias.name}".lstrip("."))
                    imports[origin].add(ast.unparse(alias))
            elif not (docstring and node is tree.body[0]):
                if any(_is_ours(inner) for inner in ast.walk(node)):
                    raise CommandError(f"{module} imports from this package below its top level")
                for name in _names_bound(node):
                    claim(name, module)
                continue
            for number in range(node.lineno - 1, node.end_lineno or 0):
                lines[number] = None
        title = f"===== {module.partition('.')[2]}"
        header = [f"# {line}".rstrip() for line in [title, *docstring.split("\n")]]
        code = "\n".join(line for line in lines if line is not None).strip()
        sections[module] = "\n".join([*header, "", code])

    add(entry, ())
    source = "\n\n\n".join([_import_lines(imports), *sections.values()]) + "\n"
    return _escaped_to_ascii(_indented_with_tabs(source))


def _escaped_to_ascii(source: str) -> str:
    """The host decodes the source several times for every chat. With anything but ASCII in it, Python
    shrinks each copy, and the sliver cut off keeps the freed copy's memory from being used for the next.

    Our raw strings are patterns, which read escapes too.
    """
    return source.encode("ascii", "backslashreplace").decode()


def _indented_with_tabs(source: str) -> str:
    """Spaces would take an eighth of the size limit. Text inside strings stays as it is."""
    tree = ast.parse(source)
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    in_strings = {
        number
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant | ast.JoinedStr) and node not in docstrings
        for number in range(node.lineno + 1, (node.end_lineno or 0) + 1)
    }
    return "\n".join(
        line if number in in_strings else _INDENTATION.sub(lambda spaces: "\t" * (len(spaces[0]) // 4), line)
        for number, line in enumerate(source.split("\n"), 1)
    )


def _is_ours(node: ast.AST) -> bool:
    return isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] == _PACKAGE


def _names_bound(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif isinstance(node, ast.alias):
        yield node.asname or node.name
    elif not isinstance(node, ast.comprehension | ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from _names_bound(child)


def _import_lines(imports: dict[str, set[str]]) -> str:
    lines = [f"import {name}" for name in sorted(imports.pop("", ()))]
    lines += [f"from {origin} import {', '.join(sorted(names))}" for origin, names in sorted(imports.items())]
    return "\n".join(
        sorted(lines, key=lambda line: line.split()[1].partition(".")[0] not in sys.stdlib_module_names)
    )
