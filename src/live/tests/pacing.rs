//! Frames of any length become ticks of one.

use super::*;
use crate::live::frame::SLOW_MOTION;

const SECOND: Duration = Duration::from_secs(1);

/// The hop scene, running, with nothing owed.
fn running() -> Live {
    let mut live = Live::new(hop(), Options::default()).unwrap();
    live.update(Duration::ZERO);
    live
}

#[test]
fn the_game_keeps_time_at_any_frame_rate_and_in_slow_motion() {
    for (frames, slow, seconds) in [(61, false, 1.0), (144, false, 1.0), (144, true, SLOW_MOTION)] {
        let mut live = running();
        live.set_slow_motion(slow);
        (0..frames).for_each(|_| assert!(live.update(SECOND / frames)));
        let shown = (live.game().ticks() as f64 + live.fraction()) * live.game().dt();
        assert!((shown - seconds).abs() < 0.02, "{shown} s at {frames} frames a second");
    }
}

#[test]
fn a_frame_of_a_second_slows_the_game_and_leaves_no_debt() {
    let mut live = running();
    live.update(SECOND);
    let ticks = live.game().ticks();
    assert!((1..=6).contains(&ticks), "{ticks}");
    live.update(Duration::ZERO);
    assert_eq!(live.game().ticks(), ticks);
}

#[test]
fn ticks_that_do_not_fit_in_a_frame_are_dropped() {
    let mut live = running();
    live.run(SECOND, 1.0, Instant::now());
    live.update(Duration::ZERO);
    assert_eq!(live.game().ticks(), 1);
}

#[test]
fn a_paused_game_idles_and_takes_edits_at_once_but_play_at_the_next_tick() {
    let mut live = start(Options::default());
    live.send(key("k"));
    live.send(Event::Place { body: 2, position: Some([0.0, 7.0]), velocity: None });
    live.settle();
    live.update(SECOND);
    assert!(live.is_idle() && !live.update(SECOND));
    assert_eq!((ball(live.game()).0.y, ball(live.game()).1.y), (7.0, 0.0));
    live.step_forward();
    assert_eq!((live.game().ticks(), ball(live.game()).1.y), (1, 1.0));
}
