"""The names that JES predefines, and how it starts a program."""

import math
import os
import random
import sys
import traceback
import types  # noqa: F401

from . import (
    canvas,
    colors,
    console,
    dialogs,
    entry,
    files,
    movies,
    pictures,
    pixels,
    samples,
    sounds,
    turtle_class,
    turtles,
)
from .channel import CHANNEL, to_native
from .errors import SoundException, fail, reject
from .java_classes import JAVA, JAVAX, Package
from .java_types import lazy_range

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

BUILTINS = sys.modules["builtins" if sys.version_info[0] > 2 else "__builtin__"]  # type: Any
REAL_IMPORT = BUILTINS.__import__
FROM_MATH = "acos asin atan ceil cos exp floor log log10 pow sin sqrt tan pi".split()
MODULES = (colors, console, dialogs, files, movies, pictures, pixels, samples, sounds, turtles)
# JES predefines these too, for its own use.
LACKING = (
    "JavaMusic MoviePlayer MovieWriter StoppableInput StoppableOutput FrameSequencerTool Runtime "
    "debugJES user"
).split()


def explore(someMedia):
    # type: (Any) -> None
    if isinstance(someMedia, movies.Movie):
        someMedia.play()
    elif isinstance(someMedia, (pictures.Picture, sounds.Sound)):
        someMedia.explore()
    else:
        fail("explore(someMedia): the input is not a picture, a sound or a movie")


def media_names():
    # type: () -> Dict[str, Any]
    """What `from media import *` gives."""
    names = dict(colors.NAMED)  # type: Dict[str, Any]
    for module in MODULES:
        names.update((name, getattr(module, name)) for name in module.__all__)
    names.update((name, Package(name)) for name in LACKING)
    names.update(sys=sys, os=os, math=math, random=random, traceback=traceback)
    names.update(java=JAVA, awt=JAVA.awt, swing=JAVAX.swing, String=str)
    names.update(sansSerif="SansSerif", serif="Serif", mono="Monospaced", plain=0, bold=1, italic=2)
    names.update(true=1, false=0, explore=explore, quit=console.quit, open=files.open_file)
    names.update(mediaFolder=files.pickAFolder())
    return names


def truncating(make_range):
    # type: (Any) -> Any
    """`range` and `xrange` as in Python 2.5, which JES 5 has: they accept floats."""

    def make(*bounds):
        # type: (*Any) -> Any
        try:
            try:
                return make_range(*bounds)
            except TypeError:
                return make_range(*[int(it) if isinstance(it, float) else it for it in bounds])
        except (TypeError, ValueError, OverflowError, MemoryError) as error:
            reject(error)

    return make


def predefined_names():
    # type: () -> Dict[str, Any]
    names = dict(MEDIA_NAMES, File=JAVA.io.File, pathSep=os.sep, version="6.0")
    names.update((name, getattr(math, name)) for name in FROM_MATH)
    names.update((name, console.predefined_exit(name)) for name in ("quit", "exit"))
    names.update(showVars=lambda *_: None, range=truncating(range), xrange=truncating(lazy_range))
    return names


MEDIA_NAMES = media_names()
LIBRARY = predefined_names()
# JES's Java classes are in no package, so `import Picture` gives the class.
CLASSES = {name: MEDIA_NAMES[name] for name in MEDIA_NAMES if name[0].isupper()}
CLASSES.update(SoundException=SoundException)


def position():
    # type: () -> Any
    """Where the program is in its pictures and sounds."""
    return pixels.cursor, samples.cursor, canvas.cursor


def import_hook(name, scope=None, local=None, fromlist=(), *rest, **named):
    # type: (str, Any, Any, Any, *Any, **Any) -> Any
    """Gives the student's files our Java; the standard library of Jython keeps the real one."""
    top = name.split(".")[0]
    if name in CLASSES and not files.FILES.find(name + ".py"):
        return CLASSES[name]
    if top not in ("java", "javax") or not scope or "makePicture" not in scope:
        return REAL_IMPORT(name, scope, local, fromlist, *rest, **named)
    found = root = JAVA if top == "java" else JAVAX
    for member in name.split(".")[1:]:
        found = getattr(found, member)
    return found if fromlist else root


def install():
    # type: () -> None
    console.install()
    sys.modules["media"] = files.MEDIA
    BUILTINS.__import__ = import_hook
    # These are for the program's other files, which import no `media` to get them.
    BUILTINS.raw_input, BUILTINS.input = console.raw_input, console.input
    BUILTINS.quit = BUILTINS.exit = console.quit
    for name in ("exists", "isfile"):
        setattr(os.path, name, files.wrap_exists(getattr(os.path, name)))


def run(code, namespace, request):
    # type: (types.CodeType, Dict[str, Any], Dict[str, Any]) -> None
    """Loads the program, and then calls its entry point unless it has started by itself."""
    vars(files.MEDIA).update(MEDIA_NAMES)
    files.FILES.reset(request["files"])
    console.PROGRAM.reset(code.co_filename, namespace, LIBRARY)
    turtle_class.SETTINGS["turtles"] = 0
    colors.SETTINGS["wrap"] = False
    canvas.SETTINGS["pixels"] = request["max_pixels"] or 0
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
