"""Plays dialogues with one JES program, each in a fresh namespace.

Starting an interpreter costs more than a dialogue, and on Jython a hundred times more, so they
share a process. When one changes that process's state, the driver exits and Markwell starts
another.
"""

import os
import signal
import sys
import time
import traceback
import types

from markwell_common import scripted_random

from . import library
from .channel import CHANNEL, DialogueOver, Terminal
from .entry import read_source
from .files import Unsupported

MYPY = False
if MYPY:
    from typing import Any, BinaryIO, Dict  # noqa: F401

# Jython runs code this many times slower until the JVM has compiled it.
JYTHON_SLOWNESS = 5
# A process that has sent this much is near the limit on its whole run.
MAX_SENT = 16 << 20


def main(program_path, request, reply):
    # type: (str, Dict[str, Any], BinaryIO) -> None
    timer = JavaTimer(request["cpu"]) if sys.platform.startswith("java") else Timer(request["cpu"])
    CHANNEL.connect(reply, timer.used)
    scripted_random.install()
    scripted_random.SOURCE.on_draw = lambda: CHANNEL.note("a random number was drawn")
    library.install()
    code = compile(read_source(program_path), program_path, "exec", 0, True)
    began = timer.used()
    settings = request["random"]
    while settings:
        scripted_random.SOURCE.reset(settings)
        CHANNEL.begin(request["output"])
        timer.start()
        play(code, request)
        near_limits = timer.used() - began > timer.limit or CHANNEL.sent > MAX_SENT
        if request["last"] or near_limits or CHANNEL.needs_restart or imported_own_module():
            os._exit(0)
        settings = CHANNEL.request("ready")


def play(code, request):
    # type: (types.CodeType, Dict[str, Any]) -> None
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = code.co_filename
    sys.stdin = sys.stdout = sys.stderr = Terminal()
    try:
        library.run(code, module.__dict__, request)
        CHANNEL.end("exit")
    except (DialogueOver, SystemExit):
        CHANNEL.end("exit")
    except MemoryError:
        CHANNEL.needs_restart = True
        CHANNEL.end("memory-limit")
    except BaseException as error:
        # The student's JES may have had a module that is not here.
        unsupported = isinstance(error, (Unsupported, ImportError))
        CHANNEL.end("unsupported" if unsupported else "error", describe_error())
    # This closes the files that the program left open.
    module.__dict__.clear()


def describe_error():
    # type: () -> str
    """The traceback as the student would see it: without our frames or absolute paths."""
    kind, error, trace = sys.exc_info()
    frames = [frame for frame in traceback.extract_tb(trace) if "markwell" not in frame[0]]
    frames = [frame for frame in frames if not frame[0].startswith("<")]
    lines = traceback.format_list(frames[-8:]) + traceback.format_exception_only(kind, error)
    return "".join(lines).replace(os.getcwd() + os.sep, "")


def imported_own_module():
    # type: () -> bool
    """Whether one of the student's other files is loaded, and would keep its state."""
    folder = sys.path[0] + os.sep
    files = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
    return any(str(file).startswith(folder) for file in files)


def exit_on_timeout(*_):
    # type: (*Any) -> None
    CHANNEL.end("time-limit")
    os._exit(0)


class Timer(object):
    """Enforces one dialogue's CPU limit. Without `setitimer`, the process's limit applies."""

    def __init__(self, limit):
        # type: (float) -> None
        self.limit = limit

    def used(self):
        # type: () -> float
        return sum(os.times()[:2])

    def start(self):
        # type: () -> None
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGPROF, exit_on_timeout)
            signal.setitimer(signal.ITIMER_PROF, self.limit)


class JavaTimer(Timer):
    """Watches the main thread's CPU time from another thread, since the JVM has no such signal."""

    def __init__(self, limit):
        # type: (float) -> None
        Timer.__init__(self, limit * JYTHON_SLOWNESS)
        # Without its package cache, Jython can't import this one by name.
        lang = __import__("java.lang").lang
        factory = lang.Class.forName("java.lang.management.ManagementFactory")
        self.threads = factory.getThreadMXBean()
        self.watched = lang.Thread.currentThread().getId()
        self.deadline = float("inf")
        __import__("thread").start_new_thread(self.watch, (time.sleep,))

    def used(self):
        # type: () -> float
        return float(self.threads.getThreadCpuTime(self.watched)) / 1e9

    def start(self):
        # type: () -> None
        self.deadline = self.used() + self.limit

    def watch(self, sleep):
        # type: (Any) -> None
        while self.used() < self.deadline:
            sleep(0.25)
        exit_on_timeout()
