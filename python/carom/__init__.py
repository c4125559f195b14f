"""Carom's tasks as Gymnasium and PettingZoo environments."""

import gymnasium

from .env import Env
from .parallel import ParallelEnv
from .policy import export_policy
from .server import CaromError
from .vector import VectorEnv

__all__ = ["CaromError", "Env", "ParallelEnv", "VectorEnv", "export_policy"]


def _vector(num_envs: int, task: str, **options: object) -> VectorEnv:
    return VectorEnv(task, num_envs, **options)  # type: ignore[arg-type]


for _task in ("race", "balance"):
    gymnasium.register(
        f"{_task.title()}-v0",
        entry_point="carom:Env",
        vector_entry_point="carom:_vector",
        kwargs={"task": _task},
    )
