//! What a game gives to whoever plays its sounds. None of it changes the game.

use super::{Game, Setup};
use crate::draw::CameraRequest;
use crate::geometry::Bounds;
use crate::message::{Cue, Fault};
use crate::script::{Bundle, recipe};
use crate::source::Sources;
use glam::DVec2;

/// In metres: the height of the view of a world with no camera and no walls.
const USUAL_SPAN: f64 = 40.0;
/// Sound takes the view to have this shape, so that it is the same in any window or none.
const VIEW_SHAPE: DVec2 = DVec2::new(16.0 / 9.0, 1.0);

impl Game {
    /// The sounds that scripts have asked for since this was last called.
    pub fn take_cues(&mut self) -> Vec<Cue> {
        self.api.cues.take()
    }

    /// Roughly the part of the world that the `draw` hooks last asked to show.
    pub fn in_view(&self) -> Bounds {
        let around = |centre, span: f64| Bounds::centred(centre, VIEW_SHAPE * span);
        let fit = |all: Bounds| around(all.centre(), (all.size() / VIEW_SHAPE).max_element());
        let shown = self.cameras.iter().map(|camera| match camera.request {
            CameraRequest::At { centre, span } | CameraRequest::Follow { centre, span, .. } => {
                around(centre, span)
            }
            CameraRequest::Fit(bounds) => fit(bounds),
        });
        shown.reduce(Bounds::union).unwrap_or_else(|| {
            let view = self.view();
            let walls = view.loose_walls().into_iter().chain([view.track_walls()]);
            let ends = walls
                .flat_map(|range| &view.world().walls()[range])
                .flat_map(|wall| [wall.a, wall.b]);
            let maps = view.maps().flat_map(|map| [map.bounds().min, map.bounds().max]);
            Bounds::around(ends.chain(maps)).map_or(around(DVec2::ZERO, USUAL_SPAN), fit)
        })
    }

    /// The direction of the world that the `draw` hooks last asked to have on the right.
    pub fn rightward(&self) -> DVec2 {
        DVec2::from_angle(self.cameras.first().map_or(0.0, |camera| camera.angle))
    }

    /// Shows the error of a sound, a sprite or a font with those of the scripts, until the next save.
    pub fn report_file(&self, fault: Fault) {
        self.code.report_unowned(fault);
    }

    /// The samples of the recipe at `path`. It runs in a Lua state of its own.
    pub fn render_recipe(sources: &Sources, path: &str, rate: u32) -> Result<Vec<f32>, Fault> {
        let game = Self::new(Setup::new(sources.clone(), ""));
        let game =
            game.map_err(|why| Bundle::gather(sources, path, 0).fault(1, why.to_string()))?;
        recipe::render(&game.code.loader, path, rate)
    }
}
