"""The names that JES predefines, and how it starts a program."""

import math
import os
import random
import sys
import traceback
import types

from . import colors, dialogs, entry, files, pictures, sounds, turtles
from .channel import CHANNEL, to_native
from .java_classes import JAVA, JAVAX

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
            files.expect(subject, kind, name)
        return method(subject, *arguments, **named)

    return function


def explore(subject):
    # type: (Any) -> None
    if not hasattr(subject, "explore"):
        files.fail("explore(media): the input is not a picture, a sound or a movie")
    subject.explore()


def library():
    # type: () -> Dict[str, Any]
    names = dict(colors.NAMED)  # type: Dict[str, Any]
    for module in (colors, dialogs, files, pictures, sounds, turtles):
        names.update((name, getattr(module, name)) for name in module.__all__)
        for kind, methods in getattr(module, "METHODS", {}).items():
            names.update((name, as_function(kind, name)) for name in methods)
    for name in ("explore", "openPictureTool", "openSoundTool", "openFrameSequencerTool"):
        names[name] = explore
    names.update((name, getattr(math, name)) for name in FROM_MATH)
    names.update(sys=sys, os=os, math=math, random=random, traceback=traceback)
    names.update(java=JAVA, awt=JAVA.awt, swing=JAVAX.swing, File=JAVA.io.File, pathSep=os.sep)
    names.update(sansSerif="SansSerif", serif="Serif", mono="Monospaced", plain=0, bold=1, italic=2)
    names.update(true=1, false=0, version="6.0", open=files.open_file)
    # In JES, `quit` and `exit` do not end the program.
    names.update(dict.fromkeys(("quit", "exit", "showVars"), lambda *_: None))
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
    BUILTINS.raw_input, BUILTINS.input = dialogs.raw_input, dialogs.input
    for name in ("exists", "isfile"):
        setattr(os.path, name, files.wrap_exists(getattr(os.path, name)))


def run(code, namespace, request):
    # type: (types.CodeType, Dict[str, Any], Dict[str, Any]) -> None
    """Loads the program, and then calls its entry point unless it has started by itself."""
    files.FILES.reset(request["files"])
    colors.SETTINGS["wrap"] = False
    pictures.SETTINGS["pixels"] = request["max_pixels"] or 0
    namespace.update(LIBRARY)
    eval(code, namespace)
    if CHANNEL.asked:
        return
    command = request["entry"] and to_native(request["entry"])
    if not command:
        has_acted = bool(CHANNEL.events or CHANNEL.printed)
        name = entry.choose(namespace, code.co_filename, must_ask=has_acted)
        command = name and name + "()"
    if command:
        CHANNEL.note("started with " + command)
        eval(compile(command, "<command area>", "exec"), namespace)
