//! The commonest contacts of a pile, taken up quickly as a tick begins: two spheres, or two prisms at
//! one height that still lie on the same face.

use glam::{DVec2, DVec3};

use super::island::{Constraint, Island};
use crate::physics::ids::MoverId;
use crate::physics::prefetch::{AHEAD, prefetch};
use crate::physics::shape::{Footing, Placed};
use crate::physics::solver::Jacobian;
use crate::physics::step::newcomers::pile_reach;
use crate::physics::step::tick::Tick;
use crate::physics::tolerances::OVERLAP;

/// All that is read of a body, in one place.
struct Shape<'a> {
    placed: Placed<'a>,
    z: f64,
    scale: f64,
    slack: f64,
    roam: f64,
    sphere: bool,
    /// It has one part and no belt, and is neither slender nor a fixture.
    plain: bool,
}

/// Gives the island those of `contacts` that are of these kinds, and lists the `others`.
pub fn add_contacts(island: &mut Island, tick: &Tick, contacts: &[u32], others: &mut Vec<u32>) {
    let shape_of = |id: MoverId| {
        // Movers were made in the order of the contacts, so the next few are about to be met.
        let coming = MoverId((id.index() + AHEAD).min(tick.movers.len() - 1) as u32);
        prefetch(&tick.body(coming).hull);
        let mover = &tick.movers[id];
        let hull = &tick.body(id).hull;
        let scale = hull.scale();
        Shape {
            placed: tick.placed(id, 0),
            z: mover.flight.position.z,
            scale,
            slack: mover.slack,
            roam: mover.speed() * tick.dt,
            sphere: mover.sphere,
            plain: !(mover.compound
                | mover.belted
                | mover.is_fixture()
                | (scale > hull.half_width())),
        }
    };
    // Beside the solver's bodies, but for the first, which is the ground.
    let mut shapes: Vec<Shape> = Vec::with_capacity(contacts.len().min(tick.movers.len()));
    others.clear();
    for &contact in contacts {
        let pair = tick.contacts.pairs[contact as usize];
        if pair.wall().is_some() {
            others.push(contact);
            continue;
        }
        let bodies = [island.body(tick, pair.a), island.body(tick, pair.b)];
        while let Some(origin) = island.solver.origins.get(shapes.len() + 1) {
            shapes.push(shape_of(origin.id));
        }
        let (a, b) = (&shapes[bodies[0] as usize - 1], &shapes[bodies[1] as usize - 1]);
        let size = if a.scale < b.scale { a.scale } else { b.scale };
        let reach = pile_reach(size, a.roam + b.roam);
        let found = if !(a.plain & b.plain) {
            None
        } else if a.sphere & b.sphere {
            of_spheres(a, b)
        } else {
            of_prisms(a, b, tick, contact, size)
        };
        let Some(Geometry { normal, points, gaps, count }) =
            found.filter(|found| (found.gaps[0] <= reach) | (found.gaps[1] <= reach))
        else {
            others.push(contact);
            continue;
        };
        let levers = |point: DVec2| [point - (a.placed.centre - b.placed.centre), point];
        let arms =
            |point| if count == 1 { [0.0; 2] } else { Jacobian::at(normal, levers(point)).arms };
        island.push(
            Constraint {
                pair,
                bodies,
                contact,
                first_row: 0,
                points: count,
                normal,
                arms: [arms(points[0]), arms(points[1])],
                gaps,
                levers: levers(points[usize::from(gaps[1] < gaps[0])]),
                patch_radius: 0.0,
                slack: if a.slack > b.slack { a.slack } else { b.slack },
                size,
                belt_speed: 0.0,
                firm: false,
            },
            &tick.contacts.list,
        );
    }
}

struct Geometry {
    normal: DVec3,
    /// From the centre of the second body.
    points: [DVec2; 2],
    gaps: [f64; 2],
    count: u8,
}

#[inline(always)]
fn of_spheres(a: &Shape, b: &Shape) -> Option<Geometry> {
    let offset = (a.placed.centre - b.placed.centre).extend(a.z - b.z);
    let distance = offset.length();
    let (normal, gap) = (offset * distance.recip(), distance - (a.scale + b.scale));
    let point = (normal * (b.scale + 0.5 * gap)).truncate();
    (distance > b.scale).then_some(Geometry {
        normal,
        points: [point; 2],
        gaps: [gap; 2],
        count: 1,
    })
}

#[inline(always)]
fn of_prisms(a: &Shape, b: &Shape, tick: &Tick, contact: u32, size: f64) -> Option<Geometry> {
    let face = tick.contacts.list[contact as usize]
        .face
        .filter(|_| (a.z == b.z) & !(a.sphere | b.sphere))?;
    let (host, guest) =
        if face.of_partner { (&b.placed, &a.placed) } else { (&a.placed, &b.placed) };
    let Footing { outward, points, gaps } =
        Footing::on(host, face.index.into(), guest, OVERLAP * size)?;
    // Points are in order along the normal toward `a`, whichever is the host.
    let (first, side) = if face.of_partner { (0, 1.0) } else { (1, -1.0) };
    let shift = host.centre - b.placed.centre;
    Some(Geometry {
        normal: (outward * side).extend(0.0),
        points: [points[first] + shift, points[1 - first] + shift],
        gaps: [gaps[first], gaps[1 - first]],
        count: 2,
    })
}
