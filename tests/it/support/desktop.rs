//! The real binary in a real window, on an X server of its own, worked by `xdotool`.

use super::{Process, Ran, Scratch, eventually};
use serde_json::Value;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

/// A screen of 1280 by 720, with the game's window at its top left.
pub struct Desktop<'a> {
    game: Process,
    _server: Process,
    scratch: &'a Scratch,
    display: String,
    pub window: String,
    /// How many bytes of the game's stderr have been passed over.
    heard: usize,
}

impl<'a> Desktop<'a> {
    /// Starts `carom ARGS --mod mod --json`, with `scale` pixels to a logical pixel.
    pub fn open(scratch: &'a Scratch, args: &[&str], scale: u32) -> Self {
        let mut game = scratch.command();
        game.args(args).args(["--mod", "mod"]).env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        Self::start(scratch, game, "us")
    }

    /// Starts `game` with `--json`, at a keyboard with this layout.
    pub fn start(scratch: &'a Scratch, mut game: Command, layout: &str) -> Self {
        game.arg("--json");
        Self::start_as_given(scratch, game, layout)
    }

    pub fn start_as_given(scratch: &'a Scratch, mut game: Command, layout: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x720x24",
            "-nolisten",
            "tcp",
            "-noreset",
            "-fbdir",
        ]);
        server.arg(scratch.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("this test needs Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb did not start").unwrap());

        let keyboard = Command::new("setxkbmap").args(["-display", &display, layout]).status();
        assert!(keyboard.expect("this test needs setxkbmap").success());

        game.env("DISPLAY", &display);
        // A test must not reach the user's own storage or sound server.
        scratch.write("alsa.conf", "");
        game.env("XDG_DATA_HOME", scratch.path("data"))
            .env("ALSA_CONFIG_PATH", scratch.path("alsa.conf"));
        game.env("PULSE_SERVER", scratch.sound_server());
        let [stdout, stderr] =
            ["stdout", "stderr"].map(|name| File::create(scratch.path(name)).unwrap());
        let game = Process(game.stdout(stdout).stderr(stderr).spawn().unwrap());

        let mut desktop =
            Self { game, _server: server, scratch, display, window: String::new(), heard: 0 };
        desktop.window = desktop.wait_for("a window", |desktop| {
            let found = desktop.xdotool(&["search", "--onlyvisible", "--name", "."]);
            found.stdout.lines().next().map(str::to_owned)
        });
        desktop.act(&format!("windowfocus --sync {}", desktop.window));
        desktop
    }

    fn xdotool(&self, args: &[&str]) -> Ran {
        let output = Command::new("xdotool").args(args).env("DISPLAY", &self.display).output();
        output.expect("this test needs xdotool").into()
    }

    /// Runs `xdotool` commands, such as `key shift+p` or `mousemove 10 20 click 1`.
    #[track_caller]
    pub fn act(&self, commands: &str) {
        let ran = self.xdotool(&commands.split(' ').collect::<Vec<_>>());
        assert_eq!(ran.status, Some(0), "xdotool {commands}: {}", ran.stderr);
    }

    /// As [`Self::act`], with the game stopped meanwhile, so that no frames come between the commands.
    #[track_caller]
    pub fn act_at_once(&self, commands: &str) {
        self.game.signal("STOP");
        self.act(commands);
        self.game.signal("CONT");
    }

    pub fn title(&self) -> String {
        self.xdotool(&["getwindowname", &self.window]).stdout.trim_end().to_owned()
    }

    /// Has another program copy `text`. That program ends when something else is copied.
    pub fn copy(&mut self, text: &str) {
        self.scratch.write("copied", text);
        let mut xclip = self.xclip();
        xclip.arg(self.scratch.path("copied")).stdout(Stdio::null()).stderr(Stdio::null());
        assert!(xclip.status().expect("this test needs xclip").success());
        self.wait_for_clipboard(text);
    }

    #[track_caller]
    pub fn wait_for_clipboard(&mut self, text: &str) {
        self.wait_for(&format!("'{text}' on the clipboard"), |desktop| {
            (desktop.xclip().arg("-o").output().unwrap().stdout == text.as_bytes()).then_some(())
        });
    }

    fn xclip(&self) -> Command {
        let mut xclip = Command::new("xclip");
        xclip.args(["-selection", "clipboard"]).env("DISPLAY", &self.display);
        xclip
    }

    pub fn type_in(&self, text: &str) {
        assert_eq!(self.xdotool(&["type", "--", text]).status, Some(0));
    }

    /// The red, green and blue on the screen at a point.
    pub fn color_at(&self, x: usize, y: usize) -> [u8; 3] {
        // The server keeps its screen in an XWD file: a header, a colour map, and then rows.
        let dump = fs::read(self.scratch.path("Xvfb_screen0")).unwrap();
        let field = |number: usize| u32::from_be_bytes(dump.as_chunks().0[number]) as usize;
        let (header, row, colors) = (field(0), field(12), field(19));
        let pixel = &dump[header + 12 * colors + y * row + 4 * x..];
        [pixel[2], pixel[1], pixel[0]]
    }

    /// Waits for a colour, to within the rounding of a GPU.
    #[track_caller]
    pub fn see(&mut self, x: usize, y: usize, color: [u8; 3]) {
        self.wait_for(&format!("{color:?} at {x}, {y}"), |desktop| {
            desktop
                .color_at(x, y)
                .iter()
                .zip(color)
                .all(|(got, want)| got.abs_diff(want) <= 2)
                .then_some(())
        });
    }

    /// Waits for a line on stderr that `read` accepts, passing over all before it.
    #[track_caller]
    pub fn hear<T>(&mut self, what: &str, read: impl Fn(&str) -> Option<T>) -> T {
        self.wait_for(what, |desktop| {
            let said = desktop.text_of("stderr");
            said[desktop.heard..].split_inclusive('\n').find_map(|line| {
                let whole = line.strip_suffix('\n')?;
                desktop.heard += line.len();
                read(whole)
            })
        })
    }

    /// Waits for a script to print a JSON object for which `holds`.
    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        self.hear(what, |line| {
            serde_json::from_str(line)
                .ok()
                .filter(|state: &Value| state.is_object() && holds(state))
        })
    }

    /// Quits, and returns the game's last report, having checked its status.
    #[track_caller]
    pub fn quit(self, status: i32) -> Value {
        self.act("key ctrl+q");
        self.finish(status)
    }

    /// Quits a command that gives no report.
    #[track_caller]
    pub fn leave(mut self) {
        self.act("key ctrl+q");
        let ended = self.wait_for("the end", |desktop| desktop.game.0.try_wait().unwrap());
        assert_eq!(ended.code(), Some(0), "{}", self.text_of("stderr"));
    }

    /// As [`Self::quit`], by Ctrl-C in its terminal.
    #[track_caller]
    pub fn interrupt(self) -> Value {
        self.game.signal("INT");
        self.finish(130)
    }

    #[track_caller]
    pub fn finish(mut self, status: i32) -> Value {
        let ended = self.wait_for("the end", |desktop| desktop.game.0.try_wait().unwrap());
        Ran { status: ended.code(), stdout: self.text_of("stdout"), stderr: self.text_of("stderr") }
            .json(status)
    }

    #[track_caller]
    pub fn wait_for<T>(&mut self, what: &str, mut look: impl FnMut(&mut Self) -> Option<T>) -> T {
        // Once the game has ended, one more look sees all that there will ever be.
        let found = eventually(|| {
            let ended = self.game.0.try_wait().unwrap().is_some();
            let found = look(self);
            (found.is_some() || ended).then_some(found)
        });
        let Some(found) = found.flatten() else {
            let said = self.text_of("stderr");
            let last: Vec<&str> = said.lines().rev().take(8).collect();
            panic!("waited in vain for {what}; last came {last:#?}");
        };
        found
    }

    fn text_of(&self, stream: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.scratch.path(stream)).unwrap()).into_owned()
    }
}
