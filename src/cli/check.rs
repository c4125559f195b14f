//! `carom check`: the mistakes in a mod that can be found without playing it.

use super::args::ExaminedMod;
use super::output;
use super::verdict::{Outcome, Verdict};
use crate::check::{self, Finding, Report, Severity};
use crate::game::Setup;
use crate::threads;
use serde_json::json;

pub fn check(args: &ExaminedMod) -> Outcome {
    let (layers, files) = args.open()?;
    let mut setup = Setup::new(layers.sources(), "");
    args.storage.open(&mut setup)?;
    let examine = || check::examine(&layers, &files, &setup.storage);
    let Report { files: checked, findings } = threads::pool(None)?.install(examine);
    if files.is_empty() && checked.is_empty() {
        findings.iter().for_each(output::note);
        let (folder, layout) = (args.folder.display(), "scenes/, fields/ or the like");
        return Err(format!("{folder}: there is nothing to check in {layout}").into());
    }

    let (errors, warnings): (Vec<_>, Vec<_>) =
        findings.iter().partition(|finding| finding.severity == Severity::Error);
    if args.json {
        let list = |found: &[&Finding]| {
            found.iter().map(|finding| output::fault_json(&finding.fault)).collect::<Vec<_>>()
        };
        output::json(
            &json!({ "files": checked, "errors": list(&errors), "warnings": list(&warnings) }),
        );
    } else {
        findings.iter().for_each(output::line);
        let (files, errors, warnings) = (
            count(checked.len(), "file"),
            count(errors.len(), "error"),
            count(warnings.len(), "warning"),
        );
        output::line(&format_args!("{files} checked: {errors}, {warnings}"));
    }
    Ok(Verdict::good_if(errors.is_empty()))
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
