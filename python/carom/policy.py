"""Bringing a trained policy back to Lua."""

import json
import os
from typing import Any

from gymnasium import spaces

from .server import CaromError, Path

ACTIVATIONS = {"Tanh": "tanh", "ReLU": "relu"}


def export_policy(model: Any, path: Path) -> None:
    """Writes the actor of a stable-baselines3 PPO or A2C `MlpPolicy` as JSON, for `lib/net`."""
    policy = model.policy
    if not hasattr(policy, "mlp_extractor") or model.get_vec_normalize_env() is not None:
        raise CaromError("only the MlpPolicy of PPO or A2C, with no VecNormalize, can be exported")
    layers: list[dict[str, Any]] = []
    for part in [*policy.mlp_extractor.policy_net, policy.action_net]:
        kind = type(part).__name__
        if kind == "Linear":
            layers.append({"weights": part.weight.tolist(), "biases": part.bias.tolist()})
        elif kind in ACTIVATIONS:
            layers[-1]["activation"] = ACTIVATIONS[kind]
        else:
            raise CaromError(f"lib/net has no {kind}; it has {' and '.join(ACTIVATIONS)}")
    choose = isinstance(model.action_space, spaces.Discrete)
    unfinished = f"{os.fspath(path)}.part"
    with open(unfinished, "w", encoding="utf-8") as file:
        json.dump({"version": 1, "choose": choose, "layers": layers}, file, allow_nan=False)
    os.replace(unfinished, path)
