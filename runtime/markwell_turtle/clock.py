"""Time that passes without waiting: timers, and `time.sleep` in a drawing case."""

from __future__ import annotations

import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# An animation that has not ended after this many timer calls is stopped.
MAX_TIMER_CALLS = 2000


class Clock:
    def __init__(self) -> None:
        self.skipped = 0.0
        self.timers: dict[int, tuple[float, Callable[[], object]]] = {}
        self.timer_count = 0
        self.calls_left = MAX_TIMER_CALLS
        self.is_in_timer = False

    def sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self.skipped += seconds

    def add_timer(self, seconds: float, function: Callable[[], object]) -> int:
        self.timer_count += 1
        self.timers[self.timer_count] = (self.skipped + seconds, function)
        return self.timer_count

    def forget_timers(self) -> None:
        self.timers.clear()
        self.calls_left = MAX_TIMER_CALLS

    def run_timers(self, until: float) -> None:
        """Calls those that are due by then. As in Tk, an error ends only its own call."""
        while self.timers and self.calls_left and not self.is_in_timer:
            first = min(self.timers, key=lambda number: self.timers[number][0])
            if self.timers[first][0] > until:
                return
            due, function = self.timers.pop(first)
            self.skipped = max(self.skipped, due)
            self.calls_left -= 1
            self.is_in_timer = True
            try:
                function()
            except Exception as error:
                print("Exception in Tkinter callback", file=sys.stderr)
                sys.excepthook(type(error), error, error.__traceback__)
            finally:
                self.is_in_timer = False

    def advanced(self, real: Callable[[], float]) -> Callable[[], float]:
        return lambda: real() + self.skipped

    def replace_time(self, folder: str) -> None:
        """Makes `sleep` return at once, and the clocks show that the time has passed. The modules
        in `folder` may have imported these functions already."""
        own: dict[str, Any] = {"sleep": self.sleep}
        for name in ("time", "monotonic", "perf_counter"):
            own[name] = self.advanced(getattr(time, name))
        by_original = {id(getattr(time, name)): function for name, function in own.items()}
        for name, module in list(sys.modules.items()):
            names = getattr(module, "__dict__", {})
            path = names.get("__file__") or ""
            is_local = path.startswith(folder) or path[:1] == "." or path == f"{name}.py"
            if is_local or name in ("__main__", "time"):
                found = {key: id(it) for key, it in names.items() if id(it) in by_original}
                names.update({key: by_original[it] for key, it in found.items()})


CLOCK = Clock()
