"""Prints where this interpreter finds the packages that its arguments name. It imports none.

A name may be that of a module, such as `yaml`, or of a distribution, such as `PyYAML`. The answer
is one line of JSON. It runs on Python 2 as well.
"""

# ruff: noqa: E402
import sys

# No file in the current folder may shadow a module.
sys.path[:] = [entry for entry in sys.path if entry]

import json
import os
import site

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401


def locate(module):
    # type: (str) -> str | None
    """The module's file or folder. A built-in module has the empty string."""
    try:
        if sys.version_info[0] == 2:
            found = __import__("imp").find_module(module)[1]
            return str(found) if os.path.isabs(found) else ""
        spec = __import__("importlib.util").util.find_spec(module)
    except (ImportError, ValueError):
        return None
    if spec is None:
        return None
    folders = list(spec.submodule_search_locations or [])
    return str(folders[0] if folders else spec.origin if spec.has_location else "")


def distribution(name):
    # type: (str) -> tuple[str, list[str]]
    """The version of the distribution of that name, and its top-level modules."""
    try:
        found = __import__("importlib.metadata").metadata.distribution(name)
    except (ImportError, ValueError):
        return "", []
    files = [file.parts[0] for file in found.files or [] if file.suffix in (".py", ".so", ".pyd")]
    modules = (found.read_text("top_level.txt") or "").split() or files
    modules = [module.split(".")[0] for module in modules]
    return found.version, sorted(set(filter(None, modules)), key=lambda it: (it[0] == "_", it))


def describe(name):
    # type: (str) -> dict[str, str] | None
    version, modules = distribution(name)
    for module in [name, name.lower().replace("-", "_")] + modules:
        place = locate(module.split(".")[0])
        if place is not None:
            return {"module": module, "version": version, "place": place}
    return None


def user_site():
    # type: () -> dict[str, Any] | None
    if not (site.ENABLE_USER_SITE and os.path.isdir(site.USER_SITE or "")):
        return None
    return {"base": site.USER_BASE, "folder": site.USER_SITE}


print(json.dumps({"packages": [describe(name) for name in sys.argv[1:]], "user": user_site()}))
