"""Imports packages, and prints LABEL with the CPU seconds of each. It runs on Python 2 as well.

    import_packages.py LABEL "MODULE..."...

Each package gets its own process, since some can't be imported after others.
"""

import subprocess
import sys

IMPORT = """
import os, sys
for name in sys.argv[2].split():
    __import__(name)
print("%s %f" % (sys.argv[1], sum(os.times()[:4])))
"""

commands = ([sys.executable, "-c", IMPORT, sys.argv[1], modules] for modules in sys.argv[2:])
sys.exit(any(subprocess.call(command) for command in commands))
