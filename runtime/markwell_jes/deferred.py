"""Compiles a module when it is first used. Most programs draw no pixel."""

import sys
import types

from .errors import OWN_FILES

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401


class DeferredModule(object):
    """A module of this package that imports none of the others.

    Its source is taken now, since the import hook is gone by the time that the program runs.
    """

    def __init__(self, name):
        # type: (str) -> None
        hook = sys.meta_path[0]  # type: Any
        self.path = OWN_FILES + name + ".py"
        self.source = hook.get_data(self.path)
        self.module = sys.modules.get("markwell_jes." + name)

    def __getattr__(self, member):
        # type: (str) -> Any
        if not self.module:
            module = types.ModuleType("markwell_deferred")
            eval(compile(self.source, self.path, "exec", 0, True), vars(module))
            self.module = module
        return getattr(self.module, member)
