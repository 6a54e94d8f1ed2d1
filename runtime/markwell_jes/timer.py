"""Enforces one dialogue's CPU limit, without charging for the emulation's slowness.

A loop over a photograph's pixels takes seconds here, and JES itself has no limit. So the timer
looks at the program on each tick. The tick is free if the program has reached a pixel, a sample or
a shape that no earlier tick saw, as long as the allowance for its media lasts.
"""

import os
import signal
import sys
import time

from .channel import CHANNEL

MYPY = False
if MYPY:
    from typing import Any, Callable, List, Set  # noqa: F401

TICK_SECONDS = 0.05
# The allowance for each pixel and sample of the media that a program works on.
SECONDS_PER_ITEM = 40e-6
# The most that the allowance can be, in time limits. `runner.rs` leaves room for it.
MAX_ALLOWANCE = 10
# The number of ticks by which a program that runs out of time is judged to be still advancing.
RECENT_TICKS = 20
# Jython runs code this many times slower until the JVM has compiled it.
JYTHON_SLOWNESS = 5


class MediaWork(object):
    """What the library tells the timer. `with WORK:` marks its own long work, such as drawing."""

    def __init__(self):
        # type: () -> None
        self.items = self.depth = 0

    def __enter__(self):
        # type: () -> None
        self.depth += 1

    def __exit__(self, *_):
        # type: (*Any) -> None
        self.depth -= 1


WORK = MediaWork()


class Timer(object):
    """Ticks by a signal. Without `setitimer`, the process's limit applies."""

    slowness = 1

    def __init__(self, limit, position):
        # type: (float, Callable[[], Any]) -> None
        self.limit, self.position = limit * self.slowness, position
        self.max_allowance = limit * MAX_ALLOWANCE
        self.free = 0.0

    def used(self):
        # type: () -> float
        return sum(os.times()[:2])

    def charged(self):
        # type: () -> float
        return self.used() - self.free

    def start(self):
        # type: () -> None
        WORK.items = 0
        self.free, self.last_tick = 0.0, self.used()
        self.deadline = self.last_tick + self.limit
        self.seen = {self.position()}  # type: Set[Any]
        self.advanced = []  # type: List[bool]
        self.set_ticking(True)

    def set_ticking(self, is_on):
        # type: (bool) -> None
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGPROF, self.tick)
            signal.siginterrupt(signal.SIGPROF, False)
            signal.setitimer(signal.ITIMER_PROF, TICK_SECONDS * is_on, TICK_SECONDS)

    def tick(self, *_):
        # type: (*Any) -> None
        now, position = self.used(), self.position()
        advanced = WORK.depth > 0 or position not in self.seen
        self.seen.add(position)
        self.advanced.append(advanced)
        if advanced:
            allowance = min(WORK.items * SECONDS_PER_ITEM * self.slowness, self.max_allowance)
            self.free = min(self.free + now - self.last_tick, allowance)
        self.last_tick = now
        if now - self.free >= self.deadline:
            recent = self.advanced[-RECENT_TICKS:]
            CHANNEL.end("slow-media" if 2 * sum(recent) > len(recent) else "time-limit")
            os._exit(0)


class JavaTimer(Timer):
    """Watches the main thread's CPU time from another thread, since the JVM has no such signal."""

    slowness = JYTHON_SLOWNESS

    def __init__(self, limit, position):
        # type: (float, Callable[[], Any]) -> None
        Timer.__init__(self, limit, position)
        # Without its package cache, Jython can't import this one by name.
        lang = __import__("java.lang").lang
        factory = lang.Class.forName("java.lang.management.ManagementFactory")
        self.threads = factory.getThreadMXBean()
        self.watched = lang.Thread.currentThread().getId()
        self.is_on = False
        __import__("thread").start_new_thread(self.watch, (time.sleep,))

    def used(self):
        # type: () -> float
        return float(self.threads.getThreadCpuTime(self.watched)) / 1e9

    def set_ticking(self, is_on):
        # type: (bool) -> None
        self.is_on = is_on

    def watch(self, sleep):
        # type: (Any) -> None
        while True:
            sleep(2 * TICK_SECONDS)
            if self.is_on and self.used() - self.last_tick >= TICK_SECONDS:
                self.tick()


PlatformTimer = JavaTimer if sys.platform.startswith("java") else Timer
