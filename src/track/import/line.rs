//! Measuring, cleaning and smoothing a line of points. A closed line repeats its first point.

use glam::DVec2;

/// A line of fewer points than this is a drawing, whose corners are not noise.
const FEWEST_NOISY: usize = 30;
/// The most points in a row that can be one glitch.
const LONGEST_SPIKE: usize = 3;

pub fn length(points: &[DVec2]) -> f64 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// Whether all of `points` are within `margin` of one straight line.
pub fn is_straight(points: &[DVec2], margin: f64) -> bool {
    let furthest = |from: DVec2| {
        let by_distance = |a: &&DVec2, b: &&DVec2| a.distance(from).total_cmp(&b.distance(from));
        *points.iter().max_by(by_distance).unwrap_or(&from)
    };
    let one_end = furthest(points[0]);
    let along = (furthest(one_end) - one_end).normalize_or_zero();
    points.iter().all(|&point| along.perp_dot(point - one_end).abs() <= margin)
}

/// `points` without those that leap off the road and straight back, as a receiver's glitches do.
pub fn without_spikes(points: Vec<DVec2>, width: f64) -> Vec<DVec2> {
    if points.len() < FEWEST_NOISY {
        return points;
    }
    let (mut kept, mut rest) = (vec![points[0]], &points[1..]);
    while let [next, ..] = rest {
        let last = kept[kept.len() - 1];
        let returns_after = |count: &usize| {
            rest.get(*count).is_some_and(|&back| {
                let far = width.max(2.0 * last.distance(back));
                rest[..*count].iter().all(|p| p.distance(last).min(p.distance(back)) > far)
            })
        };
        let spike = (1..=LONGEST_SPIKE).find(returns_after);
        kept.extend(spike.is_none().then_some(*next));
        rest = &rest[spike.unwrap_or(1)..];
    }
    kept
}

/// The standard deviation of the points' errors across the line, roughly.
/// Points that are closer together than their errors hide those, so it is also measured on every
/// second point, every fourth and so on, while those are within `width` of each other.
pub fn noise(points: &[DVec2], width: f64) -> f64 {
    let halved = |points: &Vec<DVec2>| {
        let half: Vec<DVec2> = points.iter().copied().step_by(2).collect();
        (half.len() >= FEWEST_NOISY && !is_sparse(&half, width)).then_some(half)
    };
    let sets = std::iter::successors(Some(points.to_vec()), halved);
    sets.map(|points| roughness(&points)).fold(0.0, f64::max)
}

/// Whether the points are more than `width` apart, on average.
pub fn is_sparse(points: &[DVec2], width: f64) -> bool {
    length(points) > width * points.len() as f64
}

fn roughness(points: &[DVec2]) -> f64 {
    /// The median of the changes below, for evenly spaced points with normal errors of 1.
    const MEDIAN_CHANGE: f64 = 1.5;
    if points.len() < FEWEST_NOISY {
        return 0.0;
    }
    // In a smooth bend, each point is about as far off its neighbours' chord as the one before.
    let off_chord = |p: &[DVec2]| (p[2] - p[0]).normalize_or_zero().perp_dot(p[1] - p[0]);
    let mut changes: Vec<f64> =
        points.windows(4).map(|p| (off_chord(p) - off_chord(&p[1..])).abs()).collect();
    let middle = changes.len() / 2;
    *changes.select_nth_unstable_by(middle, f64::total_cmp).1 / MEDIAN_CHANGE
}

/// `points`, with each run that stays within `radius` of its mean replaced by that mean. So a
/// standstill is one point, and jitter adds no length.
pub fn merged(points: &[DVec2], radius: f64) -> Vec<DVec2> {
    let mut runs: Vec<(DVec2, f64)> = Vec::new();
    for (at, &point) in points.iter().enumerate() {
        // One point outside does not end a run, if the next is inside again.
        let holds = |mean: DVec2| points[at..].iter().take(2).any(|p| p.distance(mean) <= radius);
        match runs.last_mut() {
            Some((mean, count)) if holds(*mean) => {
                *count += 1.0;
                *mean += (point - *mean) / *count;
            }
            _ => runs.push((point, 1.0)),
        }
    }
    runs.into_iter().map(|(mean, _)| mean).collect()
}

/// Evenly spaced points from one end of the line to the other, at most `step` apart.
pub fn resampled(points: &[DVec2], step: f64) -> Vec<DVec2> {
    let total = length(points);
    let count = (total / step).ceil().max(1.0);
    let (mut even, mut behind) = (vec![points[0]], 0.0);
    for pair in points.windows(2) {
        let span = pair[0].distance(pair[1]);
        while let due = total * even.len() as f64 / count
            && (even.len() as f64) < count
            && due < behind + span
        {
            even.push(pair[0].lerp(pair[1], (due - behind) / span));
        }
        behind += span;
    }
    even.extend(points.last());
    even
}

/// Points about `step` apart on the `closed` line, once a Gaussian of deviation `reach` has
/// smoothed it. Smoothing pulls bends inward, so what it took is smoothed too and given back.
pub fn smoothed(closed: &[DVec2], reach: f64, step: f64) -> Vec<DVec2> {
    let mut ring = resampled(closed, step);
    ring.pop();
    let once = blurred(&ring, reach / step);
    let taken: Vec<DVec2> = ring.iter().zip(&once).map(|(raw, smooth)| raw - smooth).collect();
    once.iter().zip(blurred(&taken, reach / step)).map(|(smooth, back)| smooth + back).collect()
}

/// `deviation` is in points.
fn blurred(ring: &[DVec2], deviation: f64) -> Vec<DVec2> {
    let (count, side) = (ring.len() as isize, (3.0 * deviation).ceil() as isize);
    let weight = |offset: isize| libm::exp(-0.5 * (offset as f64 / deviation).powi(2));
    let weights: Vec<(isize, f64)> = (-side..=side).map(|at| (at, weight(at))).collect();
    let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
    let around = |at: isize| {
        let near = |&(offset, weight): &(isize, f64)| {
            ring[(at + offset).rem_euclid(count) as usize] * weight
        };
        weights.iter().map(near).sum::<DVec2>() / total
    };
    (0..count).map(around).collect()
}
