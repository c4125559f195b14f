//! Playing a game as a Lua test asks.

use super::Game;
use crate::keys::HeldKeys;
use crate::message::Fault;
use crate::script::{Test, TestRequest};

/// A test that asks for more ticks, or for more of anything, is taken to be endless.
const MOST_TICKS: u64 = 1_000_000;

impl Game {
    /// The names of the tests in the file at `path`.
    pub fn test_names(&self, path: &str) -> Result<Vec<String>, Fault> {
        Test::names(&self.code.loader, path)
    }

    /// Runs one test in this game, which should be a new one with no scene. Any script's fault
    /// fails it.
    pub fn run_test(&mut self, path: &str, name: &str) -> Result<(), Fault> {
        let test = Test::start(&self.hooks, path, name)?;
        let (mut refusal, mut asked, mut held) = (None, 0, HeldKeys::default());
        loop {
            let request = test.resume(&self.hooks, refusal.take());
            if let Some(fault) = self.errors().first() {
                return Err(fault.clone());
            }
            let request = request?;
            asked += if let TestRequest::Ticks(count) = request { count.max(1) } else { 1 };
            match request {
                TestRequest::Done => return Ok(()),
                _ if asked > MOST_TICKS => {
                    return Err(
                        test.fault(name, format!("a test has a limit of {MOST_TICKS} ticks"))
                    );
                }
                TestRequest::Ticks(count) => (0..count).for_each(|_| self.tick()),
                TestRequest::Play(event) => {
                    held.with_aliases(event).iter().for_each(|event| self.apply(event));
                }
                TestRequest::Scene { name, values } => {
                    refusal = self.start_with(&values, || self.choose_scene(&name)).err();
                }
            }
        }
    }
}
