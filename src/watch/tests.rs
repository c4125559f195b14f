//! The ways people save, played out on a real disk.

use super::watcher::GRACE;
use super::*;
use crate::limits;
use crate::source::{Change, Content, Source, Sources};
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread::sleep;
use std::time::{Duration, Instant};

const WIND: &str = "fields/wind.lua";
/// How long an editor dawdles in the middle of a save: long enough for a poll to see it.
const MOMENT: Duration = Duration::from_millis(120);
/// Long enough for the slowest machine: only a failing test waits this long.
const NEVER: Duration = Duration::from_secs(20);

fn script(version: u32) -> String {
    format!("local wind = {{}}\nfunction wind.at()\n  return {version}, 0, 0\nend\nreturn wind\n")
}

fn put(file: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
}

/// Stands in for the built-in files.
fn base() -> Sources {
    [Arc::new(Source::new(WIND, "base", &script(0)))].into_iter().collect()
}

fn text_at(layers: &Layers, path: &str) -> String {
    layers.sources().get(path).unwrap().text().unwrap().to_owned()
}

/// A watched mod that starts with version 1 of the wind.
struct Watched {
    root: PathBuf,
    watcher: Watcher,
    woken: Receiver<()>,
    scratch: tempfile::TempDir,
}

impl Watched {
    fn new(poll: bool) -> Self {
        Self::prepared(poll, |_, _| ())
    }

    fn prepared(poll: bool, prepare: impl FnOnce(&Path, &mut Layers)) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("mon mod à moi");
        put(&root.join(WIND), script(1));
        let mut layers = Layers::over(base(), std::slice::from_ref(&root)).unwrap();
        prepare(scratch.path(), &mut layers);
        let (wake, woken) = mpsc::channel();
        let watcher = Watcher::start(layers, poll, Arc::new(move || wake.send(()).unwrap_or(())));
        let mut watched = Self { root, watcher, woken, scratch };
        watched.expect_nothing();
        watched
    }

    /// A mod to which `save` has been done, and the first reload that came of it.
    /// Nothing is promised of a save that outlasts the grace, so one that a busy machine has held
    /// up for that long is tried again.
    fn after(poll: bool, save: impl Fn(&Path) + Sync) -> (Self, Vec<Change>) {
        let attempt = |_| {
            let mut watched = Self::new(poll);
            let root = watched.root.clone();
            let timed_save = || {
                let began = Instant::now();
                save(&root);
                began.elapsed()
            };
            let (changes, took) = std::thread::scope(|scope| {
                let saver = scope.spawn(timed_save);
                (watched.next(), saver.join().unwrap())
            });
            (took < GRACE).then_some((watched, changes))
        };
        (0..20).find_map(attempt).expect("a save that was not held up")
    }

    fn next(&mut self) -> Vec<Change> {
        loop {
            self.woken.recv_timeout(NEVER).expect("a reload");
            let changes = self.watcher.take_changes();
            if !changes.is_empty() {
                return changes;
            }
        }
    }

    /// The next reload is of `path` alone, with `text`.
    #[track_caller]
    fn expect(&mut self, path: &str, text: &str) {
        assert_only(&self.next(), path, text);
    }

    /// Nothing was on its way: a save made now arrives first, and alone.
    #[track_caller]
    fn expect_nothing(&mut self) {
        let marker = self.root.join("lib/marker.lua");
        let text = fs::read_to_string(&marker).unwrap_or_default() + "return {}\n";
        put(&marker, &text);
        self.expect("lib/marker.lua", &text);
    }

    /// Saves `version` of the wind, and checks that one reload comes of it.
    #[track_caller]
    fn save_wind(&mut self, version: u32) {
        put(&self.root.join(WIND), script(version));
        self.expect(WIND, &script(version));
        self.expect_nothing();
    }
}

#[track_caller]
fn assert_only(changes: &[Change], path: &str, text: &str) {
    let texts = changes.iter().map(|c| (&*c.path, c.source.as_ref().map(|s| s.text())));
    assert_eq!(texts.collect::<Vec<_>>(), [(path, Some(Ok(text)))]);
}

#[test]
fn every_way_of_saving_gives_one_reload_of_the_final_text() {
    let ways: [fn(&Path, &str); 4] = [
        |file, text| put(file, text),
        |file, text| {
            put(&file.with_extension("tmp"), text);
            fs::rename(file.with_extension("tmp"), file).unwrap();
        },
        |file, text| {
            fs::rename(file, file.with_extension("lua~")).unwrap();
            sleep(MOMENT);
            put(file, text);
        },
        |file, text| {
            for part in ["", &text[..text.len() / 2]] {
                put(file, part);
                sleep(MOMENT);
            }
            put(file, text);
        },
    ];
    for poll in [false, true] {
        for save in ways {
            let (mut watched, changes) =
                Watched::after(poll, |root| save(&root.join(WIND), &script(2)));
            assert_only(&changes, WIND, &script(2));
            watched.expect_nothing();
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_is_left_alone_while_its_writer_has_it_open() {
    // The file looks finished after each of these.
    let lines = ["return 1\n", "return 2\n", "return 3\n"];
    let (_, changes) = Watched::after(false, |root| {
        let mut file = File::create(root.join(WIND)).unwrap();
        for line in lines {
            file.write_all(line.as_bytes()).unwrap();
            sleep(MOMENT / 2);
        }
    });
    assert_only(&changes, WIND, &lines.concat());
}

#[test]
fn an_empty_file_never_replaces_working_code() {
    let mut watched = Watched::new(false);
    put(&watched.root.join(WIND), " \n");
    watched.expect_nothing();
    let mut warnings = std::iter::from_fn(|| watched.watcher.take_warning());
    assert!(warnings.any(|warning| warning.contains("wind.lua is empty")));
    let restarted = Layers::over(base(), std::slice::from_ref(&watched.root)).unwrap();
    assert_eq!(text_at(&restarted, WIND), script(0));
    watched.save_wind(2);
}

#[test]
fn reading_a_file_or_saving_the_same_text_in_any_encoding_is_no_reload() {
    let mut watched = Watched::new(false);
    let file = watched.root.join(WIND);
    let windows = format!("\u{feff}{}", script(1).replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [fs::read(&file).unwrap(), windows.into_bytes(), utf16] {
        put(&file, bytes);
        watched.expect_nothing();
    }
}

#[test]
fn logs_and_swap_files_neither_reload_nor_hold_up_a_save() {
    let mut watched = Watched::new(false);
    let litter = ["run.log", "out.csv", "fields/run.log", "fields/.#wind.lua", "fields/wind.lua~"];
    let litter = litter.map(|name| watched.root.join(name));
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut logs = litter.each_ref().map(|name| File::create(name).unwrap());
            for _ in (0..NEVER.as_millis() / 5).take_while(|_| !done.load(Ordering::Relaxed)) {
                logs.iter_mut().for_each(|log| writeln!(log, "return {{}}").unwrap());
                sleep(Duration::from_millis(5));
            }
        });
        watched.save_wind(2);
        done.store(true, Ordering::Relaxed);
    });
    // A save could be delayed only by events that count, and these do not.
    let layers = Layers::over(base(), std::slice::from_ref(&watched.root)).unwrap();
    let watch_list = layers.scan(layers.files()).watch_list;
    let counts = |file: &Path| watch_list.covers(&fs::canonicalize(file).unwrap());
    assert!(counts(&watched.root.join(WIND)) && !litter.iter().any(|file| counts(file)));
}

#[test]
fn deleting_a_file_brings_back_the_one_below_and_new_folders_are_found() {
    let mut watched = Watched::new(false);
    fs::remove_dir_all(watched.root.join("fields")).unwrap();
    watched.expect(WIND, &script(0));
    for (version, path) in (2..).zip([WIND, WIND, "lib/deep/er/new.lua", "lib/deep/er/new.lua"]) {
        put(&watched.root.join(path), script(version));
        watched.expect(path, &script(version));
    }
    fs::remove_dir_all(watched.root.join("lib/deep")).unwrap();
    assert_eq!(watched.next(), [Change { path: "lib/deep/er/new.lua".into(), source: None }]);
}

#[test]
fn a_switch_of_branch_arrives_as_one_change() {
    let (_, changes) = Watched::after(false, |root| {
        fs::remove_file(root.join(WIND)).unwrap();
        for number in 0..50 {
            put(&root.join(format!("rules/r{number}.lua")), script(number));
        }
    });
    assert_eq!(changes.len(), 51);
}

#[test]
fn a_mod_folder_can_be_swapped_for_another() {
    let (mut watched, changes) = Watched::after(false, |root| {
        let other = root.with_file_name("other");
        put(&other.join(WIND), script(2));
        fs::rename(root, root.with_file_name("old")).unwrap();
        fs::rename(&other, root).unwrap();
    });
    assert_eq!(changes.len(), 2, "the wind changes and the marker goes");
    watched.save_wind(3);
}

#[test]
#[cfg(unix)]
fn links_inside_the_mod_are_followed_even_in_a_circle() {
    use std::os::unix::fs::symlink;
    let mut watched = Watched::prepared(false, |scratch, layers| {
        symlink(scratch.join("mon mod à moi"), scratch.join("link")).unwrap();
        *layers = Layers::over(base(), &[scratch.join("link")]).unwrap();
    });
    symlink(watched.root.join("fields"), watched.root.join("fields/again")).unwrap();
    watched.save_wind(2);
    let elsewhere = watched.root.join("elsewhere/gust.txt");
    put(&elsewhere, script(3));
    symlink(&elsewhere, watched.root.join("fields/gust.lua")).unwrap();
    watched.expect("fields/gust.lua", &script(3));
    put(&elsewhere, script(4));
    watched.expect("fields/gust.lua", &script(4));
}

#[test]
#[cfg(unix)]
fn a_link_out_of_the_mod_that_is_made_while_it_is_watched_is_named_once_and_not_read() {
    use std::os::unix::fs::symlink;
    for poll in [false, true] {
        let mut watched = Watched::new(poll);
        let private = watched.scratch.path().join("private");
        put(&private.join("gust.lua"), script(2));
        symlink(private.join("gust.lua"), watched.root.join("fields/gust.lua")).unwrap();
        symlink(&private, watched.root.join("rules")).unwrap();
        watched.save_wind(3);
        let mut warnings = Vec::from_iter(std::iter::from_fn(|| watched.watcher.take_warning()));
        warnings.sort();
        assert_eq!(warnings.len(), 2, "{warnings:?}");
        assert!(warnings[0].contains("fields/gust.lua: this link leads outside"));
        assert!(warnings[1].contains("rules: this link leads outside"));
    }
}

#[test]
fn a_file_named_by_path_is_watched() {
    let mut watched = Watched::prepared(false, |scratch, layers| {
        let file = scratch.join("Ring.CSV");
        put(&file, "0,0,5,5\n");
        assert_eq!(layers.resolve(FileRole::Track, file.to_str().unwrap()).unwrap(), "Ring");
    });
    put(&watched.scratch.path().join("Ring.CSV"), "1,1,5,5\n");
    watched.expect("tracks/Ring.csv", "1,1,5,5\n");
}

#[test]
fn two_controllers_with_one_file_name_stay_apart() {
    let scratch = tempfile::tempdir().unwrap();
    let mut layers = Layers::over(base(), &[]).unwrap();
    let mut enter = |folder: &str, version| {
        let file = scratch.path().join(folder).join("driver.lua");
        put(&file, script(version));
        layers.resolve(FileRole::Controller, file.to_str().unwrap()).unwrap()
    };
    let names = [enter("a", 1), enter("b", 2), enter("b", 2), enter("a", 1)];
    assert_eq!(names, ["driver", "driver-2", "driver-2", "driver"]);
    assert_eq!(text_at(&layers, "controllers/driver-2.lua"), script(2));
    let missing = layers.resolve(FileRole::Controller, "nowhere/driver.lua").unwrap_err();
    assert!(missing.to_string().starts_with("nowhere/driver.lua: "));
}

#[test]
fn the_last_mod_wins_and_the_others_lie_below_it() {
    let scratch = tempfile::tempdir().unwrap();
    let mods = ["a", "b"].map(|name| scratch.path().join(name));
    put(&mods[0].join(WIND), script(1));
    put(&mods[1].join(WIND), script(2));
    put(&mods[0].join("sprites/bird.png"), b"\x89PNG\r\n");
    let layers = Layers::over(base(), &mods).unwrap();
    let sources = layers.sources();
    let origins = sources.get(WIND).unwrap().layers().map(|layer| layer.text().unwrap());
    assert_eq!(origins.collect::<Vec<_>>(), [2, 1, 0].map(script));
    let bird = &sources.get("sprites/bird.png").unwrap().content;
    assert_eq!(*bird, Content::Bytes(b"\x89PNG\r\n"[..].into()));
    let own: Vec<_> = layers.top_mod_files().into_iter().map(|file| file.path).collect();
    assert_eq!(own, [WIND]);
    assert!(Layers::over(base(), &[scratch.path().join("c")]).is_err());
}

#[test]
fn a_script_over_the_limit_is_refused_by_its_size_alone() {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join(WIND);
    put(&file, "-".repeat(limits::SCRIPT_BYTES));
    let read = || Layers::over(base(), &[scratch.path().to_owned()]).unwrap().sources();
    assert!(read().get(WIND).unwrap().text().is_ok());
    // The file is sparse: a reader of all this would run out of memory.
    for size in [limits::SCRIPT_BYTES as u64 + 1, 1 << 40] {
        File::options().write(true).open(&file).unwrap().set_len(size).unwrap();
        assert!(read().get(WIND).unwrap().text().unwrap_err().contains("4 MiB"));
    }
}
