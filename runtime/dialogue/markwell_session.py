"""Plays dialogues with one JES program, each in a fresh namespace.

Starting an interpreter costs more than a dialogue, and on Jython a hundred times more, so they
share a process. When one leaves it unfit for the next, the driver exits and Markwell starts
another. This module and all that it imports run on CPython 2.7, Jython 2.7 and Python 3.
"""

import json
import os
import signal
import sys
import time
import traceback
import types

import jes
from jes_files import Unsupported
from markwell_chance import SOURCE, take_control
from markwell_link import LINK, Stop, Terminal

MYPY = False
if MYPY:
    from typing import Any, BinaryIO, Dict  # noqa: F401

# Jython runs code this many times slower until the JVM has compiled it.
JYTHON_SLOWNESS = 5
# A process that has sent this much is near the limit on its whole run.
MAX_SENT = 16 << 20


def main(program_path, request, reply):
    # type: (str, bytes, BinaryIO) -> None
    order = json.loads(request.decode("utf-8"))
    timer = JavaTimer(order["cpu"]) if sys.platform.startswith("java") else Timer(order["cpu"])
    LINK.connect(reply, timer.used)
    take_control()
    SOURCE.on_draw = lambda: LINK.note("a random number was drawn")
    jes.install()
    code = load(program_path)
    began = timer.used()
    while True:
        SOURCE.reset(json.loads(LINK.read()))
        LINK.begin(order["output"])
        timer.start()
        play(code, order)
        worn = timer.used() - began > timer.allowance or LINK.sent > MAX_SENT
        if order["last"] or worn or LINK.spoilt or imported_own_module():
            os._exit(0)
        LINK.flush(b".\n\0")


def load(path):
    # type: (str) -> types.CodeType
    with open(path, "rb") as file:
        source = file.read().replace(b"\r\n", b"\n").replace(b"\r", b"\n") + b"\n"
    return compile(source, path, "exec", 0, True)


def play(code, order):
    # type: (types.CodeType, Dict[str, Any]) -> None
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = code.co_filename
    sys.stdin = sys.stdout = sys.stderr = Terminal()
    try:
        jes.run(code, module.__dict__, order)
        LINK.end("exit")
    except (Stop, SystemExit):
        LINK.end("exit")
    except MemoryError:
        LINK.spoilt = True
        LINK.end("memory-limit")
    except BaseException as error:
        # The student's JES may have had a module that is not here.
        lacking = isinstance(error, (Unsupported, ImportError))
        LINK.end("unsupported" if lacking else "error", describe_error())
    # This closes the files that the program left open.
    module.__dict__.clear()


def describe_error():
    # type: () -> str
    """The traceback as the student would see it: without our frames or this machine's paths."""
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


def time_is_up(*_):
    # type: (*Any) -> None
    LINK.end("time-limit")
    os._exit(0)


class Timer(object):
    """Holds one dialogue to its CPU time. Where it can't, the limit on the process does."""

    def __init__(self, allowance):
        # type: (float) -> None
        self.allowance = allowance

    def used(self):
        # type: () -> float
        return sum(os.times()[:2])

    def start(self):
        # type: () -> None
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGPROF, time_is_up)
            signal.setitimer(signal.ITIMER_PROF, self.allowance)


class JavaTimer(Timer):
    """Watches the main thread's CPU time from another, since the JVM has no such signal."""

    def __init__(self, allowance):
        # type: (float) -> None
        Timer.__init__(self, allowance * JYTHON_SLOWNESS)
        # With no cache of packages, Jython can't import this one by name.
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
        self.deadline = self.used() + self.allowance

    def watch(self, sleep):
        # type: (Any) -> None
        while self.used() < self.deadline:
            sleep(0.25)
        time_is_up()
