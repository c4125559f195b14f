//! Ghost trails against the formula, and against what then happens.

use super::*;

/// Where the ball lands on the new trail and on the old.
fn landings(live: &mut Live) -> (f64, Option<f64>) {
    live.settle();
    let preview = live.preview().unwrap();
    let spot = |trails: &[Trail]| trails.first().map(|trail| trail.landings[0].x);
    (spot(preview.new).unwrap(), spot(preview.old))
}

#[test]
fn dragging_gravity_moves_the_landing_spot_beside_the_old_one() {
    let mut live = start(Options::default());
    play_to(&mut live, 30);
    let (spot, old) = landings(&mut live);
    assert_near(spot, landing(9.81));
    assert_eq!(old, None);
    for strength in [8.0, 6.5, 4.1] {
        live.send(gravity(strength));
        let (spot, old) = landings(&mut live);
        assert_near(spot, landing(strength));
        assert_near(old.unwrap(), landing(9.81));
    }
    live.send(reload(BREEZE, &breeze(1.0)));
    let (spot, old) = landings(&mut live);
    assert!(spot > landing(4.1));
    assert_near(old.unwrap(), landing(4.1));
}

#[test]
fn a_preview_uses_the_recorded_play_changes_nothing_and_comes_true() {
    let mut live = start(Options::default());
    play_to(&mut live, 100);
    live.send(key("k"));
    play_to(&mut live, 150);
    live.seek(30);
    live.finish_seeking();
    live.send(gravity(5.0));
    let hash = live.game().hash();
    live.settle();
    assert_eq!(live.game().hash(), hash);
    let trails = live.preview().unwrap().new.to_vec();
    let [trail] = &trails[..] else { panic!("only the ball moves") };
    assert_eq!(trail.points.len(), 181);
    assert!(trail.points[180].y > 1.0);
    play_to(&mut live, 210);
    assert_eq!(ball(live.game()).0, trail.points[180]);
    live.set_paused(false);
    assert!(live.preview().is_none());
}

#[test]
fn the_window_goes_on_while_a_preview_is_stuck() {
    let (release, gate) = std::sync::mpsc::channel::<()>();
    let gate = std::sync::Mutex::new(gate);
    let wake: Wake = Arc::new(move || gate.lock().unwrap().recv().unwrap_or(()));
    let mut live = start(Options { wake: Some(wake), ..Options::default() });
    for strength in 1..=20 {
        live.send(gravity(strength.into()));
        live.update(Duration::ZERO);
    }
    drop(release);
    assert_near(landings(&mut live).0, landing(20.0));
}
