"""Lets `multiprocessing` work at the level `landlock`, which closes /dev/shm and named sockets.

Semaphores and shared values are kept in the program's own temporary folder instead.
"""

from __future__ import annotations

import _multiprocessing
import ctypes
import mmap
import os
import tempfile
import types
from typing import Any

NATIVE: Any = _multiprocessing.SemLock
SIZE = 64
# A semaphore lives as long as its mapping, and is known to other processes by its address.
mappings: list[mmap.mmap] = []


def adjust(module: Any) -> None:
    if module.__name__.endswith("synchronize"):
        create._rebuild = attach  # type: ignore[attr-defined]
        module._multiprocessing = types.SimpleNamespace(SemLock=create)
    elif module.__name__.endswith("heap"):
        module.Arena._dir_candidates = []
    else:
        # From Python 3.14 the default is a fork server, which listens on a named socket.
        module._default_context._default_context = module._concrete_contexts["fork"]


def create(kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
    descriptor, path = tempfile.mkstemp()
    os.ftruncate(descriptor, SIZE)
    address = hold(descriptor)
    os.replace(path, file_of(address))
    ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
    return NATIVE._rebuild(address, kind, most, None)


def attach(address: int, kind: int, most: int, name: None) -> Any:
    return NATIVE._rebuild(hold(os.open(file_of(address), os.O_RDWR)), kind, most, None)


def hold(descriptor: int) -> int:
    """Maps a file for good, and gives its address."""
    mappings.append(mmap.mmap(descriptor, SIZE))
    os.close(descriptor)
    return ctypes.addressof(ctypes.c_char.from_buffer(mappings[-1]))


def file_of(address: int) -> str:
    return os.path.join(tempfile.gettempdir(), f".semaphore-{address:x}")
