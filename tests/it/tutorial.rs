//! Follows `docs/tutorial.md` in an empty folder, block by block.

use crate::support::{Scratch, repo};
use std::fs;

/// Runs a command as printed. One that would open a window runs without.
fn command(scratch: &Scratch, line: &str) -> String {
    let mut words: Vec<&str> = line.strip_prefix("carom ").unwrap().split(' ').collect();
    if !["new", "check", "test"].contains(&words[0]) {
        words.insert(0, "run");
    }
    let ran = scratch.carom(&words);
    assert_eq!(ran.status, Some(0), "{line}\n{}{}", ran.stdout, ran.stderr);
    ran.stdout
}

fn patch(scratch: &Scratch, path: &str, diff: &str) {
    let side = |mark: char| -> String {
        let lines = diff.lines().filter_map(|line| line.strip_prefix([' ', mark]));
        lines.flat_map(|line| [line, "\n"]).collect()
    };
    let text = fs::read_to_string(scratch.path(path)).unwrap();
    assert_eq!(text.matches(&side('-')).count(), 1, "{path} does not fit:\n{diff}");
    scratch.write(path, text.replace(&side('-'), &side('+')));
}

#[test]
fn the_tutorial_works_as_written() {
    let page = fs::read_to_string(repo("docs/tutorial.md")).unwrap();
    let scratch = Scratch::new(&[]);
    let mut printed = String::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        let (first, rest) = body.split_once('\n').unwrap();
        match language {
            "lua" => scratch.write(first.strip_prefix("-- ").unwrap(), body),
            "diff" => patch(&scratch, first.strip_prefix("--- ").unwrap(), rest),
            "sh" => body.lines().for_each(|line| drop(command(&scratch, line))),
            "console" => body.lines().for_each(|line| match line.strip_prefix("$ ") {
                Some(typed) => printed = command(&scratch, typed),
                None => assert_eq!(printed.lines().last(), Some(line)),
            }),
            other => panic!("a block of '{other}' would go untested"),
        }
    }
    let played = scratch.carom(&["run", "playground", "--mod", "my-mod", "--json"]).json(0);
    assert!(played["finished"].as_str().unwrap().starts_with("tagged after"));
}

#[test]
fn the_scripts_on_the_modding_page_make_a_sound_mod() {
    let page = fs::read_to_string(repo("docs/modding.md")).unwrap();
    let scripts =
        page.split("```").filter_map(|block| block.strip_prefix("lua\n-- ")?.split_once('\n'));
    let (tests, scripts): (Vec<_>, Vec<_>) =
        scripts.partition(|(path, _)| path.starts_with("tests/"));
    assert!(
        command(&Scratch::new(&scripts), "carom check mod").ends_with("0 errors, 0 warnings\n")
    );
    command(&Scratch::new(&tests), "carom test mod");
}
