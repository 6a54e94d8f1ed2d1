"""Gives a file inside a package its dotted name, and imports it as Python would."""

from __future__ import annotations

import _ast as ast
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any


def program_module(path: str) -> ModuleType:
    """An empty module for the program. The folder above its package joins `sys.path`."""
    folder, file = os.path.split(os.path.abspath(path))
    stem = os.path.splitext(file)[0]
    given = os.environ.get("MARKWELL_MODULE", "").split(".")[:-1]
    package: list[str] = []
    root = folder
    while len(package) < len(given) if given else is_package(root):
        root, name = os.path.split(root)
        package.insert(0, name)
    if package:
        # `import rates` still finds a sibling, but a sibling can't hide a library module.
        sys.path[:] = [root, *(entry for entry in sys.path if entry != folder), folder]
        return new_module(".".join(package if stem == "__init__" else [*package, stem]), path)
    module = new_module(stem, path)
    sys.modules.setdefault(stem, module)
    if is_below_working_folder(folder):
        # A folder with no `__init__.py` is a namespace package.
        sys.path.append(os.getcwd())
        module.__package__ = os.path.relpath(folder).replace(os.sep, ".")
    return module


def is_below_working_folder(folder: str) -> bool:
    return folder.startswith(os.getcwd() + os.sep)


def is_package(folder: str) -> bool:
    has_init = os.path.isfile(os.path.join(folder, "__init__.py"))
    return has_init and is_below_working_folder(folder) and "." not in os.path.basename(folder)


def new_module(name: str, path: str) -> ModuleType:
    module = type(sys)(name)
    module.__file__ = path
    module.__package__ = name.rpartition(".")[0]
    if os.path.basename(path) == "__init__.py":
        module.__package__ = name
        module.__path__ = [os.path.dirname(os.path.abspath(path))]
    return module


class Importer:
    """An import hook for one module, so that `__init__.py` may import that module itself."""

    def __init__(self, module: ModuleType, fill: Callable[[], None]) -> None:
        self.module = module
        self.fill = fill
        self.filled = False

    def find_spec(self, name: str, *_: object) -> Any:
        if name != self.module.__name__:
            return None
        from importlib.machinery import ModuleSpec

        return ModuleSpec(name, self, origin=self.module.__file__)  # type: ignore[arg-type]

    def create_module(self, _: object) -> ModuleType:
        return self.module

    def exec_module(self, _: object) -> None:
        if not self.filled:
            self.filled = True
            self.fill()

    def run(self, report: Callable[[BaseException], None]) -> None:
        """Imports the module. If its package fails to import, an empty one is used."""
        name = self.module.__name__
        if "." in name:
            sys.meta_path.insert(0, self)
            try:
                __import__(name)
            except BaseException as error:
                report(error)
                self.add_empty_packages()
            sys.meta_path.remove(self)
        sys.modules.setdefault(name, self.module)
        self.exec_module(self.module)

    def add_empty_packages(self) -> None:
        name = self.module.__package__ or ""
        folder = os.path.dirname(os.path.abspath(self.module.__file__ or ""))
        while name:
            if name != self.module.__name__:
                sys.modules.setdefault(name, new_module(name, os.path.join(folder, "__init__.py")))
            name, folder = name.rpartition(".")[0], os.path.dirname(folder)


def failed_imports(node: ast.Import | ast.ImportFrom, importer: ModuleType) -> list[ModuleType]:
    """An empty module for each file of the student's that `node` names and is not imported."""
    names = [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        base = (importer.__package__ or "").rsplit(".", node.level - 1)[0] if node.level else ""
        base = ".".join(part for part in (base, node.module) if part)
        names = [base, *(f"{base}.{name}" for name in names)]
    beside = os.path.dirname(os.path.abspath(importer.__file__ or ""))
    found = []
    for name in names:
        paths = [os.path.join(top, *name.split(".")) + ".py" for top in (sys.path[0], beside, ".")]
        paths = [os.path.abspath(path) for path in paths if os.path.isfile(path)]
        if paths and name not in sys.modules:
            found.append(new_module(name, paths[0]))
    return found
