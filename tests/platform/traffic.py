"""Bounded load: one thread for each action, with one call in flight each."""

import threading
import time
from collections import Counter

from neverwho.sdk import Refusal


def eventually(condition, seconds=120):
    """Waits for a true result, and returns how long that took."""
    began = time.monotonic()
    while not condition():
        assert time.monotonic() - began < seconds, f"{condition} never held"
        time.sleep(0.02)
    return time.monotonic() - began


def reason_of(action):
    try:
        action()
    except Refusal as refusal:
        return refusal.reason
    return "ok"


class Traffic:
    """An action asserts that its reply is right. Leaving the block raises the first failed assertion."""

    def __init__(self, *actions, pause=0.01):
        self.served = [0] * len(actions)
        self.refused = Counter()
        self._errors, self._stop = [], threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=(place, action, pause), daemon=True)
            for place, action in enumerate(actions)
        ]

    def _repeat(self, place, action, pause):
        while not self._stop.wait(pause):
            try:
                action()
                self.served[place] += 1
            except Refusal as refusal:
                self.refused[refusal.reason] += 1
            except Exception as error:
                self._errors.append(error)
                return

    def advance(self, calls=3):
        """Waits until every action has succeeded that many more times."""
        wanted = [served + calls for served in self.served]
        return eventually(lambda: self._errors or all(map(int.__ge__, self.served, wanted)))

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        for thread in self._threads:
            thread.join(120)
            assert not thread.is_alive(), "a call hangs"
        if self._errors:
            raise self._errors[0]
