"""Adjusts library modules as they are imported: above all, it pins the seed of `random`.

The interpreter loads this as it starts. It runs on Python 2 as well.
"""

import os
import sys

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401


class Hook(object):  # noqa: UP004
    """An import hook that lets the usual machinery load a module, then adjusts it."""

    def __init__(self, seed):
        # type: (int) -> None
        self.seed = seed
        self.busy = False
        self.adjustments = {"random": lambda _: self.plant(self.seed)}  # type: dict[str, Any]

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
        if name not in self.adjustments:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target)
            if spec is not None:
                if (spec.origin or "").startswith(os.path.dirname(os.__file__)):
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
        spec.loader.exec_module(module)
        self.adjustments[spec.name](module)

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


def hand_down(sources):
    # type: (dict[str, str]) -> None
    """Has a process that is spawned, and not forked, load these files too."""
    os.environ["PYTHONPATH"] = kit + os.pathsep + more if more else kit
    # A warm run starts with an empty temporary folder.
    if not os.path.isdir(kit):
        os.mkdir(kit)
        for name, text in sources.items():
            with open(os.path.join(kit, name), "w") as file:
                file.write(text)


def spare_shared_memory():
    # type: () -> None
    """Has `multiprocessing` do without /dev/shm, where the sandbox keeps that closed."""
    try:
        os.close(os.open("/dev/shm", os.O_RDONLY))
    except OSError:
        sources = {}
        for name in ("sitecustomize.py", "markwell_semaphores.py"):
            with open(os.path.join(kit, name)) as file:
                sources[name] = file.read()

        def adjust(module):
            # type: (Any) -> None
            space = {}  # type: dict[str, Any]
            # Jython allows no `exec` in a nested function.
            eval(compile(sources["markwell_semaphores.py"], "<markwell>", "exec"), space)
            space["adjust"](module)
            hand_down(sources)

        for name in ("context", "heap", "synchronize"):
            hook.adjustments["multiprocessing." + name] = adjust


# The program sees no trace of how this file was found.
kit, _, more = os.environ.pop("PYTHONPATH", "").partition(os.pathsep)
if more:
    os.environ["PYTHONPATH"] = more
sys.path[:] = [entry for entry in sys.path if entry != kit]

hook = Hook(int(os.environ.pop("MARKWELL_SEED", "0")))
hook.plant(hook.seed)
sys.meta_path.insert(0, hook)
if sys.platform == "linux":
    spare_shared_memory()
