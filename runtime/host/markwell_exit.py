"""Ends a fork of the warm interpreter without the interpreter's shutdown, which takes longer than
most cases do. It does so only where the shutdown could make no difference. Not for Python 2.
"""

import _io
import _thread
import atexit
import gc
import os
import sys

MYPY = False
if MYPY:
    from typing import Any, Callable  # noqa: F401

# Saved here, because a program may replace the originals.
modules, tracked, streams = sys.modules, gc.get_objects, (sys.stderr, sys.stdout)
hook_count, thread_count = atexit._ncallbacks, _thread._count
globals().update(
    (it.__name__, it)
    for it in (all, bool, getattr, hasattr, int, len, map, range, reversed, set, str, type, zip)
)

GENERATOR = type(it for it in "")  # type: Any
FILES = {_io.FileIO, _io.BufferedReader, _io.BufferedWriter, _io.BufferedRandom, _io.TextIOWrapper}
WITHOUT_FINALIZER = {dict, list, set, tuple, type, type(lambda: 0), type(len), type(sys)}
# Closing these changes nothing outside them.
WITHOUT_FINALIZER |= {_io.BytesIO, _io.StringIO}

# Modules in C, and packages with such modules, that write nothing when they are freed.
PASSIVE = """_ast _bisect _blake2 _collections _contextvars _csv _datetime _decimal _functools
_hashlib _heapq _json _locale _opcode _operator _random _sha2 _sha512 _sre _statistics _string
_struct _typing array binascii cmath errno itertools math numpy pandas unicodedata zlib"""

module_count, hooks = 0, 0
filters = []  # type: list[object]
exit_now = os._exit  # type: Callable[[int], object]
# What packages have left to do at the end, such as flushing the handlers of `logging`.
last_steps = []  # type: list[Callable[[], object]]


def note_state(loaded):
    # type: (int) -> None
    """Called before the first fork, with the number of modules that a child starts with."""
    global module_count, hooks, filters, exit_now
    module_count, hooks, filters = loaded, hook_count(), warning_filters()
    if "logging" in modules:
        last_steps.append(atexit._run_exitfuncs)
    if "ctypes" in modules:
        c_library = modules["ctypes"].PyDLL(None)
        flush_c_files = c_library.fflush
        last_steps.append(lambda: flush_c_files(None))
        if "scipy" in modules:
            # Only this flushes the output of Fortran code. It takes several milliseconds.
            exit_now = c_library.exit


def warning_filters():
    # type: () -> list[object]
    return [*getattr(modules.get("warnings"), "filters", ())]


def flush(files):
    # type: (Any) -> bool
    """Whether every file could be flushed."""
    try:
        for file in files:
            file.flush()
    except Exception:
        return False
    return True


def are_new_modules_passive():
    # type: () -> bool
    """Python code can act at the end only through a hook, a thread or a finaliser."""
    passive = PASSIVE.split()
    for _, name in zip(range(len(modules) - module_count), reversed(modules)):
        is_python = str(getattr(modules[name], "__file__", "")).endswith(".py")
        if not is_python and name.partition(".")[0] not in passive:
            return False
    return len(modules) > module_count


def is_finished(value):
    # type: (Any) -> bool
    """Whether the finaliser of this value has nothing left to do."""
    if type(value) is GENERATOR:
        return value.gi_frame is None
    if type(value) not in FILES:
        return False
    # With other filters, an unclosed file may give a warning.
    return bool(value.closed) or (not value.writable() and warning_filters() == filters)


def has_finalizers():
    # type: () -> bool
    """Whether freeing the program's objects could have an effect, as with an unclosed file."""
    for kind in set(map(type, tracked())) - WITHOUT_FINALIZER:
        if hasattr(kind, "__del__"):
            if not all(is_finished(it) for it in tracked() if type(it) is kind):
                return True
    return False


def exit_if_safe(status):
    # type: (Any) -> None
    """Ends the process, unless the shutdown would wait for a thread, call one of the program's
    hooks or run a finaliser."""
    try:
        is_plain = type(status) is int and 0 <= status < 256 and hook_count() == hooks
        if is_plain and (sys.stderr, sys.stdout) == streams and not thread_count():
            if last_steps and flush(streams):
                for step in last_steps:
                    step()
            is_passive = len(modules) == module_count or are_new_modules_passive()
            if is_passive and not has_finalizers() and flush(streams):
                exit_now(status)
    except Exception:
        pass  # The program has left something odd behind.
    gc.unfreeze()
