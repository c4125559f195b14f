//! `carom test`: a mod's Lua tests, each in a game of its own.

use super::args::ExaminedMod;
use super::output;
use super::verdict::{Outcome, Verdict};
use crate::data::Heap;
use crate::game::{Game, Setup, StartError};
use crate::interrupt;
use crate::message::{Fault, Note};
use crate::source::Sources;
use crate::threads;
use rayon::prelude::*;
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct TestArgs {
    #[command(flatten)]
    examined: ExaminedMod,
    /// Run only the tests whose file or name contains this
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    filter: String,
    /// The seed of the scripts' random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

/// One test. A file that will not load counts as one failed test with no name.
struct Case {
    file: String,
    name: String,
    fault: Option<Fault>,
    printed: Vec<String>,
    /// What it left in `storage`, if it changed that.
    storage: Option<Heap>,
}

pub fn test(args: &TestArgs) -> Outcome {
    let (layers, files) = args.examined.open()?;
    let mut setup = Setup { seed: args.seed, ..Setup::new(layers.sources(), "") };
    let storage = args.examined.storage.open(&mut setup)?;
    let paths =
        files.iter().map(|file| file.path.as_str()).filter(|path| path.starts_with("tests/"));
    let mut cases = gather(&setup.sources, paths)?;
    cases.retain(|case| case.title().contains(&args.filter) || case.fault.is_some());
    if cases.is_empty() {
        let folder = args.examined.folder.join("tests");
        let such = if args.filter.is_empty() { "" } else { " that match the filter" };
        return Err(format!("{}: there are no tests here{such}", folder.display()).into());
    }
    let begun = cases.into_par_iter().filter(|_| !interrupt::requested());
    let run_each = || begun.map(|case| case.run(&setup)).collect::<Result<Vec<Case>, _>>();
    let cases = threads::pool(None)?.install(run_each)?;
    let last_change = cases.iter().rev().find_map(|case| case.storage.clone());
    storage.zip(last_change).map(|(mut file, left)| file.keep(left)).transpose()?;

    let failed = cases.iter().filter(|case| case.fault.is_some()).count();
    let passed = cases.len() - failed;
    if args.examined.json {
        cases.iter().flat_map(|case| &case.printed).for_each(output::note);
        let tests: Vec<Value> = cases.iter().map(Case::json).collect();
        output::json(&json!({ "passed": passed, "failed": failed, "tests": tests }));
    } else {
        cases.iter().for_each(Case::print);
        output::line(&format_args!("{passed} passed, {failed} failed"));
    }
    Ok(Verdict::good_if(failed == 0))
}

fn gather<'a>(
    sources: &Sources,
    paths: impl Iterator<Item = &'a str>,
) -> Result<Vec<Case>, StartError> {
    let game = Game::new(Setup::new(sources.clone(), ""))?;
    let mut cases = Vec::new();
    for path in paths {
        let case = |name, fault| Case {
            file: path.to_owned(),
            name,
            fault,
            printed: Vec::new(),
            storage: None,
        };
        match game.test_names(path) {
            Ok(names) => cases.extend(names.into_iter().map(|name| case(name, None))),
            Err(fault) => cases.push(case(String::new(), Some(fault))),
        }
    }
    Ok(cases)
}

impl Case {
    fn run(mut self, setup: &Setup) -> Result<Self, StartError> {
        if self.fault.is_none() {
            let mut game = Game::new(setup.clone())?;
            self.fault = game.run_test(&self.file, &self.name).err();
            self.storage = Some(game.storage()).filter(|left| *left != setup.storage);
            let printed = |note| if let Note::Print(line) = note { Some(line) } else { None };
            self.printed = game.take_notes().into_iter().filter_map(printed).collect();
        }
        Ok(self)
    }

    fn title(&self) -> String {
        format!("{} {}", self.file, self.name).trim_end().to_owned()
    }

    fn print(&self) {
        let mark = if self.fault.is_none() { "ok  " } else { "FAIL" };
        output::line(&format_args!("{mark} {}", self.title()));
        self.printed.iter().for_each(|line| output::line(&format_args!("     {line}")));
        self.fault.iter().for_each(|fault| output::line(&format_args!("error: {fault}")));
    }

    fn json(&self) -> Value {
        let error = self.fault.as_ref().map(output::fault_json);
        json!({ "file": self.file, "name": self.name, "passed": error.is_none(), "error": error })
    }
}
