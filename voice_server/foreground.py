"""Lets a review wait while this process's own models work on a live turn.

A low priority is not enough: each model's threads move in step, so all wait for the slowest.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Foreground:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._jobs = 0

    @contextmanager
    def working(self) -> Iterator[None]:
        with self._changed:
            self._jobs += 1
        try:
            yield
        finally:
            with self._changed:
                self._jobs -= 1
                self._changed.notify_all()

    def wait_until_idle(self, most_s: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._jobs, most_s)


FOREGROUND = Foreground()
