//! The same bits on any machine: arithmetic, text, and Luau's two ways of running code.

use super::*;
use crate::script::StartOptions;

/// The scene of `setup`, in Luau's interpreter or as native code.
fn start(setup: &Setup, interpreted: bool) -> Game {
    let Setup { sources, scene, track, seed, hz, data, .. } = setup.clone();
    let game =
        Game::empty(sources, StartOptions { scene, track, data, seed, hz, pixel_art: false })
            .unwrap();
    if interpreted {
        game.hooks.runtime.use_interpreter();
    }
    game.restart(&setup.scene).unwrap();
    game
}

/// Checks `formula` of `a`, `b` and `t` against `want`, to the bit, run both ways.
#[track_caller]
fn assert_exact(formula: &str, want: fn(f64, f64, f64) -> f64) {
    let code = format!(
        "for i = 1, 3000 do local a, b, t = 10 * math.random(), 1 + math.random(), math.random()
        world.data[i] = {{ a, b, t, {formula} }} end"
    );
    for interpreted in [false, true] {
        let rows = start(&setup(&code, &[]), interpreted).data_json();
        let rows: Vec<[f64; 4]> = serde_json::from_value(rows).unwrap();
        let wrong = rows.iter().filter(|&&[a, b, t, got]| got != want(a, b, t)).count();
        assert_eq!((rows.len(), wrong), (3000, 0), "{formula}, interpreted: {interpreted}");
    }
}

#[test]
fn no_multiplication_is_fused_with_an_addition() {
    assert_exact("math.lerp(a, b, t)", |a, b, t| a + (b - a) * t);
    assert_exact("a * b + t", |a, b, t| a * b + t);
    assert_exact("a % t", |a, _, t| a - (a / t).floor() * t);
}

#[test]
fn powers_owe_nothing_to_the_c_library() {
    for formula in ["a ^ b", "math.pow(a, b)", "tostring(a) ^ b"] {
        assert_exact(formula, |a, b, _| libm::pow(a, b));
    }
    assert_exact("a ^ 1.7", |a, _, _| libm::pow(a, 1.7));
    // The compiler works these out.
    let constants: String = (1..300).map(|n| format!("{n}.1 ^ 1.7, ")).collect();
    let got = game(&format!("world.data = {{ {constants} }}"), &[]).data_json();
    let want = (1..300).map(|n| libm::pow(format!("{n}.1").parse().unwrap(), 1.7));
    assert_eq!(serde_json::from_value::<Vec<f64>>(got).unwrap(), want.collect::<Vec<_>>());
}

#[test]
fn nor_does_the_rest_of_math() {
    macro_rules! check {
        ($($name:ident),+) => {$(
            let function = concat!("math.", stringify!($name));
            // The second form hides the function from the compiler.
            for call in [format!("{function}(t)"), format!("select(1, {function})(t)")] {
                assert_exact(&call, |_, _, t| libm::$name(t));
            }
        )+};
    }
    check!(sin, cos, tan, asin, acos, sinh, cosh, tanh, exp, log, log10);
    assert_exact("math.sin(a) + math.cos(a)", |a, _, _| libm::sin(a) + libm::cos(a));
    assert_exact("math.atan2(a, b)", |a, b, _| libm::atan2(a, b));
    assert_exact("math.atan(a)", |a, _, _| libm::atan2(a, 1.0));
    assert_exact("math.log(a, 2)", |a, _, _| libm::log2(a));
    assert_exact("math.log(a, b)", |a, b, _| libm::log(a) / libm::log(b));
}

#[test]
fn no_text_shows_an_address() {
    let mut game = game("", &[]);
    for (value, want) in [
        ("({})", "table"),
        ("print", "function"),
        ("coroutine.create(print)", "thread"),
        ("setmetatable({}, { __tostring = function() return 'own' end })", "own"),
        ("world.spawn({}).id - world.spawn({}).id", "-1"),
        ("nil", "nil"),
    ] {
        for way in ["tostring(X)", "`{X}`", "('%*'):format(X)", "string.format('%s%*', '', X)"] {
            assert_eq!(game.console(&way.replace('X', value)), format!("{want:?}"), "{way}");
        }
    }
}

#[test]
fn every_shipped_scene_is_the_same_in_the_interpreter_as_in_native_code() {
    let sources = Layers::built_in().sources();
    assert!(sources.names("scenes").any(|scene| scene == "race"));
    for scene in sources.names("scenes") {
        let [native, interpreted] = [false, true].map(|interpreted| {
            let mut game = start(&Setup::new(sources.clone(), scene), interpreted);
            for key in ["+", "p"] {
                game.apply(&Event::Key(key.to_owned()));
            }
            game.apply(&Event::Mouse { x: 0.3, y: 0.4, world: Some([2.0, 0.1]) });
            let crowded = game.view().world().bodies().len() > 500;
            game.run(if crowded { 20 } else { 600 });
            game.assert_sound();
            assert!(game.ticks() > 0, "{scene}");
            game.hash()
        });
        assert_eq!(native, interpreted, "{scene}");
    }
}

#[test]
fn no_string_shows_the_sign_of_a_nan() {
    let line = "local zero = world.time local nan = zero / zero
        return ('%f %g'):format(nan, -nan), string.pack('d', nan) == string.pack('d', -nan)";
    let answer = game("", &[]).console(line);
    assert!(
        answer.contains("nan nan") && !answer.contains('-') && answer.ends_with("true"),
        "{answer}"
    );
}
