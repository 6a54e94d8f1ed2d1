"""The few Java classes that JES programs import, the same with or without a JVM."""

import os

from markwell_common.scripted_random import SOURCE

from .awt import Font, JavaColor
from .errors import lack
from .java_types import PartialObject

MYPY = False
if MYPY:
    from typing import Any, Optional  # noqa: F401


class Package(object):
    """A Java package or class, of which only the given members exist."""

    def __init__(self, name, **members):
        # type: (str, **Any) -> None
        self.__dict__.update(members, __name__=name, __all__=list(members))

    def __getattr__(self, member):
        # type: (str) -> Any
        if member.startswith("__"):
            raise AttributeError(member)
        lack("%s.%s" % (self.__name__, member))

    def __call__(self, *_, **__):
        # type: (*Any, **Any) -> None
        lack(self.__name__)


class Random(PartialObject):
    def __init__(self, seed=None):
        # type: (Optional[int]) -> None
        """Ignores `seed`, so that the dialogue's seed stays in use."""

    def nextInt(self, bound=2**31):
        # type: (int) -> int
        return int(SOURCE.draw() * bound)

    def nextDouble(self):
        # type: () -> float
        return SOURCE.draw()

    nextFloat = nextDouble


LANG = Package(
    "java.lang",
    ArrayIndexOutOfBoundsException=IndexError,
    Math=Package("java.lang.Math", random=SOURCE.draw),
    Thread=Package("java.lang.Thread", sleep=lambda millis: SOURCE.sleep(millis / 1000.0)),
    System=Package("java.lang.System", currentTimeMillis=lambda: int(SOURCE.clock() * 1000)),
)
JAVA = Package(
    "java",
    awt=Package("java.awt", Font=Font, Color=JavaColor),
    io=Package("java.io", File=Package("java.io.File", separator=os.sep)),
    util=Package("java.util", Random=Random),
    lang=LANG,
)
JAVAX = Package("javax", swing=Package("javax.swing"))
