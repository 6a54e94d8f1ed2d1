"""Scripted random numbers and a fake clock, the same on every interpreter."""

import random
import time

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional  # noqa: F401

START_OF_TIME = 1600000000.0
# Each read advances the clock, so that a loop that waits for it ends.
TICK = 0.01


class RandomSource(object):
    """Gives the scripted fractions first, and then those of a seeded generator."""

    on_draw = None  # type: Optional[Callable[[], None]]

    def reset(self, settings):
        # type: (Dict[str, Any]) -> None
        self.state = settings["seed"]  # type: int
        self.script = settings["random"]  # type: List[float]
        self.now = START_OF_TIME

    def draw(self):
        # type: () -> float
        if self.on_draw:
            self.on_draw()
        if self.script:
            return self.script.pop(0)
        # SplitMix64, whose outputs differ widely even for neighbouring seeds.
        self.state = mixed = (self.state + 0x9E3779B97F4A7C15) % 2**64
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB % 2**64
        return ((mixed ^ mixed >> 31) >> 11) / float(2**53)

    def clock(self):
        # type: () -> float
        self.now += TICK
        return self.now

    def sleep(self, seconds):
        # type: (float) -> None
        self.now += seconds


SOURCE = RandomSource()


class ScriptedRandom(random.Random):
    """Maps each fraction to the same relative position in the requested range."""

    def random(self):
        # type: () -> float
        return SOURCE.draw()

    def _randbelow(self, count, *_):
        # type: (int, *Any) -> int
        return int(SOURCE.draw() * count)

    def getrandbits(self, bits):
        # type: (int) -> int
        return int(SOURCE.draw() * 2**53) << bits >> 53

    def seed(self, *_, **__):
        # type: (*Any, **Any) -> None
        """Does nothing, so that the dialogue's seed stays in use."""


def install():
    # type: () -> None
    generator = ScriptedRandom()
    for name in random.__all__:
        if hasattr(generator, name):
            setattr(random, name, getattr(generator, name))
    for name in ("Random", "SystemRandom"):
        setattr(random, name, ScriptedRandom)
    for name in ("time", "clock", "monotonic", "perf_counter"):
        if hasattr(time, name):
            setattr(time, name, SOURCE.clock)
    setattr(time, "sleep", SOURCE.sleep)  # noqa: B010
