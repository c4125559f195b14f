//! Whole frames: where things fall, what lies over what, and the `draw` table.

use std::f64::consts::PI;
use std::path::Path;

use super::super::palette::{ASPHALT, KERB};
use super::*;

const WHITE_GROUND: &str = "draw.background('#ffffff')";

fn is_red([r, g, _]: [u8; 3]) -> bool {
    r > g.saturating_add(50)
}

#[test]
fn a_body_grows_with_height_and_leaves_its_shadow_behind() {
    let mut last_gap = 0.0;
    for z in [2.0, 4.0, 8.0] {
        let spawn =
            format!("world.spawn({{ radius = 0.5, x = -3, y = 4, z = {z}, color = '#ff0000' }})");
        let canvas = frame(&mut Renderer::smooth(), &mut game(&spawn, WHITE_GROUND, []));
        let (middle, area) = patch(&canvas, is_red);
        assert!(middle.distance(DVec2::new(-3.0, 4.0)) < 0.05);
        assert!(((area / PI).sqrt() - 0.5 * (1.0 + z / (z + 4.0))).abs() < 0.05, "{area} at {z}");
        let gap = patch(&canvas, |[r, g, _]| r < 200 && r <= g).0 - middle;
        assert!(gap.x > 0.0 && gap.y < 0.0 && gap.length() > 1.5 * last_gap, "{gap} at {z}");
        last_gap = gap.length();
    }
}

#[test]
fn a_body_whose_shadow_is_out_of_sight_has_its_height_beside_it() {
    let at = |z| {
        let spawn = format!("world.spawn({{ radius = 0.5, z = {z}, color = '#ff0000' }})");
        frame(&mut Renderer::smooth(), &mut game(&spawn, WHITE_GROUND, []))
    };
    let (middle, area) = patch(&at(300), |[r, g, _]| r < 100 && r <= g);
    assert!(middle.x > 2.0 && middle.y.abs() < 0.3 && area > 4.0, "{area} at {middle}");
    assert_eq!(color_at(&at(8), 3.0, 0.7), 0xffffff);
}

#[test]
fn the_higher_body_is_on_top_whichever_came_first() {
    let spawn = |z, color| {
        format!("world.spawn({{ length = 2, width = 2, height = 1, z = {z}, color = '{color}' }}) ")
    };
    let [low, high] = [spawn(2, "#0000ff"), spawn(4, "#ff0000")];
    for setup in [format!("{low}{high}"), format!("{high}{low}")] {
        assert_eq!(
            color_at(&frame(&mut Renderer::default(), &mut game(&setup, "", [])), 0.0, 0.0),
            0xff0000
        );
    }
}

#[test]
fn a_frame_between_ticks_shows_a_body_between_its_places() {
    let mut game =
        game("world.spawn({ radius = 1, vx = 480, color = '#ff0000' })", WHITE_GROUND, []);
    game.tick();
    let mut canvas = Canvas::new(300, 200);
    paint_game(&mut Renderer::default(), &mut game, &mut canvas, 0.25, 0.0);
    assert!(patch(&canvas, is_red).0.distance(DVec2::X * 2.0) < 0.05);
}

#[test]
fn the_layers_lie_in_their_order_whatever_order_they_are_drawn_in() {
    let draw = "draw.screen() draw.rect(0, 0, 150, 100, '#ffffff')
        draw.world() draw.rect(-9, 0, 18, 9, '#0000ff')
        draw.ground() draw.circle(0, 0, 9, { 0, 1, 0 })";
    let spawn = "world.spawn({ length = 8, width = 8, height = 1, color = '#ff0000' })";
    let canvas = frame(&mut Renderer::default(), &mut game(spawn, draw, []));
    let colors =
        [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-6.0, -1.0)].map(|(x, y)| color_at(&canvas, x, y));
    assert_eq!(colors, [0xffffff, 0x0000ff, 0xff0000, 0x00ff00]);
}

#[test]
fn even_the_first_frame_tells_a_script_what_is_in_view() {
    let draw = "local x1, y1, x2, y2 = draw.view() local w, h = draw.size()
        if x1 == -15 and y1 == -10 and x2 == 15 and y2 == 10 and w == 300 and h == 200 then
          draw.background('#123456')
        end";
    assert_eq!(
        color_at(&frame(&mut Renderer::smooth(), &mut game("", draw, [])), 0.0, 0.0),
        0x123456
    );
}

#[test]
fn a_mistake_in_drawing_is_named_and_leaves_the_game_alone() {
    let cases = [
        ("draw.circle(0, 0 / 0, 1)", "draw.circle: y must be a finite number"),
        ("draw.line(0, 0, 1, 1, 'red')", "draw.line: color must be \"#rrggbb\""),
        ("draw.path({ 1, 2, 3 })", "draw.path: points must be pairs of numbers"),
        ("draw.polygon({ 1, 2, 3, 'x' })", "draw.polygon: points[4] must be"),
        ("draw.text(0, 0, {})", "draw.text: text must be a string or a number"),
        ("draw.text(0, 0, 'a', { colour = '#fff' })", "did you mean 'color'?"),
        ("draw.sprite('a', 0, 0, 1) draw.sprite('a', 0, 'x', 1)", "draw.sprite: y must be"),
        ("draw.sprite('a', 0, 0, 1, 0, { frame = 2 })", "frame needs cell"),
        ("draw.sprite('a', 0, 0, 1, 0, { rect = { 0, 0, 0, 4 } })", "size of at least 1"),
        ("draw.cameras({ { viewport = { 0, 0, 640, 720 } } })", "shares of it"),
        ("draw.clip(0, 0, 1, 1, 1)", "an argument too many"),
        ("draw.camera({ x1 = 0 })", "draw.camera: y1 must be"),
        ("draw.camera({ follow = 3 })", "draw.camera: follow must be a body"),
        ("while true do draw.circle(0, 0, 1e3) end", "budget"),
        ("local s = ('x'):rep(1e6) while true do draw.text(0, 0, s) end", "budget"),
    ];
    for (draw, message) in cases {
        let mut game = game("", draw, []);
        let hash = game.hash();
        frame(&mut Renderer::default(), &mut game);
        let faults = game.faults();
        assert!(faults.len() == 1 && faults[0].message.contains(message), "{draw}: {faults:?}");
        assert_eq!((faults[0].line, game.hash()), (2, hash));
    }
}

#[test]
fn drawing_outside_a_draw_hook_is_refused() {
    let mut game = game("", "", []);
    game.apply(&crate::message::Event::Console("draw.circle(0, 0, 1)".to_owned()));
    assert!(format!("{:?}", game.take_notes()).contains("only from a script's draw(self)"));
}

/// A figure of eight, `scale` times the size of one 12 m wide, that crosses itself at the origin.
fn eight(scale: f64) -> Source {
    let row = |step: i32| {
        let turn = f64::from(step + 12) / 120.0 * 2.0 * PI;
        let [x, y, half] =
            [120.0 * turn.sin(), 60.0 * (2.0 * turn).sin(), 6.0].map(|length| length * scale);
        format!("{x},{y},{half},{half}\n")
    };
    Source::new("tracks/eight.csv", "eight.csv", &(0..120).map(row).collect::<String>())
}

#[test]
fn a_crossing_is_clear_of_markings_and_only_corners_have_kerbs() {
    for scale in [1.0, 0.1] {
        let seen = |x: f64, color, span: f64| {
            let camera = format!("draw.camera({{ x = {}, span = {} }})", x * scale, span * scale);
            let mut game = game("world.use_track('eight')", &camera, [eight(scale)]);
            let mut canvas = Canvas::new(200, 200);
            let mut renderer = Renderer::smooth();
            let context = renderer.context(&canvas, 1.0, 0.0);
            let list = game.draw_aimed(context, |frame, told| renderer.aim(frame, told));
            renderer.paint_world(&game.frame(&list, 1.0), &mut canvas);
            canvas.pixels().iter().filter(|&&pixel| pixel == pixel::pack(color)).count()
        };
        assert_eq!(seen(0.0, ASPHALT, 11.0), 200 * 200);
        assert_eq!(seen(0.0, KERB, 40.0), 0);
        assert!(seen(120.0, KERB, 40.0) > 100);
    }
}

const SHOWCASE: [&str; 2] = [
    "world.use_track('eight')
     world.add_pad({ script = 'plain', x = 88, y = 58, radius = 2.5 })
     world.add_wall({ x1 = 80, y1 = 38, x2 = 95, y2 = 42, height = 1 })
     world.spawn({ length = 4.5, width = 1.9, height = 1, x = 78, y = 60, angle = 0.1, controller = 'plain' })
     world.spawn({ length = 4.5, width = 1.9, height = 1, x = 97, y = 56, z = 3, angle = -0.5 })
     world.spawn({ length = 2, width = 2, height = 2, x = 104, y = 50, angle = 0.3 })
     world.spawn({ radius = 1.4, x = 66, y = 53, vx = 1, controller = 'plain' })
     world.spawn({ radius = 3.5, x = 70, y = 43 })",
    "draw.camera({ x = 88, y = 53, span = 40 })
     draw.arrow(78, 60, 85, 61, '#62c4f5', 2) draw.ring(97, 56, 5, '#ffffff80')
     draw.path({ 56, 44, 60, 38, 64, 38 }, '#ffc247', 3) draw.polygon({ 100, 36, 106, 36, 103, 41 })
     draw.screen() draw.rect(8, 8, 130, 52, '#10141cd0', 8)
     draw.text(18, 24, 'Lap 2 · 9.81 m/s²', { size = 13, bold = true })
     draw.text(18, 44, 'Δv → ёж', { mono = true, color = '#5fd6a0' })",
];

#[test]
fn a_frame_with_one_of_everything_matches_its_reference() {
    let plain = |path| Source::new(path, path, "return {}");
    let mut game = game(
        SHOWCASE[0],
        SHOWCASE[1],
        [eight(1.0), plain("pads/plain.lua"), plain("controllers/plain.lua")],
    );
    let mut canvas = Canvas::new(480, 270);
    paint_game(&mut Renderer::default(), &mut game, &mut canvas, 1.0, 0.0);
    assert_eq!(game.faults(), []);

    let reference = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/images/showcase.png");
    let bytes = if reference.exists() { read_png(&reference) } else { Vec::new() };
    let alike = canvas
        .pixels()
        .iter()
        .zip(bytes.chunks(3))
        .filter(|&(&got, want)| difference(got, want) <= 3);
    let wrong = canvas.pixels().len() - alike.count();
    if wrong > 20 {
        let drawn = std::env::temp_dir().join("showcase.png");
        canvas.save_png(&drawn).unwrap();
        panic!("{wrong} pixels differ; if {drawn:?} is as intended, copy it to {reference:?}");
    }
}

#[test]
fn each_half_of_a_split_screen_shows_the_joints() {
    let rope = "world.add_joint({ kind = 'rod', a = world.spawn({ x = 3 }), bx = 1, by = 0, color = '#ff0000' })";
    let split = "draw.cameras({ { span = 20, viewport = { 0, 0, 0.5, 1 } },
        { span = 20, viewport = { 0.5, 0, 0.5, 1 } } })";
    let canvas = frame(&mut Renderer::default(), &mut game(rope, split, []));
    // The halves are 15 m wide, and the rod is 1 to 3 m right of the middle of each.
    for middle in [-7.5, 7.5] {
        assert!(is_red(pixel::channels(color_at(&canvas, middle + 1.7, 0.0))), "{middle}");
    }
}
