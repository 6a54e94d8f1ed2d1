"""Acts as modules are imported: pins the seeds of `random` and `numpy.random`, and gives `turtle`
a canvas that needs no display.

The interpreter loads this as it starts. It runs on Python 2 as well.
"""

import os
import sys

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401


class ImportHook(object):
    """An import hook that lets the usual machinery find a module, then adjusts it."""

    def __init__(self, seed):
        # type: (int) -> None
        self.seed = seed
        self.busy = False
        self.turtle_files = b""
        self.start_folder = os.getcwd()

    def set_seed(self, seed):
        # type: (int) -> None
        """Seeds each module now if it is loaded, and otherwise when it is."""
        self.seed = seed
        self.seed_random()
        self.seed_numpy()

    def seed_random(self):
        # type: () -> None
        module = sys.modules.get("random")
        # A student's own random.py is left alone.
        if module is not None and hasattr(module, "_inst"):
            module.seed(self.seed)

    def seed_numpy(self):
        # type: () -> None
        module = sys.modules.get("numpy.random")
        if module is not None and hasattr(module, "mtrand"):
            module.seed(self.seed % 2**32)

    def read_turtle_files(self):
        # type: () -> bytes
        """A warm interpreter calls this early, because its jobs start with no temporary files."""
        if not self.turtle_files:
            with open(os.path.join(own_folder, "turtle"), "rb") as file:
                self.turtle_files = file.read()
        return self.turtle_files

    def turtle_session(self):
        # type: () -> Any
        for name, source in __import__("marshal").loads(self.read_turtle_files()):
            if name not in sys.modules:
                module = type(sys)(name)
                module.__package__ = "markwell_turtle"
                exec(compile(source, "<markwell>/" + name, "exec"), vars(module))
                sys.modules[name] = module
        return sys.modules["markwell_turtle.session"].SESSION

    def find_spec(self, name, path=None, target=None):
        # type: (str, Any, Any) -> Any
        if name not in ("random", "numpy.random", "turtle"):
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target)
            if spec is not None:
                if path or os.path.dirname(spec.origin or "") == os.path.dirname(os.__file__):
                    spec.loader_state, spec.loader = spec.loader, self  # type: ignore[assignment]
                return spec
        return None

    def create_module(self, spec):
        # type: (Any) -> None
        return None

    def exec_module(self, module):
        # type: (Any) -> None
        spec = module.__spec__
        module.__loader__ = spec.loader = spec.loader_state
        if spec.name == "turtle":
            self.turtle_session().load(module, spec.loader.exec_module, self.start_folder)
            return
        spec.loader.exec_module(module)
        if spec.name == "random":
            self.seed_random()
        else:
            self.seed_numpy()

    def find_module(self, name, path=None):
        # type: (str, Any) -> Any
        """Python 2 calls this and `load_module` instead."""
        return self if name == "random" and not self.busy else None

    def load_module(self, name):
        # type: (str) -> Any
        self.busy = True
        try:
            module = __import__(name)
        finally:
            self.busy = False
        self.set_seed(self.seed)
        return module


# Hides from the program how this file was found.
own_folder, _, rest = os.environ.pop("PYTHONPATH", "").partition(os.pathsep)
if rest:
    os.environ["PYTHONPATH"] = rest
sys.path[:] = [entry for entry in sys.path if entry != own_folder]

hook = ImportHook(int(os.environ.pop("MARKWELL_SEED", "0")))
hook.set_seed(hook.seed)
sys.meta_path.insert(0, hook)
