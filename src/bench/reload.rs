//! The time from saving a script to the first tick that obeys it.

use crate::error::Error;
use crate::game::Setup;
use crate::live::{Live, Options};
use crate::watch::Layers;
use std::fs;
use std::time::{Duration, Instant};

const SAVES: usize = 20;
const FRAME: Duration = Duration::from_micros(16_667);
/// How long to wait for a save to take effect before giving up.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Figures {
    pub median: Duration,
    pub slowest: Duration,
}

/// Saves gravity in a mod again and again, while the default race is played at 60 frames a second.
pub fn measure(setup: &Setup) -> Result<Figures, Error> {
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("fields"))?;
    let layers = Layers::over(setup.sources.clone(), &[folder.path().to_owned()])?;
    let setup = Setup { sources: layers.sources(), ..setup.clone() };
    let mut live = Live::new(setup, Options { watch: Some(layers), ..Options::default() })?;
    let mut times = Vec::new();
    for save in 1..=SAVES {
        // A save can fall anywhere between two frames.
        std::thread::sleep(FRAME * save as u32 / SAVES as u32);
        let pull = -(save as f64);
        let began = Instant::now();
        let script = format!("return {{ uniform = function() return 0, 0, {pull} end }}");
        fs::write(folder.path().join("fields/gravity.lua"), script)?;
        std::thread::sleep(FRAME - FRAME * save as u32 / SAVES as u32);
        while play_a_frame(&mut live) != Some(pull) {
            if began.elapsed() > PATIENCE {
                return Err("a saved script had no effect".into());
            }
            std::thread::sleep(FRAME);
        }
        times.push(began.elapsed());
    }
    times.sort();
    Ok(Figures { median: times[SAVES / 2], slowest: times[SAVES - 1] })
}

/// Gives the vertical acceleration that the first body then has.
fn play_a_frame(live: &mut Live) -> Option<f64> {
    live.update(FRAME);
    live.game().view().world().bodies().first().map(|body| body.uniform.z)
}
