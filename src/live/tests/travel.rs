//! Rewinding, and what carries over into the new future.

use super::*;

#[test]
fn stepping_either_way_shows_the_same_states() {
    let mut live = start(Options::default());
    live.send(key("k"));
    let mut hashes = vec![live.game().hash()];
    for _ in 0..70 {
        live.step_forward();
        hashes.push(live.game().hash());
    }
    for (step, forward) in (0..70).rev().map(|s| (s, false)).chain((1..=70).map(|s| (s, true))) {
        if forward {
            live.step_forward()
        } else {
            live.step_back()
        }
        live.finish_seeking();
        assert_eq!((live.game().hash(), live.timeline().end), (hashes[step], 70));
    }
}

#[test]
fn holding_rewind_goes_back_at_twice_the_speed_and_then_plays_on() {
    let mut live = start(Options::default());
    play_to(&mut live, 200);
    live.set_paused(false);
    live.set_rewinding(true);
    for _ in 0..=50 {
        live.update(Duration::from_millis(20));
    }
    assert_eq!(live.mode(), Mode::Rewinding);
    assert!(live.timeline().now.abs_diff(200 - 120) <= 1, "{}", live.timeline().now);
    live.set_rewinding(false);
    live.settle();
    assert_eq!(live.mode(), Mode::Following);
}

#[test]
fn resuming_keeps_the_present_code_and_values_and_reuses_only_play() {
    let mut live = start(Options::default());
    play_to(&mut live, 100);
    live.send(key("k"));
    play_to(&mut live, 110);
    live.send(gravity(2.0));
    live.send(Event::Console("world.spawn({ radius = 1, mass = 1, y = 30 })".into()));
    live.send(reload(BREEZE, &breeze(3.0)));
    live.send(reload(BREEZE, "return { oops"));
    play_to(&mut live, 130);
    live.take_notes();

    go_to(&mut live, 60);
    assert_eq!(live.take_notes(), []);
    let (position, velocity) = ball(live.game());
    assert_near(velocity.z, 5.0 - 9.81 * 0.25);
    play_to(&mut live, 120);
    assert_eq!((live.timeline().end, live.game().view().world().bodies().len()), (120, 2));
    assert_near(ball(live.game()).0.z, position.z + velocity.z - 2.0 / 2.0);
    assert_near(ball(live.game()).1.x, 4.0 + 3.0);
    assert_near(ball(live.game()).1.y, 1.0);
    assert_eq!(live.game().faults().len(), 1, "the last save is still to be mended");
}

#[test]
fn a_value_tuned_in_the_past_comes_along_to_any_step() {
    let mut live = start(Options::default());
    play_to(&mut live, 100);
    go_to(&mut live, 50);
    live.send(gravity(1.0));
    for step in [20, 100, 70] {
        go_to(&mut live, step);
        assert_eq!(live.game().live_values().len(), 1, "at {step}");
    }
    assert_near(ball(live.game()).1.z, 5.0 - 9.81 * 25.0 / 60.0);
}

#[test]
fn the_recorded_play_drives_until_the_player_does() {
    let mouse = |x| Event::Mouse { x, y: 0.0, world: None };
    for takeover in [key("x"), Event::Down("mouse1".into()), mouse(0.5)] {
        let mut live = start(Options::default());
        live.send(mouse(0.0));
        live.send(Event::Down("up".into()));
        play_to(&mut live, 120);
        live.send(Event::Up("up".into()));
        go_to(&mut live, 30);
        live.set_paused(false);
        live.send(mouse(0.01));
        play_to(&mut live, 60);
        assert_near(ball(live.game()).1.y, 1.0);
        live.set_paused(false);
        live.send(takeover);
        play_to(&mut live, 90);
        assert_near(ball(live.game()).1.y, 1.0);
    }
}

#[test]
fn a_restart_and_the_end_of_the_game_can_both_be_rewound() {
    let mut live = start(Options::default());
    play_to(&mut live, 40);
    live.restart(None);
    play_to(&mut live, 50);
    live.send(Event::Console("world.finish('over')".into()));
    live.step_forward();
    assert_eq!((live.timeline().end, live.game().ticks()), (50, 10));
    let kinds: Vec<_> = live.timeline().marks.iter().map(|mark| (mark.step, mark.kind)).collect();
    assert_eq!(kinds, [(40, MarkKind::Restart), (50, MarkKind::Console)]);
    go_to(&mut live, 30);
    play_to(&mut live, 60);
    assert_near(ball(live.game()).0.x, 4.0);
}

#[test]
fn a_rewind_that_falls_behind_shows_no_step_later_than_the_last() {
    let mut live = start(Options::default());
    play_to(&mut live, 700);
    live.set_rewinding(true);
    let mut shown = vec![700];
    for _ in 0..40 {
        // As if every frame had run out of time before its seek arrived.
        live.position.seek(live.timeline().now);
        live.update(Duration::from_millis(100));
        shown.push(live.game().ticks());
    }
    assert!(shown.is_sorted_by(|a, b| a >= b) && shown[40] < 250, "{shown:?}");
    let destination = live.timeline().now;
    live.set_rewinding(false);
    live.finish_seeking();
    assert_eq!(live.game().ticks(), destination);
}
