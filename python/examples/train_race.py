"""Trains a driver with PPO, and writes it as a mod: `python train_race.py MOD`.

It needs stable-baselines3. Race the result with `carom race --mod MOD --controller learnt`.
"""

import sys
from functools import partial
from pathlib import Path

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

import carom

TRACKS = ["harbour", "knot"] * 4
# It learns on less grip than it will race with, which leaves it a margin for bends it has not seen.
PARAMS = {"race.grip": 9}
STEPS = 300_000
CONTROLLER = """local learner, net = require("lib/learner"), require("lib/net")
local policy = require("data/policy.json")

return {
  drive = function(_, body)
    return learner.pedals(body, net.run(policy, learner.observe(body, 19)))
  end,
}
"""


def main(mod: Path) -> None:
    torch.set_num_threads(1)
    envs = DummyVecEnv([partial(carom.Env, "race", track=name, params=PARAMS) for name in TRACKS])
    model = PPO(
        "MlpPolicy",
        VecMonitor(envs),
        n_steps=512,
        batch_size=256,
        learning_rate=lambda share_left: 1e-3 * share_left,
        policy_kwargs={"log_std_init": -1},
        seed=1,
        verbose=1,
    )
    model.learn(STEPS)
    envs.close()
    for folder in ("data", "controllers"):
        (mod / folder).mkdir(parents=True, exist_ok=True)
    carom.export_policy(model, mod / "data/policy.json")
    (mod / "controllers/learnt.lua").write_text(CONTROLLER, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
