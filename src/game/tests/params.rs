//! Parameters: their names, and which value wins.

use super::*;
use crate::source::Param;

const FIELD: &str = "fields/probe.lua";

fn field(default: u32) -> String {
    format!(
        "return {{ params = {{ pull = {{ default = {default}, max = 50 }} }}, uniform = function(self) return self.pull end }}"
    )
}

fn set(game: &mut Game, name: &str, value: Option<f64>) {
    game.apply(&Event::Set { name: name.to_owned(), value: value.map(Param::Number) });
}

#[test]
fn a_live_value_beats_the_reference_which_beats_the_default() {
    let mut game =
        game("world.spawn({}) world.add_field({ 'probe', pull = 2 })", &[(FIELD, &field(1))]);
    assert_eq!(game.pull(), 2.0);
    set(&mut game, "probe.pull", Some(3.0));
    assert_eq!(game.pull(), 3.0);
    game.apply(&Event::Restart { scene: None });
    assert_eq!(game.pull(), 3.0);
    set(&mut game, "fields/probe.pull", None);
    assert_eq!(game.pull(), 2.0);
}

#[test]
fn saving_a_changed_default_drops_the_live_value() {
    let mut game = game(BALL_IN_PROBE, &[(FIELD, &field(1))]);
    set(&mut game, "probe.pull", Some(3.0));
    game.save(&[(FIELD, &(field(1) + " -- the same default"))]);
    assert_eq!(game.pull(), 3.0);
    game.save(&[(FIELD, &field(4))]);
    assert_eq!(game.pull(), 4.0);
}

#[test]
fn an_alias_is_tuned_by_itself() {
    let start =
        "world.spawn({}) world.add_field('probe') world.add_field({ 'probe', as = 'moon' })";
    let values = vec![("moon.pull".to_owned(), Param::Number(20.0))];
    let mut game = Game::new(Setup { values, ..setup(start, &[(FIELD, &field(1))]) }).unwrap();
    assert_eq!(game.pull(), 21.0);
    set(&mut game, "probe.pull", Some(3.0));
    assert_eq!(game.pull(), 23.0);
    let names: Vec<String> = game.params().into_iter().map(|param| param.name).collect();
    assert_eq!(names, ["fields/probe.pull", "moon.pull"]);
}

#[test]
fn a_value_that_does_not_fit_is_refused_unless_it_was_only_kept() {
    let files = [(FIELD, &*field(1)), ("pads/twin.lua", &field(1)), ("rules/twin.lua", &field(1))];
    for (setting, words) in [
        ("probe.pull=99", "at most 50"),
        ("probe.pull=lots", "must be a number"),
        ("probe.pul=1", "did you mean 'pull'"),
        ("porbe.pull=1", "did you mean 'probe.pull'"),
        ("twin.pull=1", "could be rules/twin.pull or pads/twin.pull"),
        ("pull=1", "needs its script's name"),
    ] {
        let values = vec![Param::parse_setting(setting).unwrap()];
        let asked = Setup { values: values.clone(), ..setup(BALL_IN_PROBE, &files) };
        let error = Game::new(asked).err().unwrap().to_string();
        assert!(error.contains(words), "{setting}: {error}");
        let mut kept = Game::new(Setup { kept: values, ..setup(BALL_IN_PROBE, &files) }).unwrap();
        assert_eq!(kept.pull(), 1.0);
    }
}

#[test]
fn a_script_that_failed_over_a_value_runs_again_when_it_is_changed() {
    let text = "return { params = { n = 0 }, uniform = function(self) return 1 / self.n end }";
    let mut game = game(BALL_IN_PROBE, &[(FIELD, text)]);
    assert_eq!(game.pull(), 0.0);
    set(&mut game, "probe.n", Some(4.0));
    assert_eq!(game.pull(), 0.25);
    game.assert_sound();
}

#[test]
fn a_mods_short_name_beats_a_built_in_one() {
    let mut game = game("", &[("rules/gravity.lua", "return { params = { strength = 77 } }")]);
    assert_eq!(game.console("world.get('gravity.strength')"), "77");
}
