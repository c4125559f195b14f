use super::clip::{Form, LONGEST_WHOLE, Playhead};
use super::mixer::{MOST_VOICES, Mixer};
use super::output::Output;
use super::*;
use crate::game::{Game, Setup};
use crate::replay::fixture::{reload, shipped};
use crate::source::{Content, Source, Sources};
use crate::watch::Layers;
use std::f32::consts::{FRAC_1_SQRT_2, TAU};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const FRAMES_A_TICK: usize = RATE as usize / 60;
/// A steady level shows gains plainly.
const LEVEL: &str = "return { seconds = 0.1, sample = function() return 0.5 end }";
/// Each is a quarter of a second of 440 Hz, at 8,000 frames a second.
const TONES: [(&str, &[u8]); 3] = [
    ("sounds/a.ogg", include_bytes!("../../tests/samples/tone.ogg")),
    ("sounds/a.flac", include_bytes!("../../tests/samples/tone.flac")),
    ("sounds/a.mp3", include_bytes!("../../tests/samples/tone.mp3")),
];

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
    Source { content: Content::Bytes(bytes.into()), ..Source::new(name, name, "") }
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
fn each_format_keeps_its_pitch_whatever_its_rate() {
    for (name, bytes) in TONES {
        let frames = Rig::with(&once("{}"), file(name, bytes)).run(12);
        let rises = frames.windows(2).filter(|pair| pair[0][0] < 0.1 && pair[1][0] >= 0.1).count();
        assert_eq!(rises, 440 / 5, "{name}");
    }
}

#[test]
fn a_file_damaged_anywhere_is_refused_or_plays_within_range() {
    let plain = wav(&format(1, 1, 16), &[], &[1; 400]);
    for (name, whole) in TONES.into_iter().chain([("sounds/a.wav", &plain[..])]) {
        for at in (0..whole.len()).filter(|at| *at < 64 || at % 61 == 0) {
            let mut damaged = whole.to_vec();
            damaged[at] ^= 0xd5;
            for bytes in [&damaged[..], &whole[..at]] {
                let clip = Clip::load(&file(name, bytes), &Sources::default());
                let mut frames = clip.into_iter().flat_map(|clip| Playhead::new(clip.into()));
                assert!(frames.all(|frame| frame.iter().all(|side| side.abs() < 9.0)));
            }
        }
    }
}

fn chunk(name: &str, body: &[u8]) -> Vec<u8> {
    let padding = &[0][..body.len() % 2];
    [name.as_bytes(), &(body.len() as u32).to_le_bytes(), body, padding].concat()
}

/// What a WAV file's `fmt ` chunk holds.
fn format(kind: u16, channels: u16, bits: u16) -> Vec<u8> {
    let frame = channels * bits / 8;
    let rates = [RATE, RATE * u32::from(frame)].map(u32::to_le_bytes).concat();
    let pair = |pair: [u16; 2]| pair.map(u16::to_le_bytes).concat();
    [pair([kind, channels]), rates, pair([frame, bits])].concat()
}

/// The same for whole numbers of which only the top `used` bits count, with each channel's place.
fn extensible(places: u32, bits: u16, used: u16) -> Vec<u8> {
    let pcm = b"\x01\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    let plain = format(0xfffe, places.count_ones() as u16, bits);
    [&plain[..], &[22, 0], &used.to_le_bytes(), &places.to_le_bytes(), pcm].concat()
}

fn wav(format: &[u8], between: &[u8], samples: &[u8]) -> Vec<u8> {
    chunk("RIFF", &[b"WAVE", &chunk("fmt ", format)[..], between, &chunk("data", samples)].concat())
}

fn frames_of(name: &str, bytes: &[u8]) -> Vec<Frame> {
    Playhead::new(Clip::load(&file(name, bytes), &Sources::default()).unwrap().into()).collect()
}

#[test]
fn a_wav_gives_the_same_samples_however_it_was_written() {
    let levels: Vec<i16> = (0..5001).map(|at| (9000.0 * (at as f32 / 9.0).sin()) as i16).collect();
    let samples = |write: fn(i16) -> Vec<u8>| levels.iter().copied().flat_map(write).collect();
    let of_16: Vec<u8> = samples(|level| level.to_le_bytes().into());
    let of_32 = samples(|level| (i32::from(level) << 16).to_le_bytes().into());
    let of_24 = samples(|level| [&[0][..], &level.to_le_bytes()].concat());
    let singles = samples(|level| (f32::from(level) / 32768.0).to_le_bytes().into());
    let doubles = samples(|level| (f64::from(level) / 32768.0).to_le_bytes().into());
    let mono = format(1, 1, 16);
    let plain = wav(&mono, &[], &of_16);
    let piped = [b"RIFF\xff\xff\xff\xff", &plain[8..40], &[0xff; 4], &of_16].concat();
    let want: Vec<Frame> = levels.iter().map(|&level| [f32::from(level) / 32768.0; 2]).collect();
    for (kind, bytes) in [
        ("24 bits", wav(&format(1, 1, 24), &[], &of_24)),
        ("24 bits in 32", wav(&extensible(4, 32, 24), &[], &of_32)),
        ("floats", wav(&format(3, 1, 32), &[], &singles)),
        ("doubles", wav(&format(3, 1, 64), &[], &doubles)),
        ("a chunk of odd length", wav(&mono, &chunk("note", b"odd"), &of_16)),
        ("half a sample too many", wav(&mono, &[], &[&of_16[..], &[7]].concat())),
        ("written to a pipe", piped),
        ("no length for the whole", [b"RIFF\0\0\0\0", &plain[8..]].concat()),
        ("16 bits", plain),
    ] {
        assert!(frames_of("sounds/a.wav", &bytes) == want, "{kind}");
    }
}

#[test]
fn each_channel_of_surround_sound_is_heard_on_its_side() {
    let half = FRAC_1_SQRT_2;
    let sides = [[1.0, 0.0], [0.0, 1.0], [half, half], [half, half], [half, 0.0], [0.0, half]];
    for format in [format(1, 6, 16), extensible(0x3f, 16, 16), extensible(0x60f, 16, 16)] {
        let one_by_one = (0..36).flat_map(|at| [0, if at % 7 == 0 { 0x40 } else { 0 }]);
        let frames = frames_of("sounds/a.wav", &wav(&format, &[], &Vec::from_iter(one_by_one)));
        assert_eq!(frames, sides.map(|side| side.map(|share| share / 2.0)));
    }
    // Vorbis has the centre second, where WAV has the right. This is a tone of 0.5 in the centre.
    let frames = frames_of("sounds/a.ogg", include_bytes!("../../tests/samples/centre.ogg"));
    for side in 0..2 {
        let power = frames.iter().map(|frame| frame[side].powi(2)).sum::<f32>();
        assert!((power / frames.len() as f32 - 0.0625).abs() < 0.005, "{power}");
    }
}

#[test]
fn a_long_sound_is_decoded_as_it_plays_and_plays_and_loops_as_a_short_one_does() {
    for length in [1000, LONGEST_WHOLE, LONGEST_WHOLE + 1] {
        let level = |at: usize| (8000.0 * (TAU * (at % length) as f32 / 777.0).sin()) as i16;
        let samples: Vec<u8> = (0..length).flat_map(|at| level(at).to_le_bytes()).collect();
        let music = file("sounds/a.wav", &wav(&format(1, 1, 16), &[], &samples));
        let clip = Clip::load(&music, &Sources::default()).unwrap();
        assert_eq!(matches!(clip.form, Form::Streamed { .. }), length > LONGEST_WHOLE);
        let ticks = length / FRAMES_A_TICK + 3;
        let played = Rig::with(&once("{}"), music.clone()).run(ticks);
        let held = Rig::with("sound.hold('a')", music).run(ticks);
        for at in FRAMES_A_TICK..ticks * FRAMES_A_TICK {
            let want = [f32::from(level(at)) / 32768.0; 2];
            assert_eq!([held[at], played[at]], [want, if at < length { want } else { [0.0; 2] }]);
        }
    }
}

#[test]
fn in_real_time_no_tick_waits_for_a_sound_which_starts_once_it_has_loaded() {
    let mut rig = Rig::new(&once("{}"));
    rig.1 = Listener::in_real_time();
    assert!(rig.run(1).iter().all(|frame| *frame == [0.0; 2]));
    rig.1.update(&rig.0, true);
    assert_eq!(rig.run(9).iter().filter(|frame| **frame == [0.5; 2]).count(), RATE as usize / 10);

    rig.0.apply(&reload("sounds/a.lua", "return 7"));
    rig.1.update(&rig.0, true);
    assert_eq!(rig.0.faults()[0].file, "sounds/a.lua");
}

#[test]
fn a_device_that_is_absent_or_lost_is_told_of_once_and_used_when_it_comes() {
    /// While it is plugged in, this holds what the device that is open fills itself with.
    static SOCKET: Mutex<Option<Option<device::Fill>>> = Mutex::new(None);
    let open = |fill| SOCKET.lock().unwrap().as_mut().map(|device| *device = Some(fill));
    let mut rig = Rig::new("sound.hold('a')");
    rig.run(1);
    let playing = Output::on_device(Arc::new(rig.2.into()), open, Duration::from_millis(2));
    let news = || playing.news.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!(news(), output::ABSENT);
    for _ in 0..2 {
        *SOCKET.lock().unwrap() = Some(None);
        assert_eq!(news(), output::BACK);
        let (fill, mut frames) = (SOCKET.lock().unwrap().take(), [[0.0; 2]; 9]);
        fill.flatten().unwrap()(&mut frames);
        assert_eq!((frames, news()), ([[0.5; 2]; 9], output::LOST));
    }
}

#[test]
fn every_shipped_sound_can_be_heard() {
    let sources = Layers::built_in().sources();
    assert!(sources.names("sounds").count() > 0);
    for file in sources.iter().filter(|file| file.path.starts_with("sounds/")) {
        let frames = Playhead::new(Clip::load(file, &sources).unwrap().into());
        let peak = frames.map(|[left, _]| left.abs()).fold(0.0, f32::max);
        assert!((0.2..1.0).contains(&peak), "{} peaks at {peak}", file.path);
    }
}
