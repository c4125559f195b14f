//! The animation in `docs/editor.md`.

use super::*;
use crate::render::Renderer;
use crate::ui::Button;
use crate::ui::tests::user::Film;

const YARD: &str = r##"return {
  version = 1,
  walls = {
    { closed = true, points = { -10, -6, 10, -6, 10, 6, -10, 6 } },
    { x1 = 1.5, y1 = -6, x2 = 1.5, y2 = 6, height = 1 },
  },
  pads = { { script = { "cup", fastest = 9 }, x = 7, y = 1, radius = 0.9, color = "#07090c", look = "plain" } },
  bodies = { { name = "ball", x = -8, y = -2, radius = 0.4, vx = 6, vy = 1.2, color = "#ffffff" } },
  fields = { "gravity" },
}"##;

impl Film<EditorScreen<LevelTools>> {
    /// Goes to the first of these pixels, and drags through the others.
    fn drag_through(&mut self, pixels: &[DVec2], seconds: f64) {
        self.glide(pixels[0], 0.6);
        self.ui.input(Input::Press(Button::Left));
        pixels[1..].iter().for_each(|&pixel| self.glide(pixel, seconds));
        self.ui.input(Input::Release(Button::Left));
        self.wait(0.3);
    }
}

#[test]
#[ignore = "writes target/editor.gif, for docs/images"]
fn make_the_editor_animation() {
    let folder = Folder::new("jump.lua", YARD);
    let mut screen = EditorScreen::<LevelTools>::on(&folder);
    screen.edit_mode.viewport.renderer = Renderer::smooth();
    screen.resize(1040, 560, 1.0);
    screen.tap(&["g"]);
    let pad = LevelTools::tools().position(|tool| tool.name == "Pad").unwrap();
    let pad_tool = screen.find(|action| *action == Command::Tool(pad).into()).centre();
    let dial = screen.find(|action| matches!(action, Action::Pull(_))).centre();
    let [first, second, third] =
        [-5.5, -2.8, -0.7].map(|x| screen.pixel_of(DVec2::new(x, 0.2 * x - 0.4)));

    let mut film = Film::new(screen, DVec2::new(330.0, 200.0));
    film.wait(0.4);
    film.drag_through(&[pad_tool], 0.0);
    film.drag_through(&[first], 0.0);
    film.drag_through(&[first + DVec2::X * 8.0, second], 1.0);
    film.drag_through(&[dial, dial + DVec2::Y * 11.0, dial], 0.7);
    film.drag_through(&[second, third], 1.0);
    film.wait(1.2);
    film.save("editor.gif");
}
