"""A headless JES. Every module runs on CPython 2.7, Jython 2.7 and Python 3."""
