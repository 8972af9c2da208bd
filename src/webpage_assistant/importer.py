"""Imports this package from the module texts in a plugin file. It imports nothing of the package itself."""

import hashlib
import sys
import weakref
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

PACKAGE = "webpage_assistant"
# How the modules' texts import from the package, whose real name depends on those texts.
OWN_IMPORT = "from _."


def fingerprint(sources: dict[str, str]) -> str:
    return hashlib.sha256("\0".join(map("\0".join, sorted(sources.items()))).encode()).hexdigest()[:16]


class Bundle:
    """One copy of the package, named after its content, so that two versions never mix."""

    def __init__(self, sources: dict[str, str]) -> None:
        self.sources = sources
        self.package = f"{PACKAGE}_{fingerprint(sources)}"
        self._users = 0

    def shared(self) -> Any:
        """The same copy as the other plugin has loaded it, or else this one."""
        return next((other for other in sys.meta_path if getattr(other, "package", "") == self.package), self)

    def keep_for(self, user: object) -> None:
        """The modules stay importable for as long as any user lives."""
        self._users += 1
        weakref.finalize(user, self._release).atexit = False
        if self not in sys.meta_path:
            sys.meta_path = [self, *sys.meta_path]

    def module(self, name: str) -> ModuleType:
        return import_module(f"{self.package}.{name}")

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if not (path := self._path_of(name)):
            return None
        return ModuleSpec(name, self, is_package=path.endswith("__init__.py"))  # type: ignore[arg-type]

    def create_module(self, _spec: ModuleSpec) -> None:
        """Leaves that to Python."""

    def exec_module(self, module: ModuleType) -> None:
        filename = f"{self.package}/{self._path_of(module.__name__)}"
        exec(compile(self.get_source(module.__name__), filename, "exec"), vars(module))

    def get_source(self, name: str) -> str:
        source = self.sources[self._path_of(name)].expandtabs(4)
        return source.replace(OWN_IMPORT, f"from {self.package}.")

    def _path_of(self, name: str) -> str:
        package, *parts = name.split(".")
        paths = (
            ("/".join([*parts, "__init__.py"]), "/".join(parts) + ".py") if package == self.package else ()
        )
        return next((path for path in paths if path in self.sources), "")

    def _release(self) -> None:
        self._users -= 1
        if not self._users:
            # A new list, because an import may be going through the old one.
            sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
            for name in filter(self._path_of, list(sys.modules)):
                del sys.modules[name]
