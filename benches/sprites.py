"""Times Carom's sprite workloads, turn about with SDL's software blitter, and prints a table.

Usage: sprites.py CAROM [WORKLOAD...]. It needs pygame-ce.
"""

import json
import math
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

os.environ.update(SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
import pygame

TURNS, SECONDS_A_TURN = 5, 1.0
PICTURES = Path(__file__).parent.parent / "src/bench/sprites"

screen = pygame.display.set_mode((1280, 720))
tile = pygame.image.load(PICTURES / "tile.png").convert()
ball = pygame.image.load(PICTURES / "ball.png").convert_alpha()
cells = [screen.subsurface((i % 16 * 80, i // 16 * 80, 80, 80)) for i in range(144)]
large_tile = pygame.transform.scale(tile, (80, 80))


def places(frame):
    """The top left corners of the swarm, as in `scene.lua`."""
    return [((i * 7919 + frame) % 1249, (i * 104729 + frame) % 683) for i in range(1, 10001)]


# Each gives a function that draws one frame. What it works out beforehand is not timed.
def floor(scale):
    return lambda _: lambda: [scale(tile, (80, 80), cell) for cell in cells]


def floor_scaled_beforehand(_):
    blits = [(large_tile, cell.get_offset()) for cell in cells]
    return lambda: screen.fblits(blits)


def swarm(frame):
    blits = [(ball, place) for place in places(frame)]
    return lambda: (screen.fill(0), screen.fblits(blits))


def turned_swarm(turn):
    def prepare(frame):
        poses = [(math.degrees(0.01 * (i + frame)), *at) for i, at in enumerate(places(frame), 1)]

        def draw():
            screen.fill(0)
            for degrees, x, y in poses:
                turned = turn(degrees)
                screen.blit(turned, turned.get_rect(center=(x + 16, y + 16)))

        return draw

    return prepare


PEERS = [
    ("floor", "`scale`", floor(pygame.transform.scale)),
    ("floor", "`fblits` of a tile scaled beforehand", floor_scaled_beforehand),
    ("smooth-floor", "`smoothscale`", floor(pygame.transform.smoothscale)),
    ("swarm", "`fblits`", swarm),
    ("turned-swarm", "`rotate`", turned_swarm(lambda a: pygame.transform.rotate(ball, a))),
    ("smooth-swarm", "`rotozoom`", turned_swarm(lambda a: pygame.transform.rotozoom(ball, a, 1))),
]


def sdl_ms(prepare):
    times = []
    while sum(times) < SECONDS_A_TURN:
        draw = prepare(len(times))
        began = time.perf_counter()
        draw()
        times.append(time.perf_counter() - began)
    return 1e3 * statistics.median(times)


def carom_ms(carom, workload, threads):
    environment = dict(os.environ, RAYON_NUM_THREADS=str(threads))
    report = subprocess.check_output([carom, "bench", workload, "--json"], env=environment)
    return json.loads(report)["workloads"][0]["median_ms"]


def main(carom, *chosen):
    print(
        "| workload | SDL does it by | SDL, ms | Carom, ms "
        "| Carom's speed over it | on one thread |"
    )
    print("|---|---|--:|--:|--:|--:|")
    for workload, method, prepare in PEERS:
        if chosen and workload not in chosen:
            continue
        turns = [
            (sdl_ms(prepare), carom_ms(carom, workload, 2), carom_ms(carom, workload, 1))
            for _ in range(TURNS)
        ]
        sdl, two, one = (statistics.median(column) for column in zip(*turns, strict=True))
        ratios = [turn[0] / turn[1] for turn in turns]
        speed = f"{sdl / two:.1f}× ({min(ratios):.1f} to {max(ratios):.1f})"
        print(f"| {workload} | {method} | {sdl:.2f} | {two:.2f} | {speed} | {sdl / one:.1f}× |")


main(*sys.argv[1:])
