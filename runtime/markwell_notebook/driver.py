"""The driver for function cases on a notebook. `src/kinds/call/notebook/reply.rs` reads its reply.

It follows a plan, in which each step runs a cell or a case. A case runs in a fork, so that it
starts from the state that the cells left. The driver ends early if it can't restore that state
after a case, and Markwell then starts it again for the remaining cases.
"""

from __future__ import annotations

import os
import sys

import markwell_plot
from markwell_call.channel import Channel

from .cases import prepare, run_case
from .cells import CellRunner
from .preload import load_lazy_imports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

load_lazy_imports()


def main(path: str, request: dict[str, Any], reply: BinaryIO) -> None:
    channel = Channel(reply, request["limit"], path)
    markwell_plot.install()
    runner = CellRunner(channel, vars(sys.modules["__main__"]), request)
    steps = [step for kind, step in request["plan"] if kind == "case"]
    cases = prepare(steps, request["setup"], runner)
    for kind, step in request["plan"]:
        if kind == "cell":
            runner.run(step)
        elif step["index"] in cases and not run_case(runner, cases[step["index"]], step):
            break
    else:
        channel.send("done")
    # Neither a thread nor an exit hook of the notebook may delay the end.
    os._exit(0)
