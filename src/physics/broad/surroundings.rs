//! Which walls and pads are near a body.

use std::sync::Arc;

use super::disc::Disc;
use crate::geometry::{Bounds, BoundsTree};
use crate::physics::prefetch::prefetch_at;
use crate::physics::wall::Walls;
use crate::physics::{Pad, World};

/// A search looks at most this many times as far as it must, to find room for later ticks.
const MAX_LOOKAHEAD: f32 = 64.0;

/// The walls and pads that a search found, by index.
#[derive(Default)]
pub struct Nearby {
    pub walls: Vec<usize>,
    pub pads: Vec<usize>,
}

/// Each search leaves its body a disc known to be clear. Until the body reaches the edge of that,
/// the walls and pads cost it one comparison a tick, however many there are.
#[derive(Default)]
pub struct Surroundings {
    walls: Arc<Walls>,
    /// Those that ride on no body, each with its index.
    pads: Vec<(usize, Pad)>,
    pad_tree: BoundsTree,
    /// By body; but a clear disc is clear whichever body comes to have it.
    clear: Vec<Disc>,
}

impl Surroundings {
    /// Takes in the world's walls and pads, and says whether they have changed.
    pub fn update(&mut self, world: &World) -> bool {
        let fixed_pads = || world.pads().iter().enumerate().filter(|(_, pad)| pad.mount.is_none());
        let changed = !Arc::ptr_eq(&self.walls, &world.0.walls)
            || !self.pads.iter().map(|(index, pad)| (*index, pad)).eq(fixed_pads());
        if changed {
            self.walls = Arc::clone(&world.0.walls);
            self.pads = fixed_pads().map(|(index, pad)| (index, pad.clone())).collect();
            self.pad_tree =
                BoundsTree::new(self.pads.iter().map(|(_, p)| Bounds::of_disc(p.centre, p.radius)));
            self.clear.clear();
        }
        self.clear.resize(world.bodies().len(), Disc::default());
        changed
    }

    #[inline]
    pub fn is_clear(&self, body: usize, disc: Disc) -> bool {
        self.clear[body].holds(disc)
    }

    #[inline]
    pub fn prefetch(&self, body: usize) {
        prefetch_at(&self.clear, body);
    }

    /// Lists the walls and pads that reach into a body's disc.
    #[inline]
    pub fn search(&mut self, body: usize, disc: Disc, nearby: &mut Nearby) {
        nearby.walls.clear();
        nearby.pads.clear();
        if !self.is_clear(body, disc) {
            self.search_trees(body, disc, nearby);
        }
    }

    fn search_trees(&mut self, body: usize, disc: Disc, nearby: &mut Nearby) {
        let lookahead = (2.0 * self.clear[body].radius).min(MAX_LOOKAHEAD * disc.radius);
        let (centre, radius) = (disc.centre(), f64::from(disc.radius));
        let mut room = radius + f64::from(lookahead);
        let area = Bounds::of_disc(centre, room);
        let mut note = |distance: f64, index, list: &mut Vec<usize>| {
            room = room.min(distance);
            if distance <= radius {
                list.push(index);
            }
        };
        self.walls.tree().search(area, |index| {
            note(self.walls.list[index].nearest(centre).distance(centre), index, &mut nearby.walls);
        });
        self.pad_tree.search(area, |place| {
            let (index, ref pad) = self.pads[place];
            note(pad.centre.distance(centre) - pad.radius, index, &mut nearby.pads);
        });
        self.clear[body] = Disc { radius: (room.max(0.0) as f32).next_down(), ..disc };
    }
}
