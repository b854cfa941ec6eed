"""A row of results, and a timer that is fair to both sides."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Row:
    """One measurement. With a peer, `speedup` is the least ratio wanted; `limit` is the most allowed.

    `ours`, `peer` and `limit` are in `unit`: seconds, unless it says otherwise.
    """

    what: str
    ours: float
    peer: float | None = None
    peer_name: str = ""
    speedup: float | None = None
    limit: float | None = None
    unit: str = "s"

    @property
    def ratio(self) -> float | None:
        return None if self.peer is None else self.peer / self.ours

    @property
    def met(self) -> bool:
        fast_enough = self.speedup is None or (self.ratio or 0) >= self.speedup
        return fast_enough and (self.limit is None or self.ours <= self.limit)


def interleaved(*calls: Callable[[], object], rounds: int = 9, least: float = 0.02) -> list[float]:
    """The median seconds of each call. They take turns, so a busy machine slows all alike.

    Each is warmed up once. In a turn, a quick call is repeated until `least` seconds have passed.
    """
    for call in calls:
        call()
    turns: list[list[float]] = [[] for call in calls]
    for number in range(rounds):
        pairs = list(zip(calls, turns, strict=True))
        gc.collect()
        for call, seconds in reversed(pairs) if number % 2 else pairs:
            count, start = 0, time.perf_counter()
            while not count or time.perf_counter() - start < least:
                call()
                count += 1
            seconds.append((time.perf_counter() - start) / count)
    return [median(seconds) for seconds in turns]
