"""Runs a long call on a thread of its own, so that the caller's can show progress and be stopped.

Python raises KeyboardInterrupt wherever the main thread is. In a callback from C it would be lost.
"""
from __future__ import annotations

import contextlib
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Callable, TypeVar, Union

from ._errors import Error
from ._inputs import Inputs
from ._library import ProgressCallback

Progress = Union[bool, Callable[[int, int], object]]
Answer = TypeVar("Answer")
POLL_SECONDS = 0.1


class ProgressLine:
    """One line on standard error, which is rewritten in place. Quick work shows none."""

    def __init__(self) -> None:
        self.began = time.monotonic()
        self.next_time = 1.0
        self.width = 0

    def __call__(self, done: int, total: int) -> None:
        elapsed = time.monotonic() - self.began
        if elapsed < self.next_time:
            return
        # Standard error may be a batch job's log, which keeps every line.
        self.next_time = elapsed + max(0.5, elapsed / 50)
        line = f"capsync: {elapsed:.0f} s"
        if total > 1:
            line += f", {done:,} of {total:,} points"
        self.width = max(self.width, len(line))
        print("\r" + line, end="", file=sys.stderr, flush=True)

    def erase(self) -> None:
        if self.width:
            print("\r" + " " * self.width + "\r", end="", file=sys.stderr, flush=True)


def wait_for(call: Callable[[Inputs, Any], Answer], progress: Progress) -> Answer:
    """`call` takes the callback to give to the library."""
    counts, is_stopped = (0, 0), False

    def note(done: int, total: int, user: object) -> int:
        nonlocal counts
        counts = done, total
        return is_stopped

    def work() -> Answer:
        # The thread owns its inputs, as a second Ctrl-C leaves it running.
        with contextlib.closing(Inputs()) as inputs:
            return call(inputs, ProgressCallback(note))

    line = ProgressLine()
    show = line if progress is True else progress or None
    with ThreadPoolExecutor(1) as thread:
        try:
            future = thread.submit(work)
            while not wait([future], POLL_SECONDS).done:
                if show:
                    show(*counts)
        finally:
            is_stopped = True
            line.erase()
    error = future.exception()
    if isinstance(error, Error):
        raise error.with_traceback(None)  # the other thread's frames would tell a user nothing
    if callable(progress) and not error:
        progress(*counts)
    return future.result()
