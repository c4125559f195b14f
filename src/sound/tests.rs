use super::mixer::{MOST_VOICES, Mixer};
use super::*;
use crate::game::{Game, Setup};
use crate::replay::fixture::{reload, shipped};
use crate::source::{Content, Source};
use crate::watch::Layers;

const FRAMES_A_TICK: usize = RATE as usize / 60;
/// A steady level shows gains plainly.
const LEVEL: &str = "return { seconds = 0.1, sample = function() return 0.5 end }";

struct Rig(Game, Listener, Mixer);

impl Rig {
    /// A scene with `code` in its `tick`, on line 2, and `file` among its sounds.
    fn with(code: &str, file: Source) -> Self {
        let scene = format!("return {{ tick = function()\n{code}\nend }}");
        let mut setup: Setup = shipped("s");
        setup.sources.stack(Source::new("scenes/s.lua", "s.lua", &scene));
        setup.sources.stack(file);
        Self(Game::new(setup).unwrap(), Listener::default(), Mixer::default())
    }

    fn new(code: &str) -> Self {
        Self::with(code, Source::new("sounds/a.lua", "a.lua", LEVEL))
    }

    fn run(&mut self, ticks: usize) -> Vec<[f32; 2]> {
        let mut frames = vec![[0.0; 2]; ticks * FRAMES_A_TICK];
        for tick in frames.chunks_mut(FRAMES_A_TICK) {
            self.0.tick();
            self.2.play(self.1.hear(&mut self.0));
            self.2.mix(tick);
        }
        frames
    }
}

fn once(options: &str) -> String {
    format!("if world.tick == 1 then sound.play('a', {options}) end")
}

fn file(name: &str, bytes: &[u8]) -> Source {
    Source { content: Content::Bytes(bytes.to_vec()), ..Source::new(name, name, "") }
}

#[test]
fn volume_scales_a_sound_and_pitch_shortens_it() {
    let frames = Rig::new(&once("{ volume = 0.5, pitch = 2 }")).run(6);
    assert_eq!(frames.iter().filter(|frame| **frame == [0.25; 2]).count(), RATE as usize / 20);
}

#[test]
fn a_sound_is_heard_on_its_side_and_fades_outside_the_view() {
    let edge = 20.0 * 16.0 / 9.0;
    for (x, want) in [(0.0, [0.5, 0.5]), (-edge, [0.5, 0.1]), (2.0 * edge, [0.025, 0.125])] {
        let got = Rig::new(&once(&format!("{{ x = {x}, y = 0 }}"))).run(1)[0];
        assert!((0..2).all(|side| (got[side] - want[side]).abs() < 1e-6), "{x}: {got:?}");
    }
}

#[test]
fn held_sounds_loop_without_piling_up_and_stop_when_let_go() {
    let code = "for _ = 1, world.tick <= 30 and 2 or 0 do sound.hold('a', { volume = 0.5 }) end";
    let frames = Rig::new(code).run(32);
    assert!(frames[FRAMES_A_TICK..30 * FRAMES_A_TICK].iter().all(|frame| *frame == [0.5; 2]));
    assert!(frames[31 * FRAMES_A_TICK..].iter().all(|frame| *frame == [0.0; 2]));
}

#[test]
fn the_loudest_voices_are_kept_and_the_mix_stays_in_range() {
    let code = "for n = 1, 200 do sound.play('a', { volume = n == 200 and 0.5 or 1 / 64 }) end";
    assert_eq!(Rig::new(code).run(1)[0][0], 0.25 + (MOST_VOICES - 1) as f32 / 128.0);
    let frames = Rig::new("for _ = 1, 9 do sound.play('a') end").run(2);
    assert!(frames.iter().all(|frame| (0.9..=1.001).contains(&frame[0])));
}

#[test]
fn a_saved_recipe_is_heard_and_a_broken_one_leaves_the_last() {
    let mut rig = Rig::new("sound.hold('a')");
    rig.run(1);
    rig.0.apply(&reload("sounds/a.lua", &LEVEL.replace("0.5", "0.25")));
    assert_eq!(rig.run(1)[0], [0.25; 2]);
    rig.0.apply(&reload("sounds/a.lua", &LEVEL.replace("return 0.5", "\nwhile true do end")));
    assert_eq!(rig.run(1)[0], [0.25; 2]);
    assert_eq!((&*rig.0.faults()[0].file, rig.0.faults()[0].line), ("sounds/a.lua", 2));
}

#[test]
fn a_bad_or_missing_sound_is_named_and_its_caller_goes_on() {
    let recipe = |text: &str| Source::new("sounds/a.lua", "a.lua", text);
    for (sound, blamed, words) in [
        (file("sounds/a.wav", b"RIFF and no more"), "sounds/a.wav", "cannot be played"),
        (file("sounds/a.ogg", b"OggS"), "sounds/a.ogg", "cannot be played"),
        (recipe(&LEVEL.replace("0.5", "0 / 0")), "sounds/a.lua", "NaN"),
        (recipe(&LEVEL.replace("0.1", "1e9")), "sounds/a.lua", "at most 30"),
        (file("sounds/aa.wav", b""), "scenes/s.lua", "did you mean 'aa'"),
    ] {
        let mut rig = Rig::with("sound.play('a') world.data.n = world.tick", sound);
        rig.run(3);
        let [fault] = &rig.0.faults()[..] else { panic!("{:?}", rig.0.faults()) };
        assert!(fault.file == blamed && fault.message.contains(words), "{fault}");
        assert_eq!(rig.0.data_json()["n"], 3);
    }
}

#[test]
fn an_ogg_keeps_its_pitch_whatever_its_rate() {
    // A quarter of a second of 440 Hz, at 8,000 frames a second.
    let tone = file("sounds/a.ogg", include_bytes!("../../tests/samples/tone.ogg"));
    let frames = Rig::with(&once("{}"), tone).run(12);
    let rises = frames.windows(2).filter(|pair| pair[0][0] < 0.1 && pair[1][0] >= 0.1).count();
    assert_eq!(rises, 440 / 5);
}

#[test]
fn every_shipped_sound_can_be_heard() {
    let sources = Layers::built_in().sources();
    assert!(sources.names("sounds").count() > 0);
    for file in sources.iter().filter(|file| file.path.starts_with("sounds/")) {
        let clip = Clip::load(file, &sources).unwrap();
        let peak = (0..clip.frames()).map(|at| clip.frame(at)[0].abs()).fold(0.0, f32::max);
        assert!((0.2..1.0).contains(&peak), "{} peaks at {peak}", file.path);
    }
}
