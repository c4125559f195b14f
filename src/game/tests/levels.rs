//! Level files, built by a script or played alone.

use super::*;

const SAMPLE: &str = include_str!("../../../tests/samples/level-v1.lua");
const PATH: &str = "levels/yard.lua";

fn alone(text: &str) -> Game {
    Game::new(Setup { scene: "yard".into(), ..setup("", &[(PATH, text)]) }).unwrap()
}

fn number(game: &mut Game, expression: &str) -> f64 {
    game.console(expression).parse().unwrap()
}

#[test]
fn the_sample_of_version_1_opens_whole() {
    let mut game = game("world.data.made = world.add_level('yard')", &[(PATH, SAMPLE)]);
    game.run(60);
    game.assert_sound();
    game.console("made = world.data.made");
    for (expression, want) in [
        ("#made.walls * 1000 + #made.pads * 100 + #made.bodies * 10 + #made.joints", 2242.0),
        ("#made.walls.edge.points + made.walls[2].height", 8.5),
        ("made.bodies.ball.x", -14.0),
        ("made.bodies.ball.data.points", 3.0),
        ("made.joints.pivot.position", 0.5),
        ("made.pads.tip.y", 5.0 + 4.0 * libm::sin(0.5)),
        ("math.sqrt((made.bodies.bob.x + 8) ^ 2 + (made.bodies.bob.y - 2) ^ 2)", 3.0),
        ("world.spawn({ name = 'high', z = 10 }).z", 10.0),
    ] {
        let got = number(&mut game, expression);
        assert!((got - want).abs() < 0.05, "{expression} is {got}, not {want}");
    }
    game.run(60);
    assert!((number(&mut game, "world.find('high').vz") + 5.0).abs() < 1e-6);
    assert!(game.code.get("rules/sandbox_keys.lua").is_some());
}

#[test]
fn a_level_plays_as_a_scene_unless_a_scene_has_its_name() {
    let bodies = |game: &Game| game.view().world().bodies().len();
    assert_eq!(bodies(&alone(SAMPLE)), 4);
    assert_eq!(bodies(&game("world.spawn({})", &[("levels/test.lua", SAMPLE)])), 1);
    let mut loading = game("world.load('yard')", &[(PATH, SAMPLE)]);
    loading.tick();
    assert_eq!((loading.scene().as_str(), bodies(&loading)), ("yard", 4));
}

#[test]
fn a_mistake_is_blamed_on_its_line_of_the_level() {
    for (old, new, line, words) in [
        ("version = 1", "version = 2, doors = {}", 3, "of version 2"),
        ("version = 1,", "", 2, "there is no version"),
        ("  pads = {", "  pad = {", 9, "did you mean 'pads'"),
        ("\"sandbox_keys\"", "x = 1", 26, "rules must be a list"),
        ("height = 0.5", "heigth = 0.5", 7, "walls[2]: add_wall has no key 'heigth'"),
        ("mass = math.huge", "\nmass = -1", 17, "bodies[3]: spawn: mass"),
        ("\"jump\"", "\n\n\"jumb\"", 12, "did you mean 'jump'"),
        ("b = \"post\"", "b = \"pots\"", 21, "did you mean 'post'"),
        ("name = \"ball\"", "name = \"bob\"", 21, "2 bodies are called 'bob'"),
        ("follow = \"gate\"", "follow = 2", 11, "the name of one of the level's bodies"),
        ("strength = 5", "strenth = 5", 24, "fields[1]: gravity has no parameter"),
        ("vx = 1,", "vx = 1,,", 14, "Expected"),
    ] {
        let text = SAMPLE.replacen(old, new, 1);
        for mut game in [alone(&text), game("world.add_level('yard')", &[(PATH, &text)])] {
            game.assert_fault(PATH, line, words);
            assert!(!game.started());
            game.save(&[(PATH, SAMPLE)]);
            game.assert_sound();
            assert!(game.started());
        }
    }
    let misnamed = game("world.add_level('yrad')", &[(PATH, SAMPLE)]);
    misnamed.assert_fault("scenes/test.lua", 2, "did you mean 'yard'");
}

#[test]
fn a_thing_that_code_has_made_is_named_by_its_place() {
    let text = "local all = {}\nfor i = 1, 3 do all[i] = { radius = 3 - i } end\n\
                return { version = 1,\nbodies = all }";
    alone(text).assert_fault(PATH, 4, "bodies[3]: spawn: radius");
}

#[test]
fn a_saved_level_comes_with_the_next_restart_and_a_bad_save_loses_nothing() {
    let mut game = alone(SAMPLE);
    game.save(&[("levels/other.lua", SAMPLE)]);
    assert!(!game.scene_changed());
    game.save(&[(PATH, &SAMPLE.replace("x = -15", "x = -12"))]);
    assert!(game.scene_changed());
    game.save(&[(PATH, "return { version = 7 }")]);
    game.apply(&Event::Restart { scene: None });
    game.assert_fault(PATH, 1, "version 7");
    assert_eq!(number(&mut game, "world.find('ball').x"), -12.0);
}
