"""One game with several agents, for PettingZoo."""

from collections.abc import Mapping, Sequence
from typing import Any

import pettingzoo
from gymnasium import spaces
from gymnasium.utils import EzPickle, seeding

from .env import draw_seed
from .server import CaromError, Params, Path, Server

ByAgent = dict[str, Any]


class ParallelEnv(pettingzoo.ParallelEnv, EzPickle):  # type: ignore[misc]
    metadata = {"name": "carom_v0", "render_modes": ["rgb_array"]}

    def __init__(
        self,
        task: str,
        mods: Sequence[Path] = (),
        track: Path | None = None,
        params: Params | None = None,
        render_mode: str | None = None,
    ) -> None:
        EzPickle.__init__(self, task, mods, track, params, render_mode)
        self._server = Server(task, 1, mods, track, params)
        self._random, _ = seeding.np_random()
        self.possible_agents = self._server.agents or ["agent"]
        self.agents: list[str] = []
        self.render_mode = render_mode
        self._actions = {agent: self._server.action_space() for agent in self.possible_agents}
        self._observations = self._server.observation_space()

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self._actions[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self._observations

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        if seed is not None:
            self._random, _ = seeding.np_random(seed)
        started = self._server.reset([draw_seed(self._random)], options)
        self.agents = list(self.possible_agents)
        return self._by_agent(started.observations[0]), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not self.agents or set(actions) != set(self.agents):
            raise CaromError(f"a step takes an action for each of {self.agents}, after a reset")
        seen, rewards, terminated, truncated = self._server.step([actions[a] for a in self.agents])
        results = (
            self._by_agent(seen[0]),
            self._by_agent(rewards[0].tolist()),
            dict.fromkeys(self.agents, bool(terminated[0])),
            dict.fromkeys(self.agents, bool(truncated[0])),
            {agent: dict[str, Any]() for agent in self.agents},
        )
        if terminated[0] or truncated[0]:
            self.agents = []
        return results

    def _by_agent(self, values: Any) -> ByAgent:
        return dict(zip(self.possible_agents, values, strict=True))

    def render(self) -> Any:
        return self._server.render() if self.render_mode == "rgb_array" else None

    def get_state(self) -> bytes:
        return self._server.get_state()

    def set_state(self, state: bytes) -> None:
        self._server.set_state(state)
        self.agents = list(self.possible_agents)

    def close(self) -> None:
        self._server.close()
