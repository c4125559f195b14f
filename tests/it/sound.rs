//! Sound, in a file and through a real sound server.

use crate::support::{Desktop, Process, Scratch, eventually};
use std::fs;
use std::process::{Command, Stdio};

const SCENE: &str = "return {
  claims = { 'space' },
  key = function(_, name) if name == 'space' then storage.presses = 1 print('pressed') end end,
  tick = function() sound.hold('tone') if world.tick % 60 == 0 then print('second') end end,
}";
const TONE: &str = "return { seconds = 1,
  sample = function(t) return 0.5 * math.sin(2 * math.pi * 441 * t) end }";

fn game() -> Scratch {
    Scratch::new(&[
        ("scenes/test.lua", SCENE),
        ("scenes/hum.lua", SCENE),
        ("sounds/tone.lua", TONE),
    ])
}

/// Whether these samples, at 44,100 a second, have twenty whole waves of the tone in a row.
fn has_the_tone(samples: &[i16]) -> bool {
    let rises = (1..samples.len()).filter(|&at| samples[at - 1] < 8000 && samples[at] >= 8000);
    let rises: Vec<usize> = rises.collect();
    rises.windows(21).any(|run| run.windows(2).all(|pair| (pair[1] - pair[0]).abs_diff(100) <= 1))
}

/// The left channel of a WAV file, which must be 16-bit stereo at 44,100 Hz.
fn left_of(scratch: &Scratch, path: &str) -> Vec<i16> {
    let bytes = fs::read(scratch.path(path)).unwrap();
    let (header, data) = bytes.split_at(44);
    let format = b"WAVEfmt \x10\0\0\0\x01\0\x02\0\x44\xac\0\0\x10\xb1\x02\0\x04\0\x10\0data";
    let [whole, samples] = [bytes.len() - 8, data.len()].map(|size| (size as u32).to_le_bytes());
    assert_eq!(header, [&b"RIFF"[..], &whole, format, &samples].concat());
    data.as_chunks().0.iter().copied().step_by(2).map(i16::from_le_bytes).collect()
}

#[test]
fn a_run_and_its_replay_write_the_same_mix_and_it_can_be_played_back() {
    let scratch = game();
    scratch.run_with(90, &["--sound", "mod/sounds/mix.wav", "--record", "r.carom"]).json(0);
    scratch.typed("replay r.carom --json --sound again.wav").json(0);
    let mix = fs::read(scratch.path("mod/sounds/mix.wav")).unwrap();
    assert!(mix == fs::read(scratch.path("again.wav")).unwrap());

    scratch.write("mod/scenes/test.lua", "return { setup = function() sound.play('mix') end }");
    scratch.run_with(90, &["--sound", "again.wav"]).json(0);
    let left = left_of(&scratch, "again.wav");
    assert!(left.len() == 44_100 * 3 / 2 && has_the_tone(&left));
}

#[test]
fn shipped_scenes_sound_and_have_the_same_hash_with_sound_on_and_off() {
    let scratch = Scratch::new(&[]);
    for scene in ["race --set race.player=optimove", "cradle"] {
        let run = |more| scratch.typed(&format!("run {scene} --ticks 300 --json {more}")).json(0);
        assert_eq!(run("")["hash"], run("--sound mix.wav")["hash"], "{scene}");
        assert!(
            left_of(&scratch, "mix.wav").iter().any(|&level| level > 1000),
            "{scene} is silent"
        );
    }
}

#[test]
fn a_bad_sound_is_named_by_check_and_by_a_run() {
    let scratch = game();
    scratch.write("mod/sounds/tone.wav", "not a sound");
    for ran in [scratch.typed("check mod --json"), scratch.run_with(5, &[])] {
        assert_eq!(ran.json(1)["errors"][0]["file"], "sounds/tone.wav");
    }
}

/// A program of the sound server's, kept to `scratch`.
fn isolated(mut command: Command, scratch: &Scratch) -> Command {
    command.env("PULSE_SERVER", scratch.sound_server());
    command.env("HOME", scratch.path("")).env("XDG_RUNTIME_DIR", scratch.path(""));
    command
        .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
        .env("DBUS_SYSTEM_BUS_ADDRESS", "disabled:");
    command
}

#[test]
#[ignore = "needs Xvfb, xdotool and pulseaudio"]
fn a_window_plays_through_a_null_sink_and_is_silent_once_rewound() {
    let scratch = game();
    let socket = scratch.path("pulse.socket");
    let protocol =
        format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display());
    let mut server = isolated(Command::new("pulseaudio"), &scratch);
    server.args([
        "-n",
        "--exit-idle-time=-1",
        "-L",
        "module-null-sink rate=44100",
        "-L",
        &protocol,
    ]);
    let _server =
        Process(server.stderr(Stdio::null()).spawn().expect("this test needs pulseaudio"));
    eventually(|| socket.exists().then_some(())).expect("pulseaudio did not start");
    let mut recorder = isolated(Command::new("parec"), &scratch);
    recorder.args(["-d", "null.monitor", "--format=s16le", "--channels=1", "--latency-msec=50"]);
    let heard = fs::File::create(scratch.path("heard")).unwrap();
    let _recorder = Process(recorder.arg("--rate=44100").stdout(heard).spawn().unwrap());
    let heard = || -> Vec<i16> {
        let bytes = fs::read(scratch.path("heard")).unwrap();
        bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect()
    };

    let mut desktop = Desktop::open(&scratch, &["hum"], 1);
    desktop.wait_for("the tone", |_| has_the_tone(&heard()).then_some(()));
    desktop.act("keydown BackSpace");
    let is_silent = |last: &[i16; 22_050]| last.iter().all(|&level| level == 0);
    desktop.wait_for("silence", |_| heard().last_chunk().is_some_and(is_silent).then_some(()));
    desktop.act("keyup BackSpace");
    desktop.quit(0);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_window_with_no_sound_device_says_so_once_and_plays_on_and_keeps_its_storage() {
    let scratch = game();
    let mut desktop = Desktop::open(&scratch, &["hum"], 1);
    desktop.hear("the notice", |line| line.contains("no sound device").then_some(()));
    desktop.act("key space");
    desktop.hear("the key", |line| (line == "pressed").then_some(()));
    desktop.hear("another second", |line| (line == "second").then_some(()));
    desktop.quit(0);
    let read = |path| fs::read_to_string(scratch.path(path)).unwrap();
    assert_eq!(read("stderr").matches("no sound device").count(), 1);
    let stored = fs::read_dir(scratch.path("data/carom/storage")).unwrap().next().unwrap();
    assert!(fs::read_to_string(stored.unwrap().path()).unwrap().contains("presses"));
}
