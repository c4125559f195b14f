//! The preview of a jump, as a player sees it. The same steps make the README's animation.

use super::user::Film;
use super::*;
use crate::render::palette::ACCENT;

/// A car at 15 m/s on the start straight, which meets a pad of 8 m/s at x = -10.
const JUMP: &str = r##"
local jump = {}
function jump.setup(self)
  world.use_track("harbour")
  world.add_field("gravity")
  world.add_pad({ script = { "jump", speed = 8 }, x = -8, y = -1, radius = 2 })
  world.spawn({
    length = 4.5, width = 1.9, height = 1.2, x = -29, y = -1, vx = 15, color = "#f2555a",
  })
end
function jump.draw(self) draw.camera({ x = 5, y = -2, span = 44 }) end
return jump
"##;

/// A window of 960 by 540 with the tuning panel open.
fn jump() -> GameScreen {
    let mut setup = fixture::shipped("jump");
    setup.sources.stack(Source::new("scenes/jump.lua", "jump.lua", JUMP));
    let mut ui = open(setup);
    ui.resize(960, 540, 1.0);
    ui.tap(&["f2"]);
    ui
}

#[test]
fn the_landing_mark_is_drawn_where_the_formula_says_for_each_gravity() {
    let mut ui = jump();
    ui.frames(60);
    ui.tap(&["space"]);
    let groove = ui.find(is_gravity);
    let landing = |gravity: f64| DVec2::new(-10.0 + 15.0 * 2.0 * 8.0 / gravity, -1.0);
    for gravity in [7.0, 20.0, 10.0] {
        ui.click_at(along(groove, 0.5 + gravity / 100.0));
        ui.live.settle();
        let view = ui.projection();
        let pixels = ui.paint().pixels();
        for other in [7.0, 20.0, 10.0] {
            let at = view.screen(landing(other));
            let [_, r, g, b] = pixels[at.y as usize * 960 + at.x as usize].to_be_bytes();
            assert_eq!([r, g, b] == [ACCENT.r, ACCENT.g, ACCENT.b], other == gravity);
        }
    }
}

#[test]
#[ignore = "writes target/preview.gif, for docs/images"]
fn make_the_preview_animation() {
    let mut ui = jump();
    ui.renderer = Renderer::smooth();
    let groove = ui.find(is_gravity);
    let knob = |gravity: f64| along(groove, 0.5 + gravity / 100.0);
    let mut film = Film::new(ui, DVec2::new(520.0, 140.0));
    film.wait(0.95);
    film.ui.tap(&["space"]);
    film.glide(knob(9.81), 1.2);
    film.ui.input(Input::Press(Button::Left));
    film.glide(knob(26.0), 1.5);
    film.wait(0.4);
    film.glide(knob(6.5), 2.0);
    film.ui.input(Input::Release(Button::Left));
    film.wait(0.9);
    film.ui.tap(&["space"]);
    film.wait(3.3);
    film.save("preview.gif");
}
