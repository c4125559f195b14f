//! Maps in a running game.

use super::*;
use crate::replay::fixture::through_a_file;
use crate::tilemap::tests::png;
use serde_json::json;

const OBJECTS: &str = "<objectgroup name='things' offsetx='16'>
    <object id='3' name='door' type='exit' x='16' y='0' width='32' height='16' rotation='90'>
      <properties><property name='locked' type='bool' value='true'/>
        <property name='tint' type='color' value='#80ff0000'/>
        <property name='note'>a &amp; b</property></properties></object>
    <object id='4' class='route' x='0' y='48'><polyline points='0,0 16,-32'/></object></objectgroup>";

/// Eight tiles by three, of which these are the last two rows.
fn tmx(middle: &str, bottom: &str) -> String {
    format!(
        "<map width='8' height='3' tilewidth='16' tileheight='16'>
         <tileset firstgid='1' tilewidth='16' tileheight='16'><image source='../art/a.png'/></tileset>
         <layer name='rock' width='8' height='3'><data encoding='csv'>0,0,0,0,0,0,0,0,
         {middle},{bottom}</data></layer>{OBJECTS}</map>"
    )
}

const EMPTY: &str = "0,0,0,0,0,0,0,0";
const FULL: &str = "1,2,1,2,1,2,1,2";

fn on_a_map(code: &str, files: &[(&str, &str)]) -> Game {
    let add = "local map = world.add_map('m', { solid = 'rock', tile = 2, x = 10 }) self.map = map";
    let mut setup = setup(&format!("{add} world.data.map = map {code}"), files);
    setup.sources.stack(Source::new("maps/m.tmx", "m.tmx", &tmx(EMPTY, FULL)));
    setup.sources.stack(png("art/a.png", [32, 16], |_, _| [0; 4]));
    let mut game = Game::new(setup).unwrap();
    game.assert_sound();
    game.console("map = world.data.map");
    game
}

#[test]
fn objects_come_in_metres_with_their_properties() {
    let objects = on_a_map("", &[]).data("map")["objects"].clone();
    let door = |key: &str| objects[0][key].as_f64().unwrap();
    // Turned clockwise about its top left corner, which is 4 m in from that of the map.
    let want = [13.0, 4.0, 4.0, 2.0, -std::f64::consts::FRAC_PI_2];
    for (key, want) in ["x", "y", "width", "height", "angle"].into_iter().zip(want) {
        assert!((door(key) - want).abs() < 1e-9, "{key}: {}", door(key));
    }
    assert_eq!(
        objects[0]["properties"],
        json!({ "locked": true, "tint": "#ff000080", "note": "a & b" })
    );
    assert_eq!([&objects[0]["class"], &objects[1]["class"]], ["exit", "route"]);
    assert_eq!(objects[1]["points"], json!([12, 0, 14, 4]));
}

#[test]
fn a_box_slides_along_a_row_of_tiles_and_falls_where_one_is_taken_out() {
    let slider = "world.add_field({ 'downward', strength = 10 })
        world.spawn({ length = 1, width = 1, x = 11, y = 2.5, vx = 6, responses = { { 'bounce', restitution = 0 } } })";
    let mut game = on_a_map(slider, &[]);
    game.run(130);
    let body = game.view().world().bodies()[0].clone();
    assert!((body.position.x - 24.0).abs() < 1e-6 && (body.position.y - 2.5).abs() < 0.01);
    game.console("world.bodies()[1]:set({ x = 25, vx = 0 }) map:set('rock', 8, 3, nil)");
    game.run(60);
    assert!(game.view().world().bodies()[0].position.y < -2.0);
}

#[test]
fn a_hit_can_break_a_tile_and_the_walls_keep_what_they_were_given() {
    let breaker = script(
        "react",
        "local map = world.data.map world.data.own = c.wall == map.wall
        local column, row = map:to_cell(c.x - c.nx, c.y - c.ny) map:set('rock', column, row, nil)",
    );
    let shot = "map.wall:set({ height = 7 }) world.spawn({ x = 15, y = 4, vy = -9, responses = { 'elastic', 'b' } })";
    let mut game = on_a_map(shot, &[("responses/b.lua", &breaker)]);
    game.run(20);
    game.assert_sound();
    assert_eq!(
        (game.data("own"), game.console("map:get('rock', 3, 3)")),
        (json!(true), "nil".into())
    );
    let heights: Vec<f64> = game.view().world().walls().iter().map(|wall| wall.height).collect();
    assert_eq!(heights, [7.0; 8]);
}

#[test]
fn changed_tiles_go_through_a_save_and_come_back_on_a_rewind() {
    let mut game = on_a_map("world.add_wall({ points = { 0, 0, 1, 0 } })", &[]);
    let (before, hash) = (game.snapshot(), game.hash());
    game.console(
        "for column = 1, 8 do map:set('rock', column, 3, nil) end map:set('rock', 2, 1, 2)",
    );
    let mut loaded = through_a_file(&game);
    assert_eq!((loaded.hash(), loaded.console("map:get('rock', 2, 1)")), (game.hash(), "2".into()));
    loaded.console("map:set('rock', 3, 1, 1)");
    assert_eq!(loaded.view().world().walls().len(), 5);
    game.restore(&before).unwrap();
    assert_eq!((game.hash(), game.console("map:get('rock', 1, 3)")), (hash, "1".into()));
}

#[test]
fn a_save_in_tiled_keeps_what_play_has_changed_and_a_bad_one_changes_nothing() {
    let mut game = on_a_map("", &[]);
    game.console("map:set('rock', 1, 3, nil) map:set('rock', 2, 3, nil)");
    game.save(&[(
        "maps/m.tmx",
        &tmx("0,0,0,0,0,0,0,2", "1,1,1,2,1,2,1,2").replace("door", "gate"),
    )]);
    game.assert_sound();
    let look =
        "map:get('rock', 1, 3), map:get('rock', 2, 3), map:get('rock', 8, 2), map.objects[1].name";
    let look = format!("string.format('%* %* %* %*', {look})");
    assert!(game.console(&look).contains("nil 1 2 gate"));
    assert_eq!(game.console("world.raycast(25, 9, -math.pi / 2, 99) == 5"), "true");

    game.save(&[("maps/m.tmx", &tmx(EMPTY, "1"))]);
    game.assert_fault("maps/m.tmx", 3, "fewer tiles");
    assert!(through_a_file(&game).console(&look).contains("nil 1 2 gate"));
}

#[test]
fn a_mistake_with_a_map_is_named() {
    let mut game = on_a_map("", &[]);
    for (line, words) in [
        ("map:get('rok', 1, 1)", "did you mean 'rock'"),
        ("map:get('things', 1, 1)", "not a tile layer"),
        ("map:get('rock', 1.5, 1)", "whole number"),
        ("map.get('rock', 1, 1)", "with a colon"),
        ("map:set('rock', 9, 1, 1)", "off the map, which is 8 by 3"),
        ("map:set('rock', 1, 1, 3)", "a tile that the map has"),
        ("world.add_map('m', { solid = 'things' })", "not a tile layer"),
        ("world.add_map('tank')", "did you mean 'tanks'"),
    ] {
        let why = game.try_console(line).unwrap_err();
        assert!(why.contains(words), "{line}: {why}");
    }
}

#[test]
fn a_wall_keeps_what_it_was_given_while_its_layer_is_empty() {
    let mut game = on_a_map("map.wall:set({ height = 2, data = { hp = 3 } })", &[]);
    game.console("for column = 1, 8 do map:set('rock', column, 3, nil) end");
    game.run(20);
    let mut game = through_a_file(&game);
    assert!(game.view().world().walls().is_empty());
    game.console("map:set('rock', 4, 1, 1)");
    assert_eq!(game.console("map.wall.height + map.wall.data.hp"), "5");
}
