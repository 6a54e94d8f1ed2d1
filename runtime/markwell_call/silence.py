"""Keeps a file's demonstration from reading, printing and waiting while the file is loaded."""

from __future__ import annotations

import builtins
import os
import sys
import time

from .channel import flush_output

# A file that asks for input this often is catching the EOFError, and would never stop.
MAX_PROMPTS = 200
# Enough to let a thread start. A demonstration's pauses would otherwise slow every case.
MAX_SLEEP_SECONDS = 0.2


class Silence:
    """Points standard input and output at the null device for a while."""

    def __enter__(self) -> None:
        self.streams = (sys.stdin, sys.stdout)
        self.saved = [os.dup(0), os.dup(1)]
        null = os.open(os.devnull, os.O_RDWR)
        os.dup2(null, 0)
        os.dup2(null, 1)
        os.close(null)
        self.input = builtins.input
        self.sleep = time.sleep
        self.prompts = 0
        self.sleep_left = MAX_SLEEP_SECONDS
        # The file may keep these replacements, so they act as the originals afterwards.
        self.active = True
        vars(time).update(sleep=self.short_sleep)
        # The usual `exit` closes standard input, which the call may yet need.
        vars(builtins).update(exit=sys.exit, quit=sys.exit, input=self.counted_input)

    def counted_input(self, *prompt: object) -> str:
        if self.active:
            self.prompts += 1
            if self.prompts > MAX_PROMPTS:
                os._exit(1)
        return self.input(*prompt)

    def short_sleep(self, seconds: float) -> None:
        if self.active:
            seconds = min(seconds, self.sleep_left)
            self.sleep_left -= seconds
        self.sleep(seconds)

    def __exit__(self, *_: object) -> None:
        flush_output()
        for number, saved in enumerate(self.saved):
            os.dup2(saved, number)
            os.close(saved)
        sys.stdin, sys.stdout = self.streams
        self.active = False
        if builtins.input == self.counted_input:
            builtins.input = self.input
