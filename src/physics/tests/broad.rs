//! The broad phase against trying all pairs.

use std::collections::BTreeSet;

use glam::DVec2;

use super::random::{Random, for_seeds};
use crate::physics::broad::{Disc, Neighbours};

/// Discs of one size or many: packed, in a line, or in clusters far apart.
fn scatter(random: &mut Random) -> Vec<(DVec2, f64)> {
    let (count, spread) = (random.pick(&[1, 5, 40, 400]), random.pick(&[1.0, 2.0, 100.0, 1e4]));
    let (origin, squash) =
        (random.point(1.0) * random.pick(&[0.0, 1e3, 1e7]), random.pick(&[1.0, 0.0]));
    let clusters = [DVec2::ZERO, random.point(1.0) * random.pick(&[10.0, 1e5])];
    let half = f64::from(count).sqrt() * random.pick(&[0.5, 3.0, 30.0]);
    let disc = |_| {
        let at = random.point(half) * DVec2::new(1.0, squash);
        (origin + random.pick(&clusters) + at, random.scale(0.3, 0.3 * spread))
    };
    (0..count).map(disc).collect()
}

fn touch(a: (DVec2, f64), b: (DVec2, f64)) -> bool {
    a.0.distance(b.0) <= a.1 + b.1
}

fn filed(discs: &[(DVec2, f64)], pairs: &mut Vec<[u32; 2]>) -> Neighbours {
    let mut neighbours = Neighbours::default();
    neighbours.begin(discs.len());
    for (body, &(centre, radius)) in discs.iter().enumerate() {
        neighbours.file(body, Disc::new(centre, radius), DVec2::ZERO);
    }
    neighbours.find_pairs(pairs, 1 << 30).unwrap();
    neighbours
}

#[test]
fn it_finds_the_pairs_that_trying_all_of_them_does() {
    for_seeds(200, |random| {
        let (discs, mut pairs) = (scatter(random), Vec::new());
        let neighbours = filed(&discs, &mut pairs);
        let found: BTreeSet<_> =
            pairs.iter().map(|&[a, b]| (a.max(b) as usize, a.min(b) as usize)).collect();
        assert!(found.iter().all(|(a, b)| a != b));
        for (a, b) in (0..discs.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let overlap = neighbours.disc(a).overlaps(neighbours.disc(b));
            assert_eq!(found.contains(&(a, b)), overlap);
            assert!(overlap || !touch(discs[a], discs[b]));
        }
    });
}

#[test]
fn it_finds_bodies_whose_paths_have_changed() {
    for_seeds(60, |random| {
        let mut discs = scatter(random);
        let (mut neighbours, mut found) = (filed(&discs, &mut Vec::new()), Vec::new());
        for _ in 0..400 {
            let body = random.below(discs.len());
            let (centre, radius) = &mut discs[body];
            *centre += random.direction() * *radius * random.scale(0.01, 10.0);
            *radius *= random.between(0.7, 1.4);
            neighbours.update(body, Disc::new(*centre, *radius));
            neighbours.search(body, |_| false, &mut found);
            for other in (0..discs.len()).filter(|&other| other != body) {
                assert!(found.contains(&(other as u32)) || !touch(discs[body], discs[other]));
            }
        }
    });
}
