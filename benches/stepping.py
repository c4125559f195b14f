"""Steps a second from Python: `python benches/stepping.py TRACK`, with the package installed."""

import os
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np

import carom

TURNS, SECONDS = 3, 3.0
GAMES = 64


def rate(step: Callable[[], object]) -> float:
    """The median number of calls a second."""
    rates = []
    for _ in range(TURNS):
        calls, began = 0, time.perf_counter()
        while time.perf_counter() - began < SECONDS:
            step()
            calls += 1
        rates.append(calls / (time.perf_counter() - began))
    return statistics.median(rates)


def balance() -> float:
    envs = carom.VectorEnv("balance", GAMES)
    seen, _ = envs.reset(seed=1)

    def step() -> None:
        nonlocal seen
        seen = envs.step((seen[:, 2] + 0.5 * seen[:, 3] < 0).astype(np.int64))[0]

    steps = GAMES * rate(step)
    envs.close()
    return steps


def scanner(track: str) -> float:
    params = {"race.vehicle": "f1tenth", "race.beams": 1080}
    with carom.Env("race", track=track, params=params) as env:
        seen, _ = env.reset(seed=1)

        def step() -> None:
            nonlocal seen
            action = [8 * (seen[720] - seen[360]), 1 - 10 * seen[-3]]
            seen, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                seen, _ = env.reset()

        return rate(step)


print(f"{GAMES} games of balance, on all cores: {balance():,.0f}")
os.sched_setaffinity(0, {0})
print(f"an F1TENTH car with 1,080 beams, on one core: {scanner(sys.argv[1]):,.0f}")
