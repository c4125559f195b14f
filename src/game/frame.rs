//! All that a renderer may know of a game, none of which it can change.

use super::Game;
use crate::draw::{DrawContext, DrawList};
use crate::script::WorldView;
use crate::source::Sources;

pub struct Frame<'a> {
    pub world: WorldView<'a>,
    /// What the `draw` hooks asked for.
    pub list: &'a DrawList,
    /// How far the frame lies from the previous tick (0) to the present one (1).
    pub fraction: f64,
    pub scene: String,
    /// For the sprites.
    pub sources: Sources,
    pub pixel_art: bool,
    /// `world.time`, by which tiles are animated.
    pub time: f64,
}

impl Game {
    pub fn frame<'a>(&'a self, list: &'a DrawList, fraction: f64) -> Frame<'a> {
        let (status, fraction) = (self.api.status(), self.shown_fraction(fraction));
        let (pixel_art, time) = (status.options.pixel_art, status.time());
        Frame {
            world: self.view(),
            list,
            fraction,
            scene: self.scene(),
            sources: self.sources(),
            pixel_art,
            time,
        }
    }

    pub(super) fn shown_fraction(&self, fraction: f64) -> f64 {
        if self.stood_still { 1.0 } else { fraction }
    }

    /// Runs the `draw` hooks, and lets `aim` point the camera where they ask. The hooks were told
    /// what was in view before that, so they run again if `aim` returns a new context.
    pub fn draw_aimed(
        &mut self,
        context: DrawContext,
        aim: impl FnOnce(&Frame, DrawContext) -> Option<DrawContext>,
    ) -> DrawList {
        let list = self.draw(context);
        let moved = aim(&self.frame(&list, context.fraction), context);
        moved.map_or(list, |context| self.draw(context))
    }
}
