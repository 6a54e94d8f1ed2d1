"""Plays dialogues with one JES program, each in a fresh namespace.

Starting an interpreter costs more than a dialogue, and on Jython a hundred times more, so they
share a process. When one changes that process's state, the driver exits and Markwell starts
another.
"""

import os
import sys
import traceback
import types

from markwell_common import scripted_random

from . import library
from .channel import CHANNEL, DialogueOver
from .console import Terminal
from .entry import read_source
from .errors import is_ours
from .timer import PlatformTimer

MYPY = False
if MYPY:
    from typing import Any, BinaryIO, Dict  # noqa: F401

# A process that has sent this much is near the limit on its whole run.
MAX_SENT = 16 << 20


def main(program_path, request, reply):
    # type: (str, Dict[str, Any], BinaryIO) -> None
    timer = PlatformTimer(request["cpu"], library.position)
    CHANNEL.connect(reply, timer.charged)
    scripted_random.install()
    scripted_random.SOURCE.on_draw = lambda: CHANNEL.note("a random number was drawn")
    library.install()
    code = compile(read_source(program_path), program_path, "exec", 0, True)
    began = timer.used()
    settings = request["random"]
    while settings:
        scripted_random.SOURCE.reset(settings)
        timer.start()
        CHANNEL.begin(request["output"])
        play(code, request)
        timer.set_ticking(False)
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
    except BaseException as error:
        files = [frame[0] for frame in traceback.extract_tb(sys.exc_info()[2])]
        CHANNEL.needs_restart |= isinstance(error, MemoryError)
        if is_ours(error, files, code.co_filename):
            CHANNEL.end("unsupported", describe_error())
        elif isinstance(error, MemoryError):
            CHANNEL.end("memory-limit")
        else:
            # Only such errors can come from a level that is slightly different.
            if not isinstance(error, (ArithmeticError, LookupError, UnboundLocalError)):
                CHANNEL.approximated = ""
            CHANNEL.end("error", describe_error())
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
