//! A thousand saves at a running game.

#![cfg(target_os = "linux")]

use crate::support::{Scratch, Watching};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;
use std::fs;

const SAVES: usize = 1000;
/// Saves in each burst. The game is heard from after every burst.
const BURST: usize = 4;
/// Makes each script big enough that a leak would show. Over half of the saves, keeping their text
/// would take 16 MiB, and their native code 8 MiB.
const PADDING: usize = 32 << 10;

const SCENE: &str = r#"
world.add_field("push")
world.add_rule("count")
world.add_pad({ script = "spot", x = 0, y = 0, radius = 20 })
for _, side in ipairs({ { -9, -9, 9, -9 }, { 9, -9, 9, 9 }, { 9, 9, -9, 9 }, { -9, 9, -9, -9 } }) do
  world.add_wall({ x1 = side[1], y1 = side[2], x2 = side[3], y2 = side[4] })
end
for i = 1, 8 do
  world.spawn({ radius = 0.9, mass = i, x = 2 * i - 9, vx = 40, vy = 9 * i, controller = "drive", responses = { "elastic", "note" } })
end"#;

/// Each script in use, and the hook that a save fills in.
const SCRIPTS: [(&str, &str); 6] = [
    ("fields/push.lua", "at"),
    ("controllers/drive.lua", "update"),
    ("rules/count.lua", "tick"),
    ("pads/spot.lua", "stay"),
    ("responses/note.lua", "react"),
    ("lib/shared.lua", "help"),
];

const BODIES: [&str; 12] = [
    "self.calls = (self.calls or 0) + 1",
    "self.list = { N, { N } }",
    "local _ = math.random() + N",
    "shared.help(self)",
    "error({})",
    "error('save N')",
    "while true do end",
    "local function down() return 1 + down() end down()",
    "self.callback = function() end",
    "return 0 / 0, 'fast', math.huge",
    "missspelt(N)",
    "if then",
];

fn script(path: &str, hook: &str, body: &str) -> String {
    let import = if path.starts_with("lib/") { "{ help = type }" } else { "require('lib/shared')" };
    let padding = "x".repeat(PADDING);
    format!(
        "local shared, padding = {import}, '{padding}'\nreturn {{ {hook} = function(self)\n  local _ = padding, shared\n  {body}\nend }}\n"
    )
}

/// Says `burst`, which shows that the game has taken in the saves before it and is still ticking.
fn herald(burst: usize, action: &str) -> String {
    format!(
        "return {{ scenes = '*', tick = function(self)\n  if self.burst ~= {burst} then print('burst {burst}.') {action} end\n  self.burst = {burst}\nend }}"
    )
}

fn save_at_random(scratch: &Scratch, number: usize, random: &mut TestRng) {
    let mut pick = |count: usize| random.next_u32() as usize % count;
    let (path, hook) = SCRIPTS[pick(SCRIPTS.len())];
    let text = script(path, hook, &BODIES[pick(BODIES.len())].replace('N', &number.to_string()));
    let file = scratch.path("mod").join(path);
    match pick(100) {
        0 => fs::write(file, "").unwrap(),
        1 => fs::write(file, &text[..pick(text.len())]).unwrap(),
        2 => fs::write(file, Vec::from_iter((0..999).map(|_| pick(256) as u8))).unwrap(),
        3 => drop(fs::remove_file(file)),
        4..40 => {
            fs::write(file.with_extension("tmp"), text).unwrap();
            fs::rename(file.with_extension("tmp"), file).unwrap();
        }
        _ => fs::write(file, text).unwrap(),
    }
}

/// Makes every `save`, mends the scripts and gives the game's last report. Its memory must grow by
/// less than `mebibytes` from the second quarter of the saves to the last.
#[track_caller]
fn soak(mebibytes: u64, mut save: impl FnMut(&Scratch, usize)) -> Value {
    let scratch = Scratch::scene(SCENE, &[("rules/herald.lua", &herald(0, ""))]);
    let mend = || {
        for (path, hook) in SCRIPTS {
            scratch.write(&format!("mod/{path}"), script(path, hook, ""));
        }
    };
    mend();
    let mut game = Watching::start(&scratch, &["test"]);
    game.wait_for("burst 0.");
    let mut resident = Vec::new();
    for burst in 1..=SAVES / BURST {
        (0..BURST).for_each(|number| save(&scratch, burst * BURST + number));
        scratch.write("mod/rules/herald.lua", herald(burst, ""));
        game.wait_for(&format!("burst {burst}."));
        resident.push(game.resident());
    }
    // Memory rises and falls with the collector, so it is the peaks that are compared.
    let peaks = resident.chunks(resident.len().div_ceil(4)).map(|part| *part.iter().max().unwrap());
    let peaks: Vec<u64> = peaks.collect();
    assert!(peaks[3] < peaks[1] + (mebibytes << 10), "KiB in each quarter: {peaks:?}");

    mend();
    scratch.write("mod/rules/herald.lua", herald(SAVES, "world.finish('soaked')"));
    let report = game.finish().json(0);
    assert_eq!(report["bodies"].as_array().unwrap().len(), 8);
    report
}

#[test]
fn a_thousand_good_saves_do_not_grow_the_game() {
    let report = soak(2, |scratch, number| {
        let (path, hook) = SCRIPTS[number % SCRIPTS.len()];
        let body = format!("local _ = math.random() + {number}");
        scratch.write(&format!("mod/{path}"), script(path, hook, &body));
    });
    assert_eq!(report["errors"], serde_json::json!([]));
}

#[test]
fn a_thousand_random_saves_neither_stop_the_game_nor_pile_up_in_it() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    // Faults move the peak by up to about 4 MiB with no leak, as saves and collections fall.
    let report = soak(10, |scratch, number| save_at_random(scratch, number, &mut random));
    assert!(report["errors"].as_array().unwrap().len() > 50);
}
