"""A headless JES: the names that its programs find ready, and the way that they start."""

import math
import os
import random
import sys
import traceback
import types

import jes_colors
import jes_dialogs
import jes_entry
import jes_files
import jes_pictures
import jes_sounds
import jes_turtles
from jes_java import JAVA, JAVAX
from markwell_link import LINK, native

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict  # noqa: F401

BUILTINS = sys.modules["builtins" if sys.version_info[0] > 2 else "__builtin__"]  # type: Any
REAL_IMPORT = BUILTINS.__import__
FROM_MATH = "acos asin atan ceil cos exp floor log log10 pow sin sqrt tan pi".split()


def as_function(kind, name):
    # type: (type, str) -> Callable[..., Any]
    """The function form of a method: `show(picture)` for `picture.show()`."""
    method = getattr(kind, name)

    def function(subject, *arguments, **named):
        # type: (Any, *Any, **Any) -> Any
        if not isinstance(subject, kind):
            jes_files.expect(subject, kind, name)
        return method(subject, *arguments, **named)

    return function


def explore(subject):
    # type: (Any) -> None
    if not hasattr(subject, "explore"):
        jes_files.refuse("explore(media): the input is not a picture, a sound or a movie")
    subject.explore()


def stay(*_):
    # type: (*Any) -> None
    """In JES, `quit` and `exit` do not end the program."""


def library():
    # type: () -> Dict[str, Any]
    names = dict(jes_colors.NAMED)  # type: Dict[str, Any]
    for module in (jes_colors, jes_dialogs, jes_files, jes_pictures, jes_sounds, jes_turtles):
        names.update((name, getattr(module, name)) for name in module.__all__)
        for kind, methods in getattr(module, "METHODS", {}).items():
            names.update((name, as_function(kind, name)) for name in methods)
    for name in ("explore", "openPictureTool", "openSoundTool", "openFrameSequencerTool"):
        names[name] = explore
    names.update((name, getattr(math, name)) for name in FROM_MATH)
    names.update(sys=sys, os=os, math=math, random=random, traceback=traceback)
    names.update(java=JAVA, awt=JAVA.awt, swing=JAVAX.swing, File=JAVA.io.File, pathSep=os.sep)
    names.update(sansSerif="SansSerif", serif="Serif", mono="Monospaced", plain=0, bold=1, italic=2)
    names.update(true=1, false=0, quit=stay, exit=stay, showVars=stay, version="6.0")
    names.update(open=jes_files.open_file)
    return names


LIBRARY = library()
MEDIA = types.ModuleType("media")
vars(MEDIA).update(LIBRARY)


def import_hook(name, scope=None, local=None, fromlist=(), *rest, **named):
    # type: (str, Any, Any, Any, *Any, **Any) -> Any
    """Gives the student's files our Java; the standard library of Jython keeps the real one."""
    top = name.split(".")[0]
    if top not in ("java", "javax") or not scope or "makePicture" not in scope:
        return REAL_IMPORT(name, scope, local, fromlist, *rest, **named)
    found = root = JAVA if top == "java" else JAVAX
    for member in name.split(".")[1:]:
        found = getattr(found, member)
    return found if fromlist else root


def install():
    # type: () -> None
    sys.modules["media"] = MEDIA
    BUILTINS.__import__ = import_hook
    # These are for the program's other files, which import no `media` to get them.
    BUILTINS.raw_input, BUILTINS.input = jes_dialogs.raw_input, jes_dialogs.input
    for name in ("exists", "isfile"):
        setattr(os.path, name, jes_files.seeing_media(getattr(os.path, name)))


def run(code, namespace, order):
    # type: (types.CodeType, Dict[str, Any], Dict[str, Any]) -> None
    """Loads the program, and then calls its entry point unless it has started by itself."""
    jes_files.FOLDER.reset(order["files"])
    jes_colors.SETTINGS["wrap"] = False
    jes_pictures.SETTINGS["pixels"] = order["max_pixels"] or 0
    namespace.update(LIBRARY)
    eval(code, namespace)
    if LINK.asked:
        return
    entry = order["entry"] and native(order["entry"])
    if not entry:
        has_acted = bool(LINK.events or LINK.printed)
        name = jes_entry.choose(namespace, code.co_filename, must_ask=has_acted)
        entry = name and name + "()"
    if entry:
        LINK.note("started with " + entry)
        eval(compile(entry, "<command area>", "exec"), namespace)
