//! CMA-ES: it samples from a normal distribution, and moves and reshapes that toward the best
//! samples. The constants are those of Hansen, "The CMA Evolution Strategy: A Tutorial" (2016). The
//! covariance is factored by Cholesky's method, so no eigenvectors are needed.

use std::f64::consts::TAU;

type Vector = Vec<f64>;
type Matrix = Vec<Vector>;

/// The first standard deviation, as a share of each range.
const FIRST_STEP: f64 = 0.25;
/// Once no axis has a standard deviation over this, the search starts again from elsewhere.
const CONVERGED: f64 = 2e-4;
const SMALLEST_POPULATION: usize = 8;
/// Keeps the covariance positive definite when an axis has collapsed onto a bound.
const LEAST_VARIANCE: f64 = 1e-14;

/// A search for the least cost in the unit cube.
pub struct Cma {
    mean: Vector,
    step: f64,
    covariance: Matrix,
    /// The evolution paths: Hansen's p_c for the covariance, and p_σ for the step size.
    path: Vector,
    step_path: Vector,
    generations: i32,
    random: Random,
}

impl Cma {
    pub fn new(start: Vector, seed: u64) -> Self {
        Self::around(start, Random { seed, count: 0 })
    }

    fn around(mean: Vector, random: Random) -> Self {
        let n = mean.len();
        let covariance = (0..n).map(|i| (0..n).map(|j| f64::from(i == j)).collect()).collect();
        let (path, step_path) = (vec![0.0; n], vec![0.0; n]);
        Self { mean, step: FIRST_STEP, covariance, path, step_path, generations: 0, random }
    }

    /// The next generation. Points that fall outside the cube are moved onto its faces.
    pub fn ask(&mut self) -> Matrix {
        let factor = cholesky(&self.covariance);
        let size =
            (4 + (3.0 * libm::log(self.mean.len() as f64)) as usize).max(SMALLEST_POPULATION);
        let sample = |_| {
            let normal: Vector = self.mean.iter().map(|_| self.random.normal()).collect();
            let axes = self.mean.iter().zip(&factor);
            axes.map(|(mean, row)| (mean + self.step * dot(row, &normal)).clamp(0.0, 1.0)).collect()
        };
        (0..size).map(sample).collect()
    }

    /// Learns from a generation, given from the least cost to the greatest.
    pub fn tell(&mut self, ranked: &[Vector]) {
        let n = self.mean.len();
        let weights = weights(ranked.len());
        let rates = Rates::new(n as f64, 1.0 / dot(&weights, &weights));
        let scaled = |point: &Vector| -> Vector {
            point.iter().zip(&self.mean).map(|(x, mean)| (x - mean) / self.step).collect()
        };
        let best: Matrix = ranked[..weights.len()].iter().map(scaled).collect();
        let weighted = |of: &dyn Fn(&Vector) -> f64| -> f64 {
            best.iter().zip(&weights).map(|(point, weight)| weight * of(point)).sum()
        };
        let shift: Vector = (0..n).map(|i| weighted(&|point| point[i])).collect();
        self.mean.iter_mut().zip(&shift).for_each(|(mean, shift)| *mean += self.step * shift);

        self.generations += 1;
        let whitened = solve(&cholesky(&self.covariance), &shift);
        rates.accumulate(&mut self.step_path, &whitened, rates.step_path, true);
        let stride = dot(&self.step_path, &self.step_path).sqrt() / rates.usual_length;
        // While the step is growing fast, the covariance must not grow too.
        let warmth = 1.0 - libm::pow(1.0 - rates.step_path, f64::from(2 * self.generations));
        let steady = stride / warmth.sqrt() < 1.4 + 2.0 / (n as f64 + 1.0);
        rates.accumulate(&mut self.path, &shift, rates.path, steady);

        let missed = if steady { 0.0 } else { rates.path * (2.0 - rates.path) };
        let kept = 1.0 - rates.rank_one * (1.0 - missed) - rates.rank_many;
        for (i, row) in self.covariance.iter_mut().enumerate() {
            for (j, cell) in row.iter_mut().enumerate() {
                *cell = kept * *cell
                    + rates.rank_one * self.path[i] * self.path[j]
                    + rates.rank_many * weighted(&|point| point[i] * point[j]);
            }
        }
        self.step *= libm::exp((rates.step_path / rates.damping * (stride - 1.0)).min(1.0));

        let widest = (0..n).map(|i| self.covariance[i][i]).fold(0.0, f64::max).sqrt();
        if self.step * widest < CONVERGED {
            let mean = (0..n).map(|_| self.random.uniform()).collect();
            *self = Self::around(mean, self.random);
        }
    }
}

/// How quickly each part of the distribution learns.
struct Rates {
    /// The effective number of parents.
    parents: f64,
    path: f64,
    step_path: f64,
    damping: f64,
    rank_one: f64,
    rank_many: f64,
    /// The expected length of a standard normal vector.
    usual_length: f64,
}

impl Rates {
    fn new(n: f64, parents: f64) -> Self {
        let step_path = (parents + 2.0) / (n + parents + 5.0);
        let rank_one = 2.0 / ((n + 1.3) * (n + 1.3) + parents);
        let rank_many = 2.0 * (parents - 2.0 + 1.0 / parents) / ((n + 2.0) * (n + 2.0) + parents);
        Self {
            parents,
            path: (4.0 + parents / n) / (n + 4.0 + 2.0 * parents / n),
            step_path,
            damping: 1.0 + step_path + 2.0 * (((parents - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0),
            rank_one,
            rank_many: rank_many.min(1.0 - rank_one),
            usual_length: n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n)),
        }
    }

    /// Fades `path` at `rate`, and adds `shift` to it if that `counts`.
    fn accumulate(&self, path: &mut [f64], shift: &[f64], rate: f64, counts: bool) {
        let gain = if counts { (rate * (2.0 - rate) * self.parents).sqrt() } else { 0.0 };
        path.iter_mut().zip(shift).for_each(|(old, new)| *old = (1.0 - rate) * *old + gain * new);
    }
}

/// For the better half of a generation. They add up to 1.
fn weights(size: usize) -> Vector {
    let raw = |rank| libm::log((size as f64 + 1.0) / 2.0) - libm::log(rank as f64);
    let total: f64 = (1..=size / 2).map(raw).sum();
    (1..=size / 2).map(|rank| raw(rank) / total).collect()
}

/// The longer slice is cut to the shorter, which `solve` relies on.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The rows of the lower triangle whose product with its transpose is `matrix`.
fn cholesky(matrix: &Matrix) -> Matrix {
    let mut lower = Matrix::new();
    for (i, given) in matrix.iter().enumerate() {
        let mut row = solve(&lower, given);
        row.push((given[i] - dot(&row, &row)).max(LEAST_VARIANCE).sqrt());
        lower.push(row);
    }
    lower
}

/// The vector that the triangle `lower` turns into `target`.
fn solve(lower: &Matrix, target: &[f64]) -> Vector {
    let mut answer = Vector::new();
    for (i, row) in lower.iter().enumerate() {
        answer.push((target[i] - dot(row, &answer)) / row[i]);
    }
    answer
}

#[derive(Clone, Copy)]
struct Random {
    seed: u64,
    count: u64,
}

impl Random {
    /// Over 0, and up to 1.
    fn uniform(&mut self) -> f64 {
        self.count += 1;
        let bits = xxhash_rust::xxh3::xxh3_64_with_seed(&self.count.to_le_bytes(), self.seed);
        ((bits >> 11) + 1) as f64 / (1u64 << 53) as f64
    }

    fn normal(&mut self) -> f64 {
        (-2.0 * libm::log(self.uniform())).sqrt() * libm::cos(TAU * self.uniform())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_finds(want: &[f64], generations: usize, cost: impl Fn(&[f64]) -> f64) {
        for seed in 0..5 {
            let (mut search, mut best) =
                (Cma::new(vec![0.1; want.len()], seed), vec![0.1; want.len()]);
            for _ in 0..generations {
                let mut points = search.ask();
                points.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
                best = if cost(&points[0]) < cost(&best) { points[0].clone() } else { best };
                search.tell(&points);
            }
            assert!(best.iter().zip(want).all(|(a, b)| (a - b).abs() < 5e-3), "{seed}: {best:?}");
        }
    }

    #[test]
    fn it_follows_rosenbrocks_curved_valley_to_its_minimum() {
        assert_finds(&[0.75; 3], 250, |point| {
            let x: Vector = point.iter().map(|share| 4.0 * share - 2.0).collect();
            x.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)).sum()
        });
    }

    #[test]
    fn it_finds_a_minimum_on_a_bound() {
        assert_finds(&[1.0, 0.3], 40, |x| (x[1] - 0.3).powi(2) - x[0]);
    }
}
