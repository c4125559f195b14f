//! The part of a map that can be driven on, without the flaws that mapping leaves.

use super::files::{Map, Occupancy};
use super::grid::{Grid, NEIGHBOURS};
use glam::{DVec2, IVec2};

/// Something that stands alone is a false reading if it is no larger than this, in m² or in cells.
const SPECK: (f64, usize) = (0.012, 4);
/// In m²: a patch that was never seen, with no wall at its edge, is floor if it is no larger.
const UNSEEN_PATCH: f64 = 1.0;
/// An opening is a gap in a wall if it is narrower than this share of the road at the start, and
/// than this many metres.
const GAP: (f32, f64) = (0.3, 0.5);

pub struct Road {
    pub cells: Grid<bool>,
    /// How far each cell is from a wall, or 0 if it is off the road or too near one to drive on.
    pub clearance: Grid<f32>,
    /// A cell in the middle of the road, near the start.
    pub middle: IVec2,
}

impl Road {
    /// An error is the rest of a sentence that begins "the start".
    pub fn around(map: &Map, start: DVec2) -> Result<Self, &'static str> {
        let (free, start) = (without_specks(map), start.floor().as_ivec2());
        if !*free.get(start).ok_or("is off the map")? {
            return Err("is not on free space");
        }
        let mut clearance = free.depths(0.0);
        let uphill = |&at: &IVec2| {
            let higher =
                |other: &IVec2| clearance.get(*other).is_some_and(|&it| it > clearance[at]);
            let others = NEIGHBOURS.into_iter().map(|step| at + step).filter(higher);
            others.max_by(|a, b| clearance[*a].total_cmp(&clearance[*b]))
        };
        let middle = std::iter::successors(Some(start), uphill).last().unwrap_or(start);

        // The road is wherever a disc that is too large for the gaps can roll to.
        let radius = (GAP.0 * clearance[middle]).min((GAP.1 / 2.0 / map.resolution) as f32 + 1.0);
        let centres = clearance.map(|&depth| depth >= radius).patch_at(middle);
        let reach = centres.map(|&is_centre| !is_centre).depths(f32::INFINITY);
        let mut cells = free;
        for at in cells.places() {
            cells[at] &= reach[at] <= radius + 1.0;
            clearance[at] = if centres[at] { clearance[at] } else { 0.0 };
        }
        Ok(Self { cells: cells.patch_at(middle), clearance, middle })
    }
}

fn without_specks(map: &Map) -> Grid<bool> {
    let mut free = map.cells.map(|&cell| cell == Occupancy::Free);
    let area = |cells: usize| cells as f64 * map.resolution * map.resolution;
    for patch in free.map(|free| !free).patches() {
        let solid = patch.iter().filter(|&&at| map.cells[at] == Occupancy::Occupied).count();
        if (solid <= SPECK.1 || area(solid) <= SPECK.0) && area(patch.len() - solid) <= UNSEEN_PATCH
        {
            patch.into_iter().for_each(|at| free[at] = true);
        }
    }
    free
}
