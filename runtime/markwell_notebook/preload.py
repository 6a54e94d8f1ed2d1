"""Loads, once in a warm interpreter, modules that every notebook's fork would load for itself."""

from __future__ import annotations

import sys
from contextlib import suppress

# By the packages that must be loaded already, what they import when they are first used.
LAZY_IMPORTS = {
    (): "linecache",
    ("pandas",): "pandas.core.reshape.reshape pandas.io.formats.string",
    ("matplotlib",): "PIL.BmpImagePlugin PIL.GifImagePlugin PIL.JpegImagePlugin PIL.PpmImagePlugin",
    ("pandas", "matplotlib"): "importlib.metadata pandas.plotting._matplotlib",
}


def load_lazy_imports() -> None:
    for packages, modules in LAZY_IMPORTS.items():
        for module in modules.split() if sys.modules.keys() >= set(packages) else []:
            # The names may differ in another version.
            with suppress(ImportError):
                __import__(module)
