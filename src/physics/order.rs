//! The order of bodies that ties and sums follow: by state, then by name, never by index.

use std::cmp::Ordering;

use super::Body;

/// Compares two lists of numbers, first to last.
#[inline]
pub fn by_numbers<const N: usize>(a: [f64; N], b: [f64; N]) -> Ordering {
    let mut pairs = a.iter().zip(&b).map(|(a, b)| a.total_cmp(b));
    pairs.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// Only bodies that nothing tells apart are left to their ids.
pub fn by_state(a: &Body, b: &Body) -> Ordering {
    by_numbers(a.position.to_array(), b.position.to_array())
        .then_with(|| by_numbers(a.velocity.to_array(), b.velocity.to_array()))
        .then_with(|| by_numbers([a.mass, a.angle, a.spin], [b.mass, b.angle, b.spin]))
        .then_with(|| by_numbers(a.hull.size(), b.hull.size()))
        .then_with(|| (b.hull.is_sphere(), &a.name, a.id).cmp(&(a.hull.is_sphere(), &b.name, b.id)))
}

/// A sum that does not depend on the order of its terms.
pub fn sum(terms: impl Iterator<Item = f64>) -> f64 {
    let mut terms: Vec<f64> = terms.filter(|term| *term != 0.0).collect();
    terms.sort_unstable_by_key(|term| term.to_bits().rotate_left(1));
    terms.iter().fold(0.0, |sum, term| sum + term)
}
