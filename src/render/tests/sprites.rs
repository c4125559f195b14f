//! The blitter's promises, and the cameras and clips that sprites are seen through.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use super::*;
use crate::draw::Color;
use crate::geometry::Bounds;
use crate::render::blit::Pose;
use crate::render::part::Part;
use crate::render::picture::Picture;
use crate::render::pixel::Point;
use crate::tilemap::tests::png;

const WHITE: Color = Color::rgb(0xffffff);
const GREEN: [u8; 4] = [0, 255, 0, 255];

fn part(side: i32, texel: impl Fn(i32, i32) -> u32) -> Part {
    let texels = (0..side * side).map(|at| texel(at % side, at / side));
    Part::new(
        Arc::new(Picture::new(Point::new(side, side), texels)),
        [0, 0, side as u32, side as u32],
    )
}

fn pose(centre: DVec2, size: f64, angle: f64, smooth: bool) -> Pose {
    let (size, along) = (DVec2::splat(size), DVec2::from_angle(angle));
    Pose { centre, size, along, tint: WHITE, smooth, askew: true, is_tile: false }
}

fn blit(canvas: &mut Canvas, part: &mut Part, poses: &[Pose]) {
    canvas
        .with_overdraw_limit(1000, |canvas| poses.iter().for_each(|pose| canvas.blit(part, pose)));
}

/// Numbers from 0 to 1 that fill that range evenly.
fn scatter(index: u32, salt: f64) -> f64 {
    (f64::from(index) * salt.sqrt()).fract()
}

/// Any colour and any opacity, premultiplied.
fn noise(x: i32, y: i32) -> u32 {
    let [r, g, b, a] = ((x * 31 + y * 977 + 5) as u32).wrapping_mul(0x9e37_79b9).to_be_bytes();
    Color { r, g, b, a }.premultiplied()
}

#[test]
fn the_picture_is_the_same_bits_in_bands_one_by_one_and_through_any_clip() {
    let poses: Vec<Pose> = (0..900)
        .map(|i| {
            let centre = DVec2::new(scatter(i, 2.0) * 341.0, scatter(i, 3.0) * 240.0) - 20.0;
            let size = if i % 3 == 0 { 19.0 } else { 0.3 + 90.0 * scatter(i, 5.0) };
            let angle = [0.0, FRAC_PI_2, 0.0, 7.0 * scatter(i, 7.0), 0.0][i as usize % 5];
            let tint = if i % 7 == 0 { Color { a: 150, ..Color::rgb(0xff8040) } } else { WHITE };
            Pose { tint, ..pose(centre, size, angle, i % 2 == 0) }
        })
        .collect();
    let (mut part, [mut together, mut singly, mut clipped]) =
        (part(19, noise), [0; 3].map(|_| Canvas::new(301, 200)));
    blit(&mut together, &mut part, &poses);
    poses.chunks(1).for_each(|pose| blit(&mut singly, &mut part, pose));
    for (x, y) in (0..9).flat_map(|x| (0..4).map(move |y| (x, y))) {
        let size = DVec2::new(37.0, 53.0);
        let patch = Bounds::new(DVec2::new(x.into(), y.into()) * size, size);
        clipped.clipped(patch, |canvas| blit(canvas, &mut part, &poses));
    }
    assert!(together.pixels().iter().all(|&pixel| pixel > 0 && pixel >> 24 == 0));
    assert!(together.pixels() == singly.pixels() && together.pixels() == clipped.pixels());
}

#[test]
fn leaving_out_what_later_sprites_hide_changes_no_pixel() {
    // An opaque disc or square of many colours, with a rim and perhaps a hole that are not opaque.
    for (side, radius, hole) in [(32, 15.0, -1), (21, 9.5, -1), (45, 99.0, -1), (40, 99.0, 12)] {
        let mut part = part(side, |x, y| {
            let out = (Point::new(x, y).as_dvec2() + 0.5 - f64::from(side) / 2.0).length();
            noise(x, y) | if out < radius && [x, y] != [hole; 2] { 0xff00_0000 } else { 0 }
        });
        let poses: Vec<Pose> = (0..900)
            .map(|i| {
                let centre = DVec2::new(scatter(i, 2.0) * 341.0, scatter(i, 3.0) * 240.0) - 20.0;
                let size = if i % 3 == 0 { side.into() } else { 2.0 + 70.0 * scatter(i, 5.0) };
                let angle = [0.0, FRAC_PI_2, 0.0, 7.0 * scatter(i, 7.0), 0.0][i as usize % 5];
                let tint = Color { a: if i % 7 == 0 { 254 } else { 255 }, ..Color::rgb(0xffc0e0) };
                let mut pose = Pose { tint, ..pose(centre, size, angle, i % 2 == 0) };
                pose.size.x *= [1.0, 1.0, -1.0, 0.6][i as usize / 2 % 4];
                pose
            })
            .collect();
        let [mut together, mut singly] = [0; 2].map(|_| Canvas::new(301, 200));
        blit(&mut together, &mut part, &poses);
        poses.chunks(1).for_each(|pose| blit(&mut singly, &mut part, pose));
        assert!(together.pixels() == singly.pixels(), "{side}");
    }
}

#[test]
fn the_quick_ways_give_what_turning_a_turned_picture_back_gives() {
    // Turned by a quarter, a sprite goes the general way. Its two axes are then mixed in the other
    // order, which can round differently.
    for (size, smooth, slack) in
        [(16.0, true, 0), (80.0, false, 0), (37.3, false, 0), (37.3, true, 3)]
    {
        let [mut quick, mut general] = [0; 2].map(|_| Canvas::new(100, 100));
        let centre = DVec2::new(50.3, 49.9);
        blit(&mut quick, &mut part(16, noise), &[pose(centre, size, 0.0, smooth)]);
        let mut turned = part(16, |x, y| noise(15 - y, x));
        blit(&mut general, &mut turned, &[pose(centre, size, FRAC_PI_2, smooth)]);
        let differences = quick.pixels().iter().zip(general.pixels());
        let worst = differences.map(|(&a, &b)| difference(a, &pixel::channels(b))).max();
        assert!(worst <= Some(slack), "{size} {smooth}: {worst:?}");
    }
}

#[test]
fn a_texel_is_laid_over_a_pixel_by_the_usual_formula() {
    let mut canvas = Canvas::new(19, 19);
    canvas.clear(Color::rgb(0x20c0ff));
    blit(&mut canvas, &mut part(19, noise), &[pose(DVec2::splat(9.5), 19.0, 0.0, true)]);
    for (at, &got) in (0..).zip(canvas.pixels()) {
        let [alpha, own @ ..] = noise(at % 19, at / 19).to_be_bytes().map(f64::from);
        let want = [0, 1, 2].map(|i| own[i] + [32.0, 192.0, 255.0][i] * (1.0 - alpha / 255.0));
        assert!(difference(got, &want.map(|channel| channel.round() as u8)) <= 1);
    }
}

/// Nine cells of 7 pixels: the middle one is green, and the others red.
fn sheet() -> Source {
    let is_middle = |x, y| (7..14).contains(&x) && (7..14).contains(&y);
    png(
        "sprites/sheet.png",
        [21, 21],
        |x, y| if is_middle(x, y) { GREEN } else { [255, 0, 0, 255] },
    )
}

#[test]
fn tiles_show_no_seam_and_nothing_of_their_neighbours_at_any_zoom_or_angle() {
    for (i, span) in (0..).zip([0.7, 3.0, 9.0, 200.0 / 7.0, 20.0, 50.0, 61.0, 100.0]) {
        for (smooth, angle) in [(true, 0.0), (false, 0.0), (true, 0.4), (false, 2.0)] {
            let (x, reach) = (if i % 2 == 0 { 0.0 } else { scatter(i, 2.0) }, (span as i32) + 2);
            let draw = format!(
                "draw.camera({{ x = {x}, span = {span}, angle = {angle} }})
                 local options = {{ cell = {{ 7, 7 }}, frame = 5, smooth = {smooth}, color = '#ffffff80' }}
                 for x = -{reach}, {reach} do for y = -{reach}, {reach} do
                   draw.sprite('sheet', x, y, 1, 0, options) end end"
            );
            let mut game = game("", &format!("draw.background('#000') {draw}"), [sheet()]);
            let canvas = frame(&mut Renderer::smooth(), &mut game);
            // Half opaque, so that a pixel which is painted twice shows too.
            assert!(canvas.pixels().iter().all(|&pixel| pixel == 0x008000), "{draw}");
        }
    }
}

#[test]
fn a_sprite_that_is_drawn_small_keeps_its_brightness_as_it_moves() {
    let mut stripes = part(64, |x, _| if x % 2 == 0 { u32::MAX } else { 0xff00_0000 });
    let is_inside =
        |x: i32, y: i32| DVec2::new(x.into(), y.into()).distance(DVec2::splat(31.5)) < 32.0;
    let mut disc = part(64, |x, y| if is_inside(x, y) { u32::MAX } else { 0 });
    for (size, step) in
        [0.7, 2.5, 5.3, 13.0, 29.0].into_iter().flat_map(|s| (0..7).map(move |i| (s, i)))
    {
        let centre = DVec2::new(20.0 + f64::from(step) / 7.0, 20.0 + f64::from(step) / 5.0);
        let [mut striped, mut round] = [0; 2].map(|_| Canvas::new(40, 40));
        blit(&mut striped, &mut stripes, &[pose(centre, size, 0.0, step % 2 == 0)]);
        assert!(
            striped.pixels().iter().all(|&pixel| pixel == 0 || difference(pixel, &[128; 3]) <= 1)
        );
        blit(&mut round, &mut disc, &[pose(centre, size, 0.0, true)]);
        let light: f64 = round.pixels().iter().map(|pixel| f64::from(pixel & 0xff) / 255.0).sum();
        let share = light / (std::f64::consts::PI * size * size / 4.0);
        assert!((share - 1.0).abs() < 0.07, "{size} at {centre}: {share}");
    }
}

/// Two cells of 4 by 2. Each pixel's red is 10 times its x, and its green 100 times its y.
fn numbered() -> Source {
    png("sprites/n.png", [8, 2], |x, y| [10 * x as u8, 100 * y as u8, 200, 255])
}

#[test]
fn options_choose_mirror_and_tint_a_part_for_a_drawing_a_body_and_a_pad() {
    for (options, top_left) in [
        ("cell = { 4, 2 }, frame = 2", [40, 0, 200]),
        ("rect = { 1, 0, 4, 2 }, flip_x = true", [40, 0, 200]),
        ("cell = { 4, 2 }, flip_y = true", [0, 100, 200]),
        ("cell = { 4, 2 }, frame = 2, color = '#80ff00'", [20, 0, 0]),
    ] {
        let worn = format!("{{ radius = 4, sprite = {{ 'n', smooth = false, {options} }} }}");
        let drawn = format!(
            "for _ = 1, 2 do draw.sprite('n', 0, 0, 8, 0, {{ smooth = false, {options} }}) end"
        );
        let (body, pad) = (format!("world.spawn({worn})"), format!("world.add_pad({worn})"));
        for (setup, draw) in [("", &*drawn), (&body, ""), (&pad, "")] {
            let game = game(setup, draw, [numbered()]);
            let mut restored = fixture::through_a_file(&game);
            let canvas = frame(&mut Renderer::default(), &mut restored);
            assert_eq!(pixel::channels(color_at(&canvas, -2.1, 0.1)), top_left, "{setup}{draw}");
        }
    }
}

#[test]
fn a_table_of_options_that_changes_between_calls_is_read_afresh() {
    let draw = "local options = { cell = { 4, 2 }, smooth = false }
        for i = 0, 3 do options.frame = i % 2 + 1 draw.sprite('n', 4 * i - 6, 0, 4, 0, options) end";
    let canvas = frame(&mut Renderer::default(), &mut game("", draw, [numbered()]));
    let reds = [-7.5, -3.5, 0.5, 4.5].map(|x| pixel::channels(color_at(&canvas, x, 0.0))[0]);
    assert_eq!(reds, [0, 40, 0, 40]);
}

#[test]
fn a_part_that_the_picture_lacks_and_too_much_drawing_are_each_said_once() {
    for (draw, words) in [
        (
            "draw.sprite('n', 0, 0, 1, 0, { cell = { 4, 2 }, frame = 3 })",
            "2 cells of 4 by 2, and no frame 3",
        ),
        ("draw.sprite('n', 0, 0, 1, 0, { rect = { 5, 0, 4, 2 } })", "8 by 2 pixels"),
        (
            "for _ = 1, 7000 do draw.sprite('n', 0, 0, 999, 0, { smooth = false }) end",
            "limit of 400",
        ),
    ] {
        let (mut renderer, mut game) = (Renderer::default(), game("", draw, [numbered()]));
        (0..2).for_each(|_| drop(frame(&mut renderer, &mut game)));
        let errors = renderer.take_errors();
        assert!(errors.len() == 1 && errors[0].contains(words), "{errors:?}");
    }
}

#[test]
fn fifty_thousand_sprites_leave_room_for_what_follows() {
    let draw = "draw.screen() for i = 1, 50000 do draw.sprite('sheet', i % 300, i % 199, 32) end
        draw.rect(0, 0, 300, 200, '#0000ff')";
    let (mut renderer, mut game) = (Renderer::default(), game("", draw, [sheet()]));
    assert_eq!(color_at(&frame(&mut renderer, &mut game), 0.0, 0.0), 0x0000ff);
    assert_eq!(renderer.take_errors(), [""; 0]);
}

#[test]
fn a_clip_holds_on_every_layer_until_it_is_lifted_or_its_hook_ends() {
    let rule = "return { draw = function() draw.rect(0, 0, 1, 1, '#0000ff') end }";
    let draw = "draw.clip(10, 20, 30, 40) draw.rect(-99, -99, 199, 199, '#ff0000')
        draw.screen() draw.sprite('sheet', 0, 0, 999, 0, { cell = { 7, 7 }, frame = 5, color = '#fff1' })
        draw.clip() draw.rect(200, 0, 20, 10, '#ff0000') draw.clip(0, 0, 1, 1)";
    let files = [sheet(), Source::new("rules/r.lua", "r.lua", rule)];
    let canvas = frame(&mut Renderer::default(), &mut game("world.add_rule('r')", draw, files));
    let (middle, area) = patch(&canvas, |[r, g, _]| r > 200 && g > 0);
    assert!(middle.distance(DVec2::new(-12.5, 6.0)) < 1e-6 && area == 12.0, "{middle} {area}");
    assert_eq!(patch(&canvas, |color| color == [255, 0, 0]).1, 2.0);
    assert_eq!(patch(&canvas, |color| color == [0, 0, 255]).1, 1.0);
}

#[test]
fn each_camera_shows_the_world_in_its_own_part_and_the_view_follows_at_once() {
    let draw = "draw.cameras({ { x = 100, span = 20 }, { x = -50, span = 5, viewport = { 0.5, 0, 0.5, 0.5 } } })
        local x1, y1, x2, y2 = draw.view()
        assert(x1 == -53.75 and x2 == 107.5 and y1 == -10 and y2 == 10, x1)
        draw.rect(0, -99, 999, 199, '#ff0000') draw.rect(-51, -1, 2, 2, '#0000ff')";
    let mut game = game("", draw, []);
    let canvas = frame(&mut Renderer::default(), &mut game);
    assert_eq!(game.faults(), []);
    for (color, middle, area) in [
        ([255, 0, 0], DVec2::new(-7.5, 0.0), 300.0),
        ([0, 0, 255], DVec2::new(7.5, 5.0), 16.0),
        ([0, 0, 0], DVec2::new(7.5, -5.0), 150.0),
    ] {
        let found = patch(&canvas, |other| other == color);
        assert!(found.0.distance(middle) < 1e-6 && found.1 == area, "{color:?}: {found:?}");
    }
}

#[test]
fn a_large_map_looks_the_same_pixel_by_pixel_as_tile_by_tile() {
    let cells = (0..1600).map(|i| if i % 40 < 20 && i / 40 < 10 { "5," } else { "0," });
    let map = format!(
        "<map width='40' height='40' tilewidth='7' tileheight='7'><tileset firstgid='1' tilewidth='7'
         tileheight='7'><image source='../sprites/sheet.png'/></tileset>
         <layer width='40' height='40'><data encoding='csv'>{}</data></layer></map>",
        String::from_iter(cells)
    );
    for tile in [0.1, 0.2, 0.3, 0.4] {
        let setup = format!("world.add_map('m', {{ tile = {tile}, x = -9, y = -8 }})");
        let files = [sheet(), Source::new("maps/m.tmx", "m.tmx", &map)];
        let canvas = frame(&mut Renderer::default(), &mut game(&setup, "", files));
        let (middle, area) = patch(&canvas, |color| color == [0, 255, 0]);
        assert!(middle.distance(DVec2::new(-9.0 + 10.0 * tile, -8.0 + 35.0 * tile)) < 1e-6);
        assert!((area - 200.0 * tile * tile).abs() < 1e-6, "{tile}: {area}");
    }
}
