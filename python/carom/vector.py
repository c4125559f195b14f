"""Many games in one process, on all cores."""

from collections.abc import Sequence
from typing import Any

import gymnasium
from gymnasium.utils import EzPickle, seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from .env import draw_seed, lone_agent
from .server import Params, Path, Server


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any], EzPickle):
    """The step after an episode's last starts the next. Only the first game is rendered."""

    metadata = {"render_modes": ["rgb_array"], "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        task: str,
        count: int,
        mods: Sequence[Path] = (),
        track: Path | None = None,
        params: Params | None = None,
        render_mode: str | None = None,
    ) -> None:
        EzPickle.__init__(self, task, count, mods, track, params, render_mode)
        self._server = lone_agent(Server(task, count, mods, track, params))
        self.num_envs, self.render_mode = count, render_mode
        self.metadata = {**self.metadata, "render_fps": self._server.frames_a_second}
        self.single_action_space = self._server.action_space()
        self.single_observation_space = self._server.observation_space()
        self.action_space = batch_space(self.single_action_space, count)
        self.observation_space = batch_space(self.single_observation_space, count)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Game `n` starts as a lone `Env` with `seed + n` would."""
        super().reset(seed=seed)
        games = range(self.num_envs)
        randoms = [
            self.np_random if seed is None else seeding.np_random(seed + n)[0] for n in games
        ]
        started = self._server.reset([draw_seed(random) for random in randoms], options)
        return started.observations[:, 0], {}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        seen, rewards, terminated, truncated = self._server.step(actions)
        return seen[:, 0], rewards[:, 0], terminated, truncated, {}

    def render(self) -> Any:
        return (self._server.render(),) if self.render_mode == "rgb_array" else None

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "_server"):
            self._server.close()
