//! The editor in a real window, driven by mouse. These need what `window.rs` does.

use crate::support::{Desktop, Scratch, assert_near, body, number};
use std::fs;

/// The tools' places in the box at the left.
const SELECT: u32 = 0;
const WALL: u32 = 1;
const CURVE: u32 = 2;
const BALL: u32 = 3;
const BOX: u32 = 4;
const PAD: u32 = 6;
const HINGE: u32 = 8;
const WHEEL: u32 = 10;
const DRAW: u32 = 1;
const PLAY: &str = "mousemove 50 25 click 1";
const SAVE: &str = "mousemove 132 25 click 1";

fn edit<'a>(scratch: &'a Scratch, args: &[&str]) -> Desktop<'a> {
    let mut command = scratch.command();
    command.arg("edit").args(args).args(["--mod", "mod", "--present", "softbuffer"]);
    Desktop::start_as_given(scratch, command, "us")
}

fn take(desktop: &Desktop, tool: u32) {
    desktop.act(&format!("mousemove 50 {} click 1", 69 + 30 * tool));
}

fn click_each(desktop: &Desktop, pixels: &[(u32, u32)]) {
    pixels.iter().for_each(|(x, y)| desktop.act(&format!("mousemove {x} {y} click 1")));
}

fn drag(desktop: &Desktop, from: (u32, u32), to: (u32, u32)) {
    desktop.act(&format!(
        "mousemove {} {} mousedown 1 mousemove {} {} mouseup 1",
        from.0, from.1, to.0, to.1
    ));
}

fn save(desktop: &mut Desktop) {
    desktop.act(SAVE);
    desktop.hear("the save", |line| line.starts_with("saved ").then_some(()));
}

fn wait_for_title(desktop: &mut Desktop, title: &str) {
    desktop.wait_for(title, |desktop| (desktop.title() == title).then_some(()));
}

/// It joins every scene, and says when the ball comes down.
const TELLER: &str = r#"
local teller = { scenes = "*" }
function teller.tick(self)
  local ball = world.find("ball")
  if ball and self.flew and ball.z == 0 then print(ball.x) end
  self.flew = ball and ball.z > 0
end
return teller
"#;

#[test]
#[ignore = "needs a window"]
fn a_level_is_built_from_nothing_saved_reopened_and_played() {
    let scratch = Scratch::new(&[("rules/teller.lua", TELLER)]);
    let mut desktop = edit(&scratch, &["first"]);
    // The origin is at (480, 360), and a metre is 30 pixels.
    take(&desktop, WALL);
    click_each(&desktop, &[(150, 150), (870, 150), (870, 630), (150, 630), (150, 150)]);
    take(&desktop, PAD);
    drag(&desktop, (390, 450), (420, 450));
    take(&desktop, BOX);
    drag(&desktop, (720, 300), (750, 480));
    take(&desktop, HINGE);
    click_each(&desktop, &[(735, 315)]);
    take(&desktop, BALL);
    click_each(&desktop, &[(240, 450)]);
    take(&desktop, SELECT);
    // The knob of its velocity, to half a second's travel at 7 m/s.
    drag(&desktop, (289, 450), (345, 450));
    save(&mut desktop);
    desktop.leave();

    let file = scratch.path("mod/levels/first.lua");
    let expected = r#"return {
  version = 1,
  walls = {
    { closed = true, points = { -11, 7, 13, 7, 13, -9, -11, -9 } },
  },
  pads = {
    { script = "jump", x = -3, y = -3, radius = 1 },
  },
  bodies = {
    { name = "block", x = 8.5, y = -1, length = 1, width = 6, look = "crate" },
    { name = "ball", x = -8, y = -3, radius = 0.5, vx = 7, vy = 0 },
  },
  joints = {
    { kind = "hinge", a = "block", x = 8.5, y = 1.5 },
  },
  fields = {
    "gravity",
  },
}
"#;
    assert_eq!(fs::read_to_string(&file).unwrap(), expected);

    let mut desktop = edit(&scratch, &["first"]);
    desktop.act(PLAY);
    // It takes off at x = -4 at 7 m/s, forward and upward, and is seen within a tick of landing.
    let printed =
        |_: &mut _| fs::read_to_string(scratch.path("stdout")).ok()?.lines().next()?.parse().ok();
    let landed: f64 = desktop.wait_for("the ball to land", printed);
    assert!((0.0..7.0 / 60.0).contains(&(landed + 4.0 - 7.0 * 14.0 / 9.81)), "{landed}");
    desktop.act("key F7");
    wait_for_title(&mut desktop, "Carom: editing first");
    desktop.leave();
    assert_eq!(fs::read_to_string(&file).unwrap(), expected);

    let report = scratch.typed("run first --mod mod --json --ticks 170").json(0);
    let [x, y] = ["x", "y"].map(|key| number(&body(&report, "block")[key]));
    assert!(x > 9.0 && ((x - 8.5).hypot(y - 1.5) - 2.5).abs() < 0.01, "the block is at {x}, {y}");
}

#[test]
#[ignore = "needs a window"]
fn an_outside_edit_shows_at_once_and_unsaved_work_outlives_a_kill() {
    let scratch = Scratch::new(&[]);
    let mut desktop = edit(&scratch, &["first"]);
    take(&desktop, BALL);
    click_each(&desktop, &[(240, 450)]);
    wait_for_title(&mut desktop, "Carom: editing first (unsaved)");
    save(&mut desktop);
    let pad = r##"pads = { { radius = 2, look = "plain", color = "#20c040" } }"##;
    scratch
        .write("mod/levels/first.lua", format!("return {{ version = 1, about = 'Mine', {pad} }}"));
    desktop.see(487, 352, [0x20, 0xc0, 0x40]);
    take(&desktop, SELECT);
    drag(&desktop, (490, 350), (790, 350));
    desktop.see(787, 352, [0x20, 0xc0, 0x40]);
    wait_for_title(&mut desktop, "Carom: editing first (unsaved)");
    drop(desktop);

    let mut desktop = edit(&scratch, &["first"]);
    save(&mut desktop);
    let saved = fs::read_to_string(scratch.path("mod/levels/first.lua")).unwrap();
    assert!(saved.contains("Mine") && saved.contains("x = 10, y = 0, radius = 2"), "{saved}");
}

#[test]
#[ignore = "needs a window"]
fn a_circuit_is_drawn_and_raced() {
    let scratch = Scratch::new(&[]);
    let mut desktop = edit(&scratch, &["mine.csv"]);
    take(&desktop, DRAW);
    let points = [(500, 600), (800, 560), (820, 250), (560, 330), (260, 200), (220, 540)];
    click_each(&desktop, &points);
    click_each(&desktop, &points[..1]);
    drag(&desktop, (560, 330), (560, 380));
    save(&mut desktop);
    desktop.act(PLAY);
    wait_for_title(&mut desktop, "Carom: race");
    desktop.leave();

    let text = fs::read_to_string(scratch.path("mine.csv")).unwrap();
    let mut lines = text.lines();
    let handles = lines.next().unwrap().strip_prefix("# handles (version 1): ").unwrap();
    let rows: Vec<Vec<f64>> =
        lines.skip(1).map(|row| row.split(',').map(|it| it.parse().unwrap()).collect()).collect();
    let ys: Vec<f64> =
        handles.split(' ').map(|row| rows[row.parse::<usize>().unwrap() - 1][1]).collect();
    // The points lie as they were put on the screen, whatever its scale.
    assert_near((100.0 * (ys[3] - ys[0]) / (ys[4] - ys[0])).round(), 100.0 * 220.0 / 400.0);

    let race = scratch.typed("race --track mine.csv --controller optimove --laps 1 --json").json(0);
    assert_eq!(race["results"][0]["finished"], true, "{race}");
}

#[test]
#[ignore = "needs a window"]
fn recovered_work_outlives_an_undo_a_new_wall_and_a_save() {
    let scratch = Scratch::new(&[]);
    let saved = || fs::read_to_string(scratch.path("mod/levels/first.lua")).unwrap();
    let mut desktop = edit(&scratch, &["first"]);
    take(&desktop, BALL);
    click_each(&desktop, &[(240, 450)]);
    wait_for_title(&mut desktop, "Carom: editing first (unsaved)");
    drop(desktop);

    let mut desktop = edit(&scratch, &["first"]);
    desktop.act("key ctrl+z");
    take(&desktop, WALL);
    click_each(&desktop, &[(150, 150), (870, 150), (870, 630)]);
    desktop.act("key ctrl+z Return");
    save(&mut desktop);
    desktop.leave();
    assert!(saved().contains("{ x1 = ") && !saved().contains("ball"), "{}", saved());

    // Back through no wall; two, three, two corners and one; and the file as it was.
    let mut desktop = edit(&scratch, &["first"]);
    desktop.act("key --repeat 7 ctrl+z");
    save(&mut desktop);
    assert!(saved().contains("ball") && !saved().contains("walls"), "{}", saved());
}

/// Clicks a control of the panel, and types a line into what opens.
fn answer(desktop: &Desktop, (x, y): (u32, u32), text: &str) {
    desktop.act(&format!("sleep 0.5 mousemove {x} {y} click 1"));
    desktop.type_in(text);
    desktop.act("key Return");
}

#[test]
#[ignore = "needs a window"]
fn a_curved_hole_is_built_made_the_games_start_and_played_by_the_caddie() {
    let scratch = Scratch::new(&[]);
    let mut desktop = edit(&scratch, &["pond"]);
    take(&desktop, CURVE);
    let edge = [(180, 500), (200, 250), (450, 300), (700, 140), (880, 300), (720, 480), (480, 470)];
    click_each(&desktop, &[&edge[..], &[(300, 600), edge[0]]].concat());
    take(&desktop, BALL);
    click_each(&desktop, &[(270, 480)]);
    take(&desktop, PAD);
    drag(&desktop, (750, 270), (765, 270));
    answer(&desktop, (1238, 163), "cup");
    desktop.act("key Escape Escape");
    answer(&desktop, (1200, 138), "golf");
    desktop.act("sleep 0.5 mousemove 1190 62 click 1");
    desktop.hear("the manifest", |line| line.contains("now starts on pond").then_some(()));
    desktop.leave();

    let report = scratch.typed("run mod --set caddie.plays=true --ticks 2500 --json").json(0);
    assert!(number(&report["data"]["card"][0]) <= 3.0, "{}", report["data"]);
}

#[test]
#[ignore = "needs a window"]
fn a_sprung_car_is_built_and_drives_at_its_wheels_speed() {
    let scratch = Scratch::new(&[]);
    let mut desktop = edit(&scratch, &["car"]);
    answer(&desktop, (1234, 167), "down");
    take(&desktop, WALL);
    drag(&desktop, (130, 540), (930, 540));
    take(&desktop, BOX);
    drag(&desktop, (210, 450), (360, 480));
    take(&desktop, BALL);
    click_each(&desktop, &[(240, 525), (330, 525)]);
    take(&desktop, WHEEL);
    [240, 330].into_iter().for_each(|x| drag(&desktop, (x, 525), (x, 465)));
    answer(&desktop, (1200, 243), "-4");
    save(&mut desktop);
    desktop.leave();

    let report = scratch.typed("run car --mod mod --ticks 240 --json").json(0);
    let [vx, y] = ["vx", "y"].map(|key| number(&body(&report, "block")[key]));
    // It was drawn at y = -3.5, and has sunk on its springs.
    assert!((vx - 4.0 * 0.5).abs() < 0.05 && (-4.0..-3.51).contains(&y), "{vx}, {y}");
}
