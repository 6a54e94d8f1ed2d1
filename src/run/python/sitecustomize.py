"""Pins the seed of `random`, without importing it for programs that never do.

The interpreter loads this as it starts. It runs on Python 2 as well.
"""

import os
import sys

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401


class Seeder(object):  # noqa: UP004
    """An import hook that lets the usual machinery load `random`, then seeds it."""

    def __init__(self, seed):
        # type: (int) -> None
        self.seed = seed
        self.loader = None  # type: Any
        self.busy = False

    def plant(self, seed):
        # type: (int) -> None
        """Seeds `random` now if it is loaded, and otherwise when it is."""
        self.seed = seed
        module = sys.modules.get("random")
        # A student's own random.py is left alone.
        if module is not None and hasattr(module, "_inst"):
            module.seed(seed)

    def find_spec(self, name, path=None, target=None):
        # type: (str, Any, Any) -> Any
        if name != "random":
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target)
            if spec is not None:
                if os.path.dirname(spec.origin or "") == os.path.dirname(os.__file__):
                    self.loader, spec.loader = spec.loader, self  # type: ignore[assignment]
                return spec
        return None

    def create_module(self, spec):
        # type: (Any) -> None
        return None

    def exec_module(self, module):
        # type: (Any) -> None
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        self.plant(self.seed)

    def find_module(self, name, path=None):
        # type: (str, Any) -> Any
        """Python 2's way to ask."""
        return self if name == "random" and not self.busy else None

    def load_module(self, name):
        # type: (str) -> Any
        self.busy = True
        try:
            module = __import__(name)
        finally:
            self.busy = False
        self.plant(self.seed)
        return module


seeder = Seeder(int(os.environ.pop("MARKWELL_SEED", "0")))
seeder.plant(seeder.seed)
sys.meta_path.insert(0, seeder)

# The program sees no trace of how this file was found.
kit = os.environ.pop("PYTHONPATH", "")
sys.path[:] = [entry for entry in sys.path if entry != kit]
