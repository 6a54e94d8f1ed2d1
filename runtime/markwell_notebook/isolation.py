"""Checks that a fork is a true copy of the notebook's state, and that a case left it unchanged."""

from __future__ import annotations

import _thread
import os

# A notebook that has more files open than this is unusual.
MAX_DESCRIPTOR = 256


def thread_count() -> int:
    """Includes the threads of native libraries, where the system lists them."""
    try:
        return len(os.listdir("/proc/self/task"))
    except OSError:
        return _thread._count() + 1


def can_fork(initial_threads: int) -> bool:
    """A fork has neither the other threads nor the child processes."""
    if not (hasattr(os, "fork") and hasattr(os, "waitid")) or thread_count() > initial_threads:
        return False
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return True
    return False


class SharedState:
    """What a fork shares with its parent: the files, and the positions in open files."""

    def __init__(self, folders: list[str]) -> None:
        self.folders = folders
        self.files = self.list_files()
        self.positions = {}
        for descriptor in range(3, MAX_DESCRIPTOR):
            try:
                self.positions[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
            except OSError:
                pass

    def list_files(self) -> list[object]:
        found: list[object] = []
        for top in self.folders:
            for folder, folders, files in os.walk(top):
                # A virtual environment in /tmp is mounted there, read-only. It has many files.
                folders[:] = [it for it in folders if not os.path.ismount(os.path.join(folder, it))]
                found += folders
                for name in files:
                    stat = os.lstat(os.path.join(folder, name))
                    found.append((name, stat.st_ino, stat.st_size, stat.st_ctime_ns))
        return found

    def restore(self) -> bool:
        """Says whether the state is again what it was."""
        try:
            for descriptor, position in self.positions.items():
                os.lseek(descriptor, position, os.SEEK_SET)
            return self.list_files() == self.files
        except OSError:
            return False
