//! Makes a mod of the files in `docs/cookbook.md`, and checks that each does what the page says.

use crate::support::{Scratch, repo};
use std::fs;

const PROMISES: &str = r#"
local tests = {}
function tests.the_door_lets_the_player_by()
  test.scene("door") test.step(360)
  test.near(world.find("door").y, 4, 0.01)
  test.near(world.find("player").x, -8 + 3 * 6, 1e-6)
end
function tests.only_red_gets_through_and_team_mates_keep_their_speeds()
  test.scene("teams") test.step(240)
  local velocities = {}
  for i, body in ipairs(world.bodies()) do velocities[i] = math.round(body.vx) end
  test.equal(velocities, { -6, -3, 6, 3 })
end
function tests.one_level_leads_to_the_next()
  test.scene("levels") test.step(180)
  test.equal({ world.data.level, world.finished }, { 2, "all levels done" })
end
function tests.the_tap_drips_until_it_is_turned_off()
  test.scene("timers") test.step(300)
  test.equal(#world.bodies(), 6)
end
function tests.the_best_throw_is_made()
  test.scene("throws") test.step(300)
  test.near(world.find("ball").x, 10 ^ 2 / (2 * 0.5 * 9.81), 0.1)
end
function tests.the_best_score_outlives_the_scene()
  test.scene("scores") test.step(90) test.scene("scores") test.step()
  test.equal({ world.data.score, storage.best }, { 0, 10 })
end
function tests.the_menu_starts_the_chosen_level()
  test.scene("title")
  for _, key in ipairs({ "down", "right", "up", "enter" }) do test.down(key) test.step() end
  test.equal({ world.scene, world.data.level }, { "levels", 2 })
end
function tests.the_ball_finds_its_way_to_the_far_corner_of_the_map()
  test.scene("maze") test.step(400)
  test.near(world.find("ball").x, 2.5, 1e-3) test.near(world.find("ball").y, 24.5, 1e-3)
end
function tests.the_ball_waits_while_the_menu_is_up()
  test.scene("pausing") test.step(29) test.down("escape") test.step(100)
  test.down("enter") test.step(31)
  test.near(world.find("ball").x, -8 + 2 * 1)
end
return tests"#;

#[test]
fn every_recipe_does_what_the_page_says() {
    let page = fs::read_to_string(repo("docs/cookbook.md")).unwrap();
    let scratch = Scratch::new(&[]);
    let succeed = |line: &str| {
        let ran = scratch.typed(line);
        assert_eq!(ran.status, Some(0), "{line}\n{}{}", ran.stdout, ran.stderr);
    };
    for block in page.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        match language {
            "lua" => {
                let path = body.lines().next().unwrap().strip_prefix("-- ").unwrap();
                scratch.write(&format!("cookbook/{path}"), body);
            }
            "sh" => body.lines().for_each(|line| succeed(line.strip_prefix("carom ").unwrap())),
            other => panic!("a block of '{other}' would go untested"),
        }
    }
    scratch.write("cookbook/tests/promises.lua", PROMISES);
    succeed("test cookbook");

    // The ball first meets a wall after 0.7 s, so the first half of a second is silent.
    succeed("run pings --mod cookbook --ticks 60 --sound pings.wav");
    let wave = fs::read(scratch.path("pings.wav")).unwrap();
    let (early, late) = wave[100..].split_at(wave.len() / 2);
    assert!(early.iter().all(|&byte| byte == 0) && late.iter().any(|&byte| byte != 0));
}
