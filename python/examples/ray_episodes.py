"""Gathers episodes through Ray on this machine alone, and compares them with those played here."""

import os
import tempfile
from pathlib import Path

# Ray reads these as it is imported. They keep it on the loopback address, and stop its reports.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")

import ray  # noqa: E402

import carom  # noqa: E402

SEEDS = range(16)


def episode(env: carom.Env, seed: int) -> tuple[float, list[float]]:
    """The return and the last observation of a driver who steers toward the more open side."""
    seen, _ = env.reset(seed=seed)
    total, over = 0.0, False
    while not over:
        action = [3 * (seen[11] - seen[7]), 1 - 5 * seen[-3]]
        seen, reward, terminated, truncated, _ = env.step(action)
        total, over = total + float(reward), terminated or truncated
    return total, seen.tolist()


def main(home: str) -> None:
    # With no such file in its home, Ray asks the clouds' metadata addresses where it is running.
    Path(home, "ray_bootstrap_config.yaml").write_text("{}")
    os.environ["HOME"] = home
    ray.init(address="local", _node_ip_address="127.0.0.1", include_dashboard=False)
    with carom.Env("race") as env:
        gathered = ray.get([ray.remote(episode).remote(env, seed) for seed in SEEDS])
        here = [episode(env, seed) for seed in SEEDS]
    ray.shutdown()
    print(f"returns: {[round(total, 1) for total, _ in gathered]}")
    print("the same as without Ray" if gathered == here else "NOT the same as without Ray")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
