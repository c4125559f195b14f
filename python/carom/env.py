"""One game with one agent, for Gymnasium."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from .server import CaromError, Params, Path, Server

Observation = NDArray[np.float32]


def draw_seed(random: np.random.Generator) -> int:
    return int(random.integers(2**63))


def lone_agent(server: Server) -> Server:
    if len(server.agents) > 1:
        server.close()
        raise CaromError("this task has several agents: use carom.ParallelEnv")
    return server


class Env(gymnasium.Env[Observation, Any], EzPickle):
    """`reset(options={"record": FILE})` records that episode for `carom replay`.

    A pickled one comes back as a new environment with the same arguments.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 60}

    def __init__(
        self,
        task: str,
        mods: Sequence[Path] = (),
        track: Path | None = None,
        params: Params | None = None,
        render_mode: str | None = None,
    ) -> None:
        EzPickle.__init__(self, task, mods, track, params, render_mode)
        self._server = lone_agent(Server(task, 1, mods, track, params))
        self.action_space = self._server.action_space()
        self.observation_space = self._server.observation_space()
        self.metadata = {**self.metadata, "render_fps": self._server.frames_a_second}
        self.render_mode = render_mode

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        return self._server.reset([draw_seed(self.np_random)], options).observations[0, 0], {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        seen, rewards, terminated, truncated = self._server.step(action)
        return seen[0, 0], float(rewards[0, 0]), bool(terminated[0]), bool(truncated[0]), {}

    def render(self) -> Any:
        return self._server.render() if self.render_mode == "rgb_array" else None

    def get_state(self) -> bytes:
        """The whole game. It is also a save that `carom replay` opens."""
        return self._server.get_state()

    def set_state(self, state: bytes) -> None:
        self._server.set_state(state)

    def close(self) -> None:
        self._server.close()
