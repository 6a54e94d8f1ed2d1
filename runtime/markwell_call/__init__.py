"""The drivers for function cases: `caller`, `demo` and `survey`.

They share a process with the student's code, and a cold run imports them for each case. So they
avoid library modules that are slow to load, such as `typing`, `ast` and `json`.
"""
