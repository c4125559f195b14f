//! Two stretches that run side by side and overlap share the ground between them.
//!
//! Left alone they would merge into one road with two-way traffic and a short cut. Narrowing both
//! leaves room for a wall. Stretches that cross must stay open, and are not touched.

use glam::DVec2;

use super::search::Search;
use super::{Station, TrackError, ends, foot};
use crate::geometry::{Bounds, BoundsTree};

/// Two places are on different stretches when the way by road is this many times the way across.
/// The two ends of a half circle, at π/2, are not.
pub const DETOUR: f64 = 3.0;
/// The strip left between two stretches, as a share of their widths.
const VERGE: f64 = 0.05;
/// Centre lines nearer than this share of the two widths are one road used twice.
const SHARED_ROAD: f64 = 0.25;
/// Halvings in the search for a width; they leave a millionth of it in doubt.
const HALVINGS: u32 = 20;

/// What other stretches mean for one station.
#[derive(Clone, Copy)]
struct Claim {
    crowded: bool,
    crossing: bool,
    left: f64,
    right: f64,
}

pub fn share_overlaps(
    stations: &mut [Station],
    length: f64,
    tree: &BoundsTree,
) -> Result<(), TrackError> {
    let mut search = Search::new(tree, stations.len());
    let mut claims = Vec::with_capacity(stations.len());
    for (i, station) in stations.iter().enumerate() {
        let reach = 2.0 * (station.left + station.right);
        let near = search.touching(Bounds::around_or_empty([station.centre]).grown(reach))?;
        claims.push(claim(stations, i, near, length));
    }
    spread_crossings(&mut claims);
    for (station, claim) in stations.iter_mut().zip(claims).filter(|(_, claim)| !claim.crossing) {
        (station.left, station.right) = (claim.left, claim.right);
    }
    Ok(())
}

fn claim(stations: &[Station], index: usize, near: &[usize], length: f64) -> Claim {
    let [here, next] = ends(stations, index);
    let mut claim = Claim { crowded: false, crossing: false, left: here.left, right: here.right };
    for &segment in near {
        let [a, b] = ends(stations, segment);
        let t = foot(a.centre, b.centre, here.centre);
        let across = here.centre.distance(a.centre.lerp(b.centre, t));
        let along = (a.distance + t * a.centre.distance(b.centre) - here.distance).abs();
        let along = along.min(length - along);
        if along <= (DETOUR * across).max(here.left + here.right) {
            continue;
        }
        let on_its_left = a.normal.dot(here.centre - a.centre) > 0.0;
        let theirs = if on_its_left { a.left.max(b.left) } else { a.right.max(b.right) };
        let both = here.left.max(here.right) + theirs;
        let crossing =
            across < SHARED_ROAD * both || cross([here.centre, next.centre], [a.centre, b.centre]);
        claim.crossing |= crossing;
        if crossing || across < both * (1.0 + VERGE) {
            claim.crowded = true;
            let share = |edge| fair_share(here.centre, edge, [a.centre, b.centre], theirs);
            claim.left = claim.left.min(here.left * share(here.left_edge()));
            claim.right = claim.right.min(here.right * share(here.right_edge()));
        }
    }
    claim
}

/// How much of the way from `centre` to `edge` can be kept if the other stretch, `theirs` wide
/// on this side, gives up the same proportion.
fn fair_share(centre: DVec2, edge: DVec2, [a, b]: [DVec2; 2], theirs: f64) -> f64 {
    let clear = |share: f64| {
        let point = centre.lerp(edge, share);
        point.distance(a.lerp(b, foot(a, b, point))) >= theirs * (share + VERGE)
    };
    if clear(1.0) {
        return 1.0;
    }
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..HALVINGS {
        let middle = (low + high) / 2.0;
        if clear(middle) { low = middle } else { high = middle }
    }
    low
}

fn cross([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    let straddles = |from: DVec2, to: DVec2, p: DVec2, q: DVec2| {
        (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) < 0.0
    };
    straddles(a, b, c, d) && straddles(c, d, a, b)
}

/// A crossing takes in the whole run of crowded stations around it, which may span the start.
fn spread_crossings(claims: &mut [Claim]) {
    let count = claims.len();
    let mut spreading = false;
    for i in (0..2 * count).chain((0..2 * count).rev()) {
        let claim = &mut claims[i % count];
        spreading = claim.crowded && (spreading || claim.crossing);
        claim.crossing = spreading;
    }
}
