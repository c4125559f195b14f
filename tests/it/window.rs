//! Playing in a real window, by both presenters. These need Xvfb, xdotool and a Vulkan driver:
//! `cargo test --test it window:: -- --ignored`.

use crate::support::{Desktop, Scratch, assert_near, body, number};
use serde_json::json;

const PRESENTERS: [&str; 2] = ["softbuffer", "pixels"];

/// The shipped keys, which also print what they have done after each tick. `added` leaves out the
/// bodies that the scene makes and removes as time passes. `j` hangs a ball in the air.
const TELLING_KEYS: &str = r#"
local keys = table.clone(require("rules/sandbox_keys"))
local tick, key = keys.tick, keys.key
function keys.key(self, name)
  if name == "j" then world.spawn({ name = "high", radius = 0.5, z = 500 }) end
  local before = #world.bodies()
  key(self, name)
  self.added = (self.added or 0) + #world.bodies() - before
end
function keys.tick(self, dt)
  tick(self, dt)
  local player, high = world.find("player"), world.find("high")
  print(string.format(
    '{"added": %d, "pads": %d, "info": %s, "vx": %f, "vy": %f, "z": %f}',
    self.added or 0, #world.pads(), tostring(self.info), player.vx, player.vy, high and high.z or 0
  ))
end
return keys
"#;

fn gravity(strength: f64) -> String {
    format!(
        "return {{ params = {{ strength = {{ default = {strength}, min = 0, max = 50 }} }},
       uniform = function(self) return 0, 0, -self.strength end }}"
    )
}

fn press_the_five_keys(desktop: &mut Desktop) {
    let pads = number(&desktop.until("the first tick", |_| true)["pads"]);
    desktop.act("key plus");
    desktop.until("a new ball", |state| state["added"] == 1);
    desktop.act("key equal");
    desktop.until("another", |state| state["added"] == 2);
    desktop.act("key minus");
    desktop.until("it to go", |state| state["added"] == 1);
    desktop.act("key i");
    desktop.until("the forces", |state| state["info"] == true);
    desktop.act("key Caps_Lock key p key Caps_Lock");
    desktop.until("a new pad", |state| state["pads"] == pads + 1.0);
    desktop.act("key shift+p");
    desktop.until("no pads", |state| state["pads"] == 0);
}

#[test]
#[ignore = "needs a window"]
fn the_keys_the_mouse_and_a_saved_gravity_all_act_and_are_recorded() {
    for presenter in PRESENTERS {
        let scratch = Scratch::new(&[
            ("rules/sandbox_keys.lua", TELLING_KEYS),
            ("fields/gravity.lua", &gravity(0.0)),
        ]);
        let args =
            ["sandbox", "--present", presenter, "--record", "game.carom", "--set", "mouse.speed=4"];
        let mut desktop = Desktop::open(&scratch, &args, 1);
        press_the_five_keys(&mut desktop);

        // Half a half height up, and a quarter to the left; then the other way, half as far.
        for (x, y, vx, vy) in [(550, 180, -1.0, 2.0), (685, 450, 0.5, -1.0)] {
            desktop.act(&format!("mousemove {x} {y}"));
            desktop.until("the vessel to follow", |state| {
                (number(&state["vx"]) - vx).hypot(number(&state["vy"]) - vy) < 0.1
            });
        }

        desktop.act("mousemove 640 360 key j");
        (0..10).for_each(|_| drop(desktop.until("a ball that hangs", |state| state["z"] == 500.0)));
        scratch.write("mod/fields/gravity.lua", gravity(9.0));
        let falling = desktop.until("it to fall", |state| state["z"] != 500.0);
        assert!((number(&falling["z"]) - (500.0 - 0.5 * 9.0 / 3600.0)).abs() < 1e-6, "{falling}");

        let played = desktop.quit(0);
        let replayed = scratch.carom(&["replay", "game.carom", "--json"]).json(0);
        assert_eq!((&replayed["hash"], &replayed["reloads"]), (&played["hash"], &json!(1)));
    }
}

#[test]
#[ignore = "needs a window"]
fn bare_carom_opens_the_start_screen_and_enter_starts_the_race() {
    let scratch = Scratch::new(&[]);
    let mut desktop = Desktop::start_as_given(&scratch, scratch.command(), "us");
    let titled = |title| move |desktop: &mut Desktop| (desktop.title() == title).then_some(());
    desktop.wait_for("the start screen", titled("Carom: start"));
    desktop.act("key Return sleep 1 key Return");
    desktop.wait_for("the race", titled("Carom: race"));
}

#[test]
#[ignore = "needs a window"]
fn with_a_flag_carom_opens_the_race_with_the_same_keys() {
    let scratch = Scratch::new(&[("rules/sandbox_keys.lua", TELLING_KEYS)]);
    let mut desktop = Desktop::open(&scratch, &[], 1);
    press_the_five_keys(&mut desktop);
    desktop.act("key F12");
    desktop.hear("a screenshot", |line| (line == "saved carom-race-1.png").then_some(()));
    assert!(std::fs::read(scratch.path("carom-race-1.png")).unwrap().starts_with(b"\x89PNG"));
    desktop.quit(0);
}

/// One ball, in a view where a metre is a thirty-sixth of the height. A square in the top right
/// corner is green for the first second, and then red.
const YARD: &str = r##"
local yard = {}
function yard.setup(self)
  world.add_field("gravity")
  self.ball = world.spawn({ name = "ball", radius = 1, x = 5, y = 2 })
end
function yard.tick(self)
  print(string.format(
    '{"tick": %d, "gravity": %f, "x": %f, "y": %f, "vx": %f}',
    world.tick, world.get("gravity.strength"), self.ball.x, self.ball.y, self.ball.vx
  ))
end
function yard.draw(self)
  draw.camera({ span = 36 })
  draw.screen()
  draw.rect(draw.size() - 40, 0, 40, 40, world.tick < 60 and "#20c040" or "#e04020")
end
return yard
"##;
const GREEN: [u8; 3] = [0x20, 0xc0, 0x40];
const RED: [u8; 3] = [0xe0, 0x40, 0x20];

fn yard() -> Scratch {
    Scratch::new(&[("scenes/yard.lua", YARD), ("fields/gravity.lua", &gravity(10.0))])
}

#[test]
#[ignore = "needs a window"]
fn the_panel_tunes_keeps_and_resets_gravity() {
    for presenter in PRESENTERS {
        let scratch = yard();
        let mut desktop = Desktop::open(&scratch, &["yard", "--present", presenter], 1);
        // The first slider runs from x = 976 to 1264, at y = 109.
        desktop.act("key F2 mousemove 1120 109 mousedown 1");
        desktop.until("half way", |state| state["gravity"] == 25.0);
        desktop.act("mousemove 1192 300");
        desktop.until("three quarters", |state| state["gravity"] == 37.5);
        desktop.act("mouseup 1 mousemove 1120 691 click 1");
        let kept = desktop
            .wait_for("Keep", |_| std::fs::read_to_string(scratch.path("mod/kept.txt")).ok());
        assert!(kept.contains("gravity.strength") && kept.contains("37.5"), "{kept}");
        desktop.act("mousemove 1020 691 click 1");
        desktop.until("Reset all", |state| state["gravity"] == 10.0);
        desktop.quit(0);

        let mut desktop = Desktop::open(&scratch, &["yard", "--present", presenter], 1);
        assert_eq!(desktop.until("the first tick", |_| true)["gravity"], 37.5);
    }
}

#[test]
#[ignore = "needs a window"]
fn the_console_completes_recalls_and_changes_the_world() {
    for presenter in PRESENTERS {
        let scratch = yard();
        let mut desktop = Desktop::open(&scratch, &["yard", "--present", presenter], 1);
        desktop.act("key grave");
        desktop.type_in("world.sp\t({ name = \"New\", radius = 2, x = -9 - #world.bodies() * 5 })");
        desktop.act("key Return Up Return");
        desktop.hear("a third body", |line| line.starts_with("body 3").then_some(()));
        let report = desktop.quit(0);
        assert_near(number(&body(&report, "New")["x"]), -14.0);
        assert_near(number(&report["bodies"][2]["x"]), -19.0);
    }
}

#[test]
#[ignore = "needs a window"]
fn the_inspector_drags_and_throws_a_body() {
    for presenter in PRESENTERS {
        let scratch = yard();
        let mut desktop = Desktop::open(&scratch, &["yard", "--present", presenter], 1);
        // Beside the panel the view is 960 wide, so the origin is at (480, 360).
        desktop.act("key F3 mousemove 580 320 mousedown 1 mousemove 280 420");
        desktop.until("the ball to move", |state| state["x"] == -10.0 && state["y"] == -3.0);
        // A hand that rests for a few frames before it lets go puts the body down.
        desktop.act_at_once("mousemove 480 420 mouseup 1");
        let thrown = desktop.until("it to fly", |state| state["vx"] != 0.0);
        assert!(number(&thrown["vx"]) > 0.0 && thrown["y"] == -3.0, "{thrown}");
        desktop.quit(0);
    }
}

#[test]
#[ignore = "needs a window"]
fn holding_backspace_goes_back_and_play_resumes_from_there() {
    for presenter in PRESENTERS {
        let scratch = yard();
        let mut desktop = Desktop::open(&scratch, &["yard", "--present", presenter], 1);
        desktop.until("a second and a half", |state| state["tick"] == 90);
        desktop.see(1260, 20, RED);
        desktop.act("keydown BackSpace");
        desktop.see(1260, 20, GREEN);
        desktop.act("keyup BackSpace");
        desktop.until("an earlier tick again", |state| state["tick"] == 70);
        desktop.see(1260, 20, RED);
        desktop.quit(0);
    }
}

#[test]
#[ignore = "needs a window"]
fn the_picture_follows_the_windows_size_and_density() {
    for presenter in PRESENTERS {
        let scratch = yard();
        let mut desktop =
            Desktop::open(&scratch, &["yard", "--present", presenter, "--size", "500x300"], 2);
        // A storm of resizes, so that some land while a frame is being shown.
        for step in 0..100 {
            desktop.act(&format!("windowsize {} {} 500", desktop.window, 700 + step));
        }
        for (width, height) in [(1000, 600), (1200, 700), (700, 420)] {
            desktop.act(&format!("windowsize {} {width} {height}", desktop.window));
            desktop.see(width - 78, 78, RED);
            assert!(desktop.color_at(width - 82, 78)[0] < 100);
        }
        desktop.quit(0);
    }
}

#[test]
#[ignore = "needs a window"]
fn a_broken_scene_opens_with_its_error_and_starts_when_mended() {
    const ERROR_BORDER: [u8; 3] = [0xff, 0x6b, 0x6b];
    let scratch = yard();
    scratch
        .write("mod/scenes/yard.lua", "return {\n  setup = function(self) world.spwan({}) end }");
    let mut desktop = Desktop::open(&scratch, &["yard"], 1);
    desktop.hear("the error", |line| line.contains("scenes/yard.lua:2:").then_some(()));
    desktop.see(640, 16, ERROR_BORDER);
    scratch.write("mod/scenes/yard.lua", YARD);
    desktop.see(1260, 20, RED);
    assert_ne!(desktop.color_at(640, 16), ERROR_BORDER);
    desktop.quit(0);
}

#[test]
#[ignore = "needs a window"]
fn ctrl_c_closes_a_paused_window_and_its_recording() {
    let scratch = yard();
    let mut desktop = Desktop::open(&scratch, &["yard", "--record", "game.carom"], 1);
    desktop.until("the first tick", |_| true);
    desktop.act("key space key F12");
    desktop.hear("a screenshot", |line| line.starts_with("saved").then_some(()));
    let played = desktop.interrupt();
    assert_eq!(scratch.typed("replay game.carom --json").json(0)["hash"], played["hash"]);
}
