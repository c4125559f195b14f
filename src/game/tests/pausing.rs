//! `world.pause` and `world.quit`, text, and gamepads.

use super::*;
use crate::draw::DrawContext;
use crate::replay::fixture::through_a_file;
use serde_json::json;

const RULE: &str = "local rule = {}
    function rule.init(self) world.after(0.5, 'ring') end
    function rule.ring() world.data.rang = world.data.ticks end
    function rule.tick() world.data.ticks = (world.data.ticks or 0) + 1 end
    function rule.key(_, name) world.data.heard ..= '<' .. name .. '>' world.pause(name == 'p') end
    function rule.text(_, typed) world.data.heard ..= typed end
    return rule";

fn listening() -> Game {
    let setup =
        "world.add_rule('r') world.data.heard = '' world.add_field({ 'downward', strength = 2 })
        world.spawn({ vx = 6 })";
    game(setup, &[("rules/r.lua", RULE)])
}

#[test]
fn a_pause_stops_all_but_the_rules_and_leaves_no_trace_on_the_motion() {
    let (mut paused, mut straight) = (listening(), listening());
    paused.run(9);
    paused.apply(&Event::Key("p".into()));
    paused.run(51);
    assert_eq!(paused.console("world.paused and world.tick"), "10");
    let list = paused.draw(DrawContext::default());
    assert_eq!(paused.frame(&list, 0.3).fraction, 1.0);

    let mut paused = through_a_file(&paused);
    paused.apply(&Event::Key("o".into()));
    paused.run(51);
    straight.run(60);
    let place = |game: &Game| game.view().world().bodies()[0].position;
    assert_eq!((place(&paused), paused.time(), paused.ticks()), (place(&straight), 1.0, 111));
    assert_eq!([paused.data("ticks"), paused.data("rang")], [111, 30 + 51]);
}

#[test]
fn text_keys_and_axes_keep_their_order_and_their_values_through_a_save() {
    let mut game = listening();
    let axis = |name: &str, value| Event::Axis { name: name.into(), value };
    let typing =
        [Event::Text("É ".into()), Event::Key("backspace".into()), Event::Text("b".into())];
    let sticks = [axis("pad2_lefty", -0.5), axis("pad1_leftx", 0.9), axis("pad1_leftx", 0.1)];
    typing.iter().chain(&sticks).for_each(|event| game.apply(event));
    let mut game = through_a_file(&game);
    game.tick();
    assert_eq!(game.data("heard"), json!("É <backspace>b"));
    assert_eq!(game.console("input.axis('pad2_lefty') + input.axis('pad1_leftx')"), "-0.5");
    assert!(game.try_console("input.axis('pad2_lefy')").unwrap_err().contains("'pad2_lefty'?"));
}

#[test]
fn a_member_called_text_or_nearly_so_may_be_the_scripts_own() {
    for members in [
        "s.text = 'hello'",
        "function s.next() end s.test = 1",
        "function s.text(x) return x + 1 end function s.tick() s.text(1) end",
        "function s.text(_, x) return x + 1 end function s.init() world.after(9, 'text', 1) end",
    ] {
        let rule = format!("local s = {{}} {members} return s");
        let mut game = game("world.add_rule('r')", &[("rules/r.lua", &rule)]);
        game.apply(&Event::Text("a".into()));
        game.tick();
        game.assert_sound();
        assert_eq!(game.claims(), [""; 0], "{members}");
    }
}

#[test]
fn a_wish_to_quit_outlasts_a_new_scene_but_not_the_next_tick() {
    let mut game = listening();
    game.console("world.quit() world.load('test')");
    assert!(game.is_quitting());
    game.tick();
    assert!(!game.is_quitting());
}

#[test]
fn a_force_that_is_asked_for_in_every_tick_does_not_add_up_over_a_pause() {
    let rule = script("tick", "world.find('ball'):force(60, 0)");
    let start = "world.spawn({ name = 'ball', mass = 1 }) world.add_rule('r')";
    let mut game = game(start, &[("rules/r.lua", &rule)]);
    game.run(1);
    game.console("world.pause(true)");
    game.run(100);
    game.console("world.pause(false)");
    game.run(2);
    assert!((game.view().world().bodies()[0].velocity.x - 2.0).abs() < 1e-9);
}
