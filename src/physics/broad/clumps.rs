//! Bounds the number of pairs when a script puts a great many bodies in one place.

use crate::physics::{Body, World, order};

/// No more than this many overlapping bodies in a cell of their own size collide in one tick. It
/// is the most that fit there without overlap, and it keeps the pairs of a clump linear in number.
const CLUMP_DEPTH: usize = 8;

/// The bodies that may overlap deeply as a tick begins. Each list is of indices, in order.
pub struct Clumps {
    pub suspects: Vec<usize>,
    /// Those that must wait for the ones before them to part. They meet walls, pads and the ground
    /// as usual. The choice rests on the bodies' state alone.
    pub waiting: Vec<usize>,
}

impl Clumps {
    /// Takes the suspects from the world's memory.
    pub fn find(world: &mut World) -> Self {
        let mut ids = std::mem::take(&mut world.0.memory.suspects);
        ids.sort_unstable();
        ids.dedup();
        let bodies = world.bodies();
        let indices = ids.into_iter().filter_map(|id| world.index_of(id));
        let suspects: Vec<usize> = indices.filter(|&index| !bodies[index].removed).collect();

        let mut cells: Vec<_> =
            suspects.iter().map(|&index| (cell(&bodies[index]), index)).collect();
        cells.sort_unstable();
        let mut waiting = Vec::new();
        for clump in cells.chunk_by_mut(|a, b| a.0 == b.0).filter(|clump| clump.len() > CLUMP_DEPTH)
        {
            clump.select_nth_unstable_by(CLUMP_DEPTH, |a, b| {
                order::by_state(&bodies[a.1], &bodies[b.1])
            });
            waiting.extend(clump[CLUMP_DEPTH..].iter().map(|(_, index)| index));
        }
        waiting.sort_unstable();
        suspects.iter().for_each(|&index| _ = world.0.disturb(index));
        Clumps { suspects, waiting }
    }
}

/// A cube no wider than the body, among cubes for bodies of its size.
fn cell(body: &Body) -> [i64; 4] {
    let scale = libm::ilogb(body.hull.height().min(2.0 * body.hull.half_width()));
    let place = (body.position * libm::scalbn(1.0, -scale)).floor();
    [scale.into(), place.x as i64, place.y as i64, place.z as i64]
}
