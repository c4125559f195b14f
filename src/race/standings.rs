//! A championship's table.

use super::entries::Entry;
use super::results::Race;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Standing {
    pub position: usize,
    pub controller: String,
    pub name: String,
    pub entry: usize,
    /// For each finish: one, and one more for each entry beaten.
    pub points: usize,
    pub wins: usize,
    pub finishes: usize,
    /// Summed over the races that it finished.
    pub time: f64,
    pub wall_hits: u64,
    pub car_hits: u64,
}

/// By points, then wins, then finishes, then time.
pub fn standings(entries: &[Entry], races: &[Race]) -> Vec<Standing> {
    let mut table: Vec<Standing> =
        entries.iter().zip(1..).map(|(entry, number)| total(entry, number, races)).collect();
    let merit = |standing: &Standing| (standing.points, standing.wins, standing.finishes);
    table.sort_by(|a, b| merit(b).cmp(&merit(a)).then(a.time.total_cmp(&b.time)));
    table.iter_mut().zip(1..).for_each(|(standing, position)| standing.position = position);
    table
}

fn total(entry: &Entry, number: usize, races: &[Race]) -> Standing {
    let (controller, name) = (entry.controller.clone(), entry.name.clone());
    let mut sum = Standing { controller, name, entry: number, ..Standing::default() };
    for race in races {
        let Some(placing) = race.results.iter().find(|p| p.entry == number) else { continue };
        sum.wall_hits += placing.wall_hits;
        sum.car_hits += placing.car_hits;
        if let Some(time) = placing.time {
            sum.points += race.results.len() + 1 - placing.position;
            sum.wins += usize::from(placing.position == 1);
            sum.finishes += 1;
            sum.time += time;
        }
    }
    sum
}
