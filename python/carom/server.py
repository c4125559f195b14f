"""One `carom serve` process, and the requests that it answers."""

import contextlib
import json
import os
import subprocess
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from importlib import metadata
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

Path = str | os.PathLike[str]
Params = Mapping[str, float | bool | str]

VERSION = 1
FRAME_SHAPE = (720, 1280, 3)
# Seconds to wait for the program to finish a recording and exit, before it is killed.
PATIENCE = 30


class CaromError(RuntimeError):
    """A script's error, a wrong action, or a program that has died."""


class Step(NamedTuple):
    """Each array has a row for each game, and the first two a column for each agent."""

    observations: NDArray[np.float32]
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


def program() -> str:
    """The one that was installed with this package, unless CAROM_BINARY names another."""
    if named := os.environ.get("CAROM_BINARY"):
        return named
    for file in metadata.files("carom") or []:
        if file.name in ("carom", "carom.exe"):
            return str(file.locate())
    raise CaromError("the package was installed without its program")


def _end(process: "subprocess.Popen[bytes]", owner: int) -> None:
    # A forked copy of this interpreter must leave the process to its parent.
    if os.getpid() != owner:
        return
    try:
        with contextlib.suppress(OSError, ValueError):
            process.communicate(timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Server:
    def __init__(
        self, task: str, count: int, mods: Sequence[Path], track: Path | None, params: Params | None
    ) -> None:
        mods = [mods] if isinstance(mods, str | os.PathLike) else mods
        words = [program(), "serve", f"--count={count}"]
        words += [f"--mod={os.fspath(mod)}" for mod in mods]
        words += [f"--track={os.fspath(track)}"] if track is not None else []
        for name, value in (params or {}).items():
            words.append(f"--set={name}={str(value).lower() if isinstance(value, bool) else value}")
        # A pipe that nobody reads would fill, and stop the program.
        self._stderr = tempfile.TemporaryFile()
        self._stderr_read = 0
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            [*words, "--", task],
            stdin=pipe,
            stdout=pipe,
            stderr=self._stderr,
            start_new_session=True,
        )
        self.close = weakref.finalize(self, _end, self._process, os.getpid())
        self._is_waiting = False
        greeting, _ = self._receive()
        if greeting["version"] != VERSION:
            self.close()
            raise CaromError("the program and the package are of different releases")
        self.count = count
        self.agents: list[str] = greeting["agents"]
        self.frames_a_second = round(1 / greeting["step_seconds"])
        self._actions: int | list[list[float]] = greeting["actions"]
        self._observations: int = greeting["observations"]

    def action_space(self) -> spaces.Space[Any]:
        if isinstance(self._actions, int):
            return spaces.Discrete(self._actions)
        low, high = np.array(self._actions, dtype=np.float32).T
        return spaces.Box(low, high, dtype=np.float32)

    def observation_space(self) -> spaces.Space[Any]:
        most = float(np.finfo(np.float32).max)
        return spaces.Box(-most, most, (self._observations,), dtype=np.float32)

    def reset(self, seeds: Sequence[int], options: Mapping[str, Any] | None) -> Step:
        record = (options or {}).get("record")
        path = record and os.path.abspath(record)
        return self._unpack(self._ask({"do": "reset", "seeds": list(seeds), "record": path}))

    def step(self, actions: ArrayLike) -> Step:
        return self._unpack(self._ask({"do": "step"}, np.asarray(actions, dtype="<f8").tobytes()))

    def get_state(self) -> bytes:
        return self._ask({"do": "get_state"})

    def set_state(self, state: bytes) -> None:
        self._ask({"do": "set_state"}, state)

    def render(self) -> NDArray[np.uint8]:
        return np.frombuffer(self._ask({"do": "render"}), np.uint8).reshape(FRAME_SHAPE).copy()

    def _unpack(self, payload: bytes) -> Step:
        rows = np.frombuffer(payload, "<f8").reshape(self.count, -1)
        agents = max(1, len(self.agents))
        seen = rows[:, 2 + agents :].reshape(self.count, agents, self._observations)
        rewards = rows[:, 2 : 2 + agents].copy()
        return Step(seen.astype(np.float32), rewards, rows[:, 0] > 0, rows[:, 1] > 0)

    def _ask(self, request: dict[str, Any], payload: bytes = b"") -> bytes:
        if not self.close.alive:
            raise CaromError("the environment has been closed")
        if self._is_waiting:
            # Ctrl-C came before the last answer did.
            with contextlib.suppress(CaromError):
                self._receive()
        assert self._process.stdin
        line = json.dumps({**request, "bytes": len(payload)}) + "\n"
        # If the program has died, `_receive` raises with its last message.
        with contextlib.suppress(OSError):
            self._process.stdin.write(line.encode() + payload)
            self._process.stdin.flush()
        return self._receive()[1]

    def _receive(self) -> tuple[dict[str, Any], bytes]:
        assert self._process.stdout
        self._is_waiting = True
        line = self._process.stdout.readline()
        reply = json.loads(line) if line.endswith(b"\n") else {"bytes": 1}
        payload = self._process.stdout.read(reply["bytes"])
        self._is_waiting = False
        if len(payload) < reply["bytes"]:
            self.close()
            raise CaromError(
                self._new_stderr() or f"the program ended with {self._process.returncode}"
            )
        if news := self._new_stderr():
            print(news)
        if "error" in reply:
            raise CaromError(reply["error"])
        return reply, payload

    def _new_stderr(self) -> str:
        """What the program has written to stderr since this was last asked."""
        size = os.fstat(self._stderr.fileno()).st_size
        if size == self._stderr_read:
            return ""
        self._stderr.seek(self._stderr_read)
        self._stderr_read = size
        return self._stderr.read().decode(errors="replace").strip()
