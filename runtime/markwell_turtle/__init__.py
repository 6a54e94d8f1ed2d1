"""Runs the interpreter's own `turtle` on a canvas that only remembers what is drawn.

`host/sitecustomize.py` loads this package when a program imports `turtle`, and never otherwise.
The student's folder is on `sys.path` by then, so it imports only modules that are built in or
already loaded. `src/runtime/bundle.rs` lists its modules, each after those that it imports.
"""
