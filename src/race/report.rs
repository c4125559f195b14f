//! Results as tables for a terminal.

use super::results::{Placing, Race, TrackInfo};
use super::standings::Standing;

/// The columns of every table that hold a name, and the last, are aligned to the left.
const NAME_COLUMN: usize = 1;

pub fn race(race: &Race) -> String {
    format!("{}\n{}", title(race), results(race))
}

pub fn championship(races: &[Race], standings: &[Standing]) -> String {
    let repeated = races.iter().any(|race| race.run > 1);
    let mut parts: Vec<String> = (races.iter())
        .map(|race| {
            let run = if repeated { format!(", run {}", race.run) } else { String::new() };
            format!("{}{run}\n{}", title(race), results(race))
        })
        .collect();
    let rows = standings.iter().map(|s| {
        let counts = [s.points, s.wins, s.finishes].map(|count| count.to_string());
        let rest = [clock(s.time), s.wall_hits.to_string(), s.car_hits.to_string(), String::new()];
        [&[s.position.to_string(), s.name.clone()][..], &counts, &rest].concat()
    });
    let headings = ["pos", "entry", "points", "wins", "finishes", "time", "walls", "cars", ""];
    parts.push(format!("Standings after {} races\n{}", races.len(), table(&headings, rows)));
    parts.join("\n\n")
}

pub fn title(race: &Race) -> String {
    let plural = if race.laps == 1 { "" } else { "s" };
    let cars = match race.scale.filter(|&scale| scale > 0.0 && scale != 1.0) {
        Some(scale) => format!(", cars at 1:{}", (100.0 / scale).round() / 100.0),
        None => String::new(),
    };
    let vehicle = race.vehicle.as_ref().map_or(String::new(), |name| format!(", vehicle {name}"));
    let solo = if race.solo { ", each alone" } else { "" };
    let mods = match &race.mods[..] {
        [] => String::new(),
        [one] => format!(", with the mod {one}"),
        several => format!(", with the mods {}", several.join(", ")),
    };
    let TrackInfo { name, length } = &race.track;
    format!("{name}, {length:.1} m, {} lap{plural}{vehicle}{cars}{solo}{mods}", race.laps)
}

/// Seconds as `1:51.620`.
pub fn clock(seconds: f64) -> String {
    let thousandths = (seconds * 1000.0).round() as u64;
    format!("{}:{:02}.{:03}", thousandths / 60_000, thousandths / 1000 % 60, thousandths % 1000)
}

fn results(race: &Race) -> String {
    let headings = [
        "pos", "entry", "grid", "time", "gap", "penalty", "walls", "cars", "damage", "budget",
        "laps",
    ];
    let mut text = table(&headings, race.results.iter().map(row));
    for placing in &race.results {
        if let Some(error) = &placing.error {
            text += &format!("\n{} is out: {error}", placing.name);
        }
    }
    text
}

fn row(placing: &Placing) -> Vec<String> {
    let behind = placing.gap.filter(|_| placing.position > 1);
    vec![
        placing.position.to_string(),
        placing.name.clone(),
        placing.grid.to_string(),
        placing.time.map_or("out".to_owned(), clock),
        behind.map(|gap| format!("+{gap:.3}")).unwrap_or_default(),
        if placing.penalty > 0.0 { format!("{:.3}", placing.penalty) } else { String::new() },
        placing.wall_hits.to_string(),
        placing.car_hits.to_string(),
        format!("{:.0}%", 100.0 * placing.damage),
        placing.budget.map(|steps| steps.to_string()).unwrap_or_default(),
        placing.laps.iter().map(|&lap| clock(lap)).collect::<Vec<_>>().join("  "),
    ]
}

pub fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let headings: Vec<String> = headings.iter().map(|&heading| heading.to_owned()).collect();
    let rows: Vec<Vec<String>> = std::iter::once(headings).chain(rows).collect();
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<usize> = (0..rows[0].len()).filter_map(widest).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            let left = column == NAME_COLUMN || column + 1 == widths.len();
            // `format!` panics at a width over 65,535, and a script chooses what is in a cell.
            let padding = " ".repeat(width - cell.chars().count());
            if left { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
