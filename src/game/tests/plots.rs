//! `plot`.

use super::*;
use crate::message::Whose;

const DRIVER: &str = "controllers/driver.lua";
const TWO_CARS: &str = "world.spawn({ controller = 'driver' })
    world.spawn({ x = 5, controller = { 'driver', as = 'other' } })";

fn driven_by(code: &str) -> Game {
    let mut game = game(TWO_CARS, &[(DRIVER, &script("update", &format!("{code} return 1, 0")))]);
    game.run(2);
    game
}

#[test]
fn each_attachment_has_its_own_signals_of_the_last_tick() {
    let game = driven_by(
        "plot('id', 0) plot('id', a.id) plot('on', true) plot('none', nil) plot('nan', 0 / 0)
        if world.tick == 0 then plot('first', 1) end",
    );
    game.assert_sound();
    let signals = game.signals();
    let seen = signals.iter().flat_map(|(plotter, own)| {
        own.iter().map(|(name, &value)| (plotter.whose, &*plotter.script, &**name, value))
    });
    let [one, two] = [1, 2].map(Whose::Body);
    assert_eq!(
        seen.collect::<Vec<_>>(),
        [
            (one, "driver", "id", 1.0),
            (one, "driver", "on", 1.0),
            (two, "other", "id", 2.0),
            (two, "other", "on", 1.0)
        ]
    );
}

#[test]
fn a_mistake_is_shown_and_the_caller_goes_on() {
    let position = |game: &Game| game.view().world().bodies()[0].position;
    for (code, words) in [
        ("plot('a', {})", "a number or a boolean"),
        ("plot(nil, 1)", "plot: name"),
        ("for i = 1, 33 do plot('s' .. i, i) end", "limit of 32 signals"),
    ] {
        let game = driven_by(code);
        game.assert_fault(DRIVER, 2, words);
        assert_eq!(position(&game), position(&driven_by("")));
    }
}

#[test]
fn draw_cannot_plot() {
    let mut game = game("world.add_rule('r')", &[("rules/r.lua", &script("draw", "plot('a', 1)"))]);
    game.draw(Default::default());
    game.assert_fault("rules/r.lua", 2, "plot is not allowed here");
}
