import json
import pickle
import subprocess

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import carom
from carom.server import program

PUCK = """return { scene = "empty", actions = { { -2, 2 } }, ticks = 6, seconds = 1,
  act = function(self, action) world.find("puck"):set({ vx = action[1] }) ACT end,
  observe = function(self) return { world.find("puck").x, math.random() } end,
  reward = function(self) self.steps = (self.steps or -1) + 1 return self.steps end }"""


def puck(folder, act=""):
    for name, text in [
        ("tasks/puck.lua", PUCK.replace("ACT", act)),
        ("scenes/empty.lua", "return { setup = function() world.spawn({ name = 'puck' }) end }"),
    ]:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return carom.Env("puck", mods=[folder])


@pytest.mark.parametrize("name", ["carom:Race-v0", "carom:Balance-v0"])
def test_gymnasium_accepts(name):
    with gymnasium.make(name, render_mode="rgb_array") as env:
        check_env(env.unwrapped)


def test_pettingzoo_accepts():
    parallel_api_test(carom.ParallelEnv("football"), num_cycles=100)
    parallel_seed_test(lambda: carom.ParallelEnv("football"), num_cycles=50)


def test_an_episode_follows_its_task_and_replays(tmp_path):
    env = puck(tmp_path)
    env.reset(seed=1, options={"record": tmp_path / "e.carom"})
    for step in range(1, 11):
        seen, reward, terminated, truncated, _ = env.step([5])
        assert (reward, terminated, truncated) == (step, False, step == 10)
        assert seen[0] == pytest.approx(2 * 0.1 * step)
    replayed = subprocess.check_output([program(), "replay", tmp_path / "e.carom", "--json"])
    assert json.loads(replayed)["bodies"][0]["x"] == pytest.approx(2)


def test_a_state_comes_back_exactly_even_in_another_process():
    env = carom.Env("race", params={"race.beams": 7})
    env.reset(seed=3)
    env.step([0.1, 1])
    state = env.get_state()

    def future(env):
        return [np.append(*env.step([0.2, 1])[:2]).tolist() for _ in range(20)]

    want = future(env)
    assert want[0] != want[-1] and len(want[0]) == 7 + 3 + 1
    for other in [env, pickle.loads(pickle.dumps(env))]:
        other.set_state(state)
        assert future(other) == want


def test_a_vector_plays_as_lone_games_do_and_starts_again_in_the_next_step():
    vector, lone = gymnasium.make_vec("carom:Balance-v0", 5), carom.Env("balance")
    assert (vector.reset(seed=10)[0][4] == lone.reset(seed=14)[0]).all()
    terminated = False
    while not terminated:
        seen, _, terminated, _, _ = lone.step(1)
        together = vector.step([0, 1, 0, 1, 1])
        assert (together[0][4] == seen).all() and together[2][4] == terminated
    seen, rewards, *_ = vector.step([0] * 5)
    assert (seen[4][0], rewards[4]) == (0, 0)


def test_each_failure_is_an_exception_with_its_cause(tmp_path):
    with pytest.raises(carom.CaromError, match="did you mean 'balance'"):
        carom.Env("balanse")
    with pytest.raises(carom.CaromError, match="several agents"):
        carom.Env("football")
    env = puck(tmp_path, "while action[1] > 1 do end")
    env.reset()
    for action, cause in [
        ([1, 1], "takes 1 numbers"),
        ([np.nan], "NaN"),
        ([2], r"puck.lua:2: over"),
    ]:
        with pytest.raises(carom.CaromError, match=cause):
            env.step(action)
    with pytest.raises(carom.CaromError, match="the state"):
        env.set_state(b"nonsense")
    env._server._process.kill()
    with pytest.raises(carom.CaromError, match="ended with"):
        env.reset()


def test_no_process_is_left_behind():
    env = carom.Env("balance")
    process = env._server._process
    del env
    assert process.returncode == 0
