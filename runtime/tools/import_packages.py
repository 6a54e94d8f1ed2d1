"""Imports packages, and prints LABEL with the CPU seconds that it took. It runs on Python 2 too.

    import_packages.py LABEL "MODULE..."...

Some can't be imported after others, so if one process fails, each package gets its own.
"""

import subprocess
import sys

IMPORT = """
import os, sys
for name in sys.argv[2].split():
    __import__(name)
print("%s %f" % (sys.argv[1], sum(os.times()[:4])))
"""


def fails(modules):
    # type: (str) -> bool
    return subprocess.call([sys.executable, "-c", IMPORT, sys.argv[1], modules]) != 0


packages = sys.argv[2:]
sys.exit(fails(" ".join(packages)) and (len(packages) == 1 or any(map(fails, packages))))
