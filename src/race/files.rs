//! The files that a race writes.

use std::path::PathBuf;

#[derive(Clone, Default)]
pub struct Files {
    pub telemetry: Option<PathBuf>,
    pub plot: Option<PathBuf>,
    pub record: Option<PathBuf>,
}

impl Files {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.telemetry, &self.plot, &self.record].into_iter().flatten()
    }

    /// In a championship each race has files of its own: `laps.csv` becomes `laps-Spa-2.csv`.
    pub fn for_race(&self, track: Option<&str>, run: u32) -> Self {
        let rename = |path: &PathBuf| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(track.map_or(format!("-{run}"), |track| format!("-{track}-{run}")));
            path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
        };
        let renamed = |path: &Option<PathBuf>| path.as_ref().map(rename);
        Self { telemetry: renamed(&self.telemetry), plot: renamed(&self.plot), record: None }
    }
}
